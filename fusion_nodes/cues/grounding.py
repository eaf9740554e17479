"""Which objects a reading of a transcript fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.cues.grammar import Description, Reading
from fusion_nodes.cues.places import Viewpoint
from fusion_nodes.cues.vocabulary import FIRM_SHARE, Labels, Vocabulary, best_scores


@dataclass(frozen=True)
class Fit:
    weights: Array | None = None  # per object; None if the words single out nothing
    plain: Array | None = None  # the same, blind to the detector's confidence
    missing: str = ""  # what was asked for, if the scene has no such thing
    doubt: str = ""  # why these words cannot justify acting
    unverified: bool = False  # a colour was said, and the detector reports none


@dataclass(frozen=True)
class Grounder:
    labels: Labels
    vocabulary: Vocabulary
    colours: Sequence[str] = ()
    viewpoint: Viewpoint | None = None
    any_word: bool = False  # the paper's form: one matching word is as good as all
    focus: Mask | None = None  # what a question was about; preferred where an answer fits it

    def fit(self, reading: Reading) -> Fit:
        fits = [self._fit(phrase) for phrase in reading.wanted if phrase.describes]
        doubt = next((fit.doubt for fit in fits if fit.doubt), "")
        if reading.vague:
            doubt = doubt or "The request does not say clearly which thing is meant."
        named = [fit for fit in fits if fit.weights is not None]
        missing = next((fit.missing for fit in fits if fit.missing), "")
        if missing and not named:
            return Fit(missing=missing)
        if missing:
            doubt = f"There is no '{missing}' in the scene."
        if not named and not reading.unwanted:
            return Fit(doubt=doubt)

        weights = plain = self._prefer_focus(np.ones(len(self.labels)))
        if named:
            weights = np.max(np.array([fit.weights for fit in named]), axis=0)
            plain = np.max(np.array([fit.plain for fit in named]), axis=0)
        for phrase in reading.unwanted:
            matches = self._matches(phrase.terms)[1].all(axis=0) & (plain > 0)
            placed = self._placed(phrase, matches)
            if placed is None or not (matches.any() or self._knows(phrase.terms)):
                doubt = doubt or "It is not clear which thing is not wanted."
            else:
                weights, plain = weights * (1 - placed), plain * (1 - placed)
        if not plain.max(initial=0) > 0.01:
            return Fit(missing="such thing")
        return Fit(weights, plain, doubt=doubt, unverified=any(fit.unverified for fit in named))

    def _fit(self, phrase: Description) -> Fit:
        said = " ".join(phrase.terms + phrase.unknown)
        doubt = f"'{' '.join(phrase.unknown)}' is not understood." if phrase.unknown else ""
        nouns = [term for term in phrase.terms if term not in self.colours]
        if phrase.unknown and phrase.determined and not (nouns or phrase.headed_by_pronoun):
            return Fit(missing=said)
        if not phrase.terms and not phrase.places:
            return Fit(doubt=doubt)

        scores, firm = self._matches(phrase.terms)
        fits = firm.any(axis=0) if self.any_word and phrase.terms else firm.all(axis=0)
        unverified = False
        if not fits.any() and len(nouns) < len(phrase.terms):
            fits = self._matches(nouns)[1].all(axis=0) & self._colourless
            unverified = bool(fits.any())
        if not fits.any():
            counts = (scores > 0).sum(axis=0)
            if counts.max(initial=0) * 2 <= len(phrase.terms):
                return Fit(missing=said)
            fits = counts == counts.max()
            doubt = doubt or f"Nothing is clearly a '{said}'."

        fits = self._prefer_focus(fits.astype(float)) > 0
        plain = self._placed(phrase, fits)
        if plain is None:
            plain = fits.astype(float)
            doubt = doubt or f"'{phrase.places[0]}' needs to know where the speaker stands."
        confidence = 1.0 if self.any_word else np.where(scores > 0, scores, 1.0).prod(axis=0)
        return Fit(plain * confidence, plain, doubt=doubt, unverified=unverified)

    def _matches(self, terms: Sequence[str]) -> tuple[Array, Mask]:
        """Scores (terms, objects), and which of them are firm."""
        rows = [self.vocabulary.scores(term, self.labels) for term in terms]
        scores = np.array(rows).reshape(len(terms), len(self.labels))
        return scores, (scores > 0) & (scores >= self._firm_scores)

    def _knows(self, terms: Sequence[str]) -> bool:
        """Whether the detector could have reported these terms."""
        return not (self._colourless.any() and any(term in self.colours for term in terms))

    def _placed(self, phrase: Description, fits: Mask) -> Array | None:
        """The objects that fit, weighted by "left" or "nearest". None if that cannot be done."""
        weights = fits.astype(float)
        if fits.sum() > 1:
            for place in phrase.places:
                if self.viewpoint is None:
                    return None
                weights = weights * self.viewpoint.weigh(place, fits)
        return weights

    def _prefer_focus(self, weights: Array) -> Array:
        if self.focus is not None and weights[self.focus].any():
            return weights * self.focus
        return weights

    @cached_property
    def _firm_scores(self) -> Array:
        return FIRM_SHARE * best_scores(self.labels)

    @cached_property
    def _colourless(self) -> Mask:
        return self._matches(self.colours)[1].sum(axis=0) == 0
