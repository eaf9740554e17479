"""Which objects a reading of a transcript fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import TINY, Array, Mask
from fusion_nodes.cues.grammar import Reading
from fusion_nodes.cues.noun_phrases import Description
from fusion_nodes.cues.places import Viewpoint
from fusion_nodes.cues.vocabulary import FIRM_SHARE, Labels, Vocabulary
from fusion_nodes.settings.words import Words

_SURE_SHARE = 0.5  # of its object's best label, for a label to be acted on
_NO_COLOURS = Words(colours=())


@dataclass(frozen=True)
class Fit:
    weights: Array | None = None  # per object; None if the words single out nothing
    plain: Array | None = None  # the same, blind to the detector's confidence
    missing: str = ""  # what was asked for, if the scene has no such thing
    doubt: str = ""  # why these words cannot justify acting
    needs_ray: str = ""  # why they can justify it only together with a ray


@dataclass(frozen=True)
class Grounder:
    labels: Labels
    vocabulary: Vocabulary
    words: Words = _NO_COLOURS
    viewpoint: Viewpoint | None = None
    any_word: bool = False  # the paper's form: one matching word is as good as all
    focus: Mask | None = None  # what a question was about; preferred where an answer fits it

    def fit(self, reading: Reading) -> Fit:
        fits = [self._fit(phrase) for phrase in reading.wanted if phrase.describes]
        doubt = next((fit.doubt for fit in fits if fit.doubt), "")
        if reading.vague:
            doubt = doubt or "The request is not clear."
        named = [fit for fit in fits if fit.weights is not None]
        candidates = np.count_nonzero(np.array([fit.plain for fit in named])) or len(self.labels)
        if candidates > 1 and any(phrase.qualified for phrase in reading.wanted):
            doubt = doubt or "Part of the description cannot be used."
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
            matches = self._fitting(phrase.terms) & (plain > 0)
            placed = self._placed(phrase, matches)
            if placed is None or not (matches.any() or self._knows(phrase.terms)):
                doubt = doubt or "It is not clear which thing is not wanted."
            else:
                weights, plain = weights * (1 - placed), plain * (1 - placed)
        needs_ray = next((fit.needs_ray for fit in named if fit.needs_ray), "")
        if not named and self.focus is None:
            needs_ray = "The request says only what is not wanted."
        if not plain.max(initial=0) > 0.01:
            return Fit(missing="such thing")
        return Fit(weights, plain, doubt=doubt, needs_ray=needs_ray)

    def _fit(self, phrase: Description) -> Fit:
        said = " ".join(phrase.terms + phrase.unknown)
        doubt = f"'{' '.join(phrase.unknown)}' is not understood." if phrase.unknown else ""
        nouns = [term for term in phrase.terms if term not in self.words.colours]
        if phrase.unknown and (phrase.determined or phrase.terms) and not phrase.head:
            return Fit(missing=said)
        if not phrase.terms and not phrase.places:
            return Fit(doubt=doubt)

        scores, shares = self._matches(phrase.terms)
        firm, needs_ray = shares >= FIRM_SHARE, ""
        fits = firm.any(axis=0) if self.any_word and phrase.terms else firm.all(axis=0)
        if not fits.any() and phrase.head and len(nouns) < len(phrase.terms):
            fits = self._fitting(nouns) & self._colourless
            needs_ray = "Colours cannot be checked." if fits.any() else ""
        if not fits.any():
            counts = (scores > 0).sum(axis=0)
            if counts.max(initial=0) * 2 <= len(phrase.terms):
                # "The TV remote" may be the remote, though "TV" is another thing's label.
                may_be = len(nouns) > 1 and self._fitting(nouns[-1:]).any()
                return Fit(doubt=f"Nothing is clearly a '{said}'.") if may_be else Fit(missing=said)
            fits, shares = counts == counts.max(), 0 * shares + TINY
        if (
            not self.any_word
            and np.where(shares > 0, shares, 1.0).min(axis=0, initial=1.0)[fits].max() < _SURE_SHARE
        ):
            doubt = doubt or f"Nothing is clearly a '{said}'."

        fits = self._prefer_focus(fits.astype(float)) > 0
        if nouns and not (self.any_word or phrase.elliptical):
            named = fits & self.vocabulary.named(nouns, len(fits), self.words)
            if named.any():
                fits = named
            elif self.focus is None:
                needs_ray = f"'{said}' is only part of a name."
        plain = self._placed(phrase, fits)
        if plain is None:
            plain = fits.astype(float)
            doubt = doubt or f"'{phrase.places[0]}' needs to know where the speaker stands."
        confidence = 1.0 if self.any_word else np.where(scores > 0, scores, 1.0).prod(axis=0)
        return Fit(plain * confidence, plain, doubt=doubt, needs_ray=needs_ray)

    def _matches(self, terms: Sequence[str]) -> tuple[Array, Array]:
        """Scores (terms, objects), and each as a share of its object's best colour or best noun."""
        scores, shares = np.zeros((2, len(terms), len(self.labels)))
        for row, term in enumerate(terms):
            scores[row] = self.vocabulary.scores(term, self.labels)
            for at in np.flatnonzero(scores[row]).tolist():
                rivals = [
                    score
                    for label, score in self.labels[at].items()
                    if (label in self.words.colours) == (term in self.words.colours)
                ]
                shares[row, at] = scores[row, at] / max([scores[row, at], *rivals])
        return scores, shares

    def _fitting(self, terms: Sequence[str]) -> Mask:
        return (self._matches(terms)[1] < FIRM_SHARE).sum(axis=0) == 0

    def _knows(self, terms: Sequence[str]) -> bool:
        """Whether the detector could have reported these terms."""
        return not (self._colourless.any() and any(term in self.words.colours for term in terms))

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
    def _colourless(self) -> Mask:
        return self._matches(self.words.colours)[0].sum(axis=0) == 0
