"""What a thing's labels, taken together, say that it is and that it is like."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fusion_nodes.language.kinship import (
    DOUBTFUL,
    NEAR,
    NO_MATCH,
    SAME,
    UNCONFIRMED,
    Certainty,
    Match,
    by_usage,
    match,
)
from fusion_nodes.language.labels import Label, Name, Words, read_label
from fusion_nodes.language.lexicon import CACHED, Colour, Trait, lexicon
from fusion_nodes.language.synonyms import adjectives_of

# Shares of the best score among a thing's nouns, or among its colours.
FIRM_SHARE = 0.25  # a weaker label is only a guess
_SURE_SHARE = 0.5  # for a label to be acted on

_OTHER_SHADE = 0.7  # navy for "blue"
_GUESSED = 0.4  # for a label that another outscores by far


class Said(NamedTuple):
    """One way to take the words of a description."""

    name: Name
    words: frozenset[str]  # as Lexicon.quality gives them
    limit: Match = SAME


class Fit(NamedTuple):
    match: Match
    score: float  # the detector's, for the labels that fit


NO_FIT = Fit(NO_MATCH, 0.0)


class Appearance:
    """Holds the labels without their scores, which change with every frame."""

    def __init__(self, texts: Words, synonyms: tuple[str, ...]) -> None:
        english = lexicon()
        self.labels = [_in_english(read_label(text), synonyms) for text in texts]
        self.colours = [at for at, label in enumerate(self.labels) if label.names[0].colours]
        nouns = [at for at, label in enumerate(self.labels) if label.names[0].nouns]
        # Beside "cup", the labels "orange" and "metal" describe it. Beside "apple", "orange" is
        # the detector's other guess.
        plain = [at for at in nouns if not _may_describe(self.labels[at])]
        if any(english.known(self.labels[at].names[0].nouns).traits & Trait.FOOD for at in plain):
            plain = [at for at in nouns if at in plain or at in self.colours]
        self.nouns = plain or nouns

    def noun(self, scores: Sequence[float]) -> Label | None:
        return self._best(self.nouns, scores)

    def colour(self, scores: Sequence[float]) -> Label | None:
        return self._best(self.colours, scores)

    def fit(self, said: Said, named: Sequence[tuple[int, Match]], scores: Sequence[float]) -> Fit:
        """`named` is what `labels_named` gives."""
        name, used = said.name, set()
        if name.nouns:
            found, at = max((self._weighed(m, at, self.nouns, scores), at) for at, m in named)
            used.add(at)
            if any(own.spelling == name.spelling for own in self.labels[at].names):
                return Fit(found.at_most(said.limit), scores[at])
        else:
            found = SAME
        if name.colours and (at_colour := self._colour(name, scores, used)) is not None:
            found = Match(min(found.certainty, at_colour[0]), found.strength * at_colour[1])
        for quality in name.qualities:
            if (holder := self._holder(quality, scores)) is not None:
                used.add(holder)
            elif self._holder(lexicon().opposite(quality), scores) is not None:
                return NO_FIT
            else:
                found = found.times(UNCONFIRMED)
        for word in map(lexicon().quality, name.nouns[:-1]):  # as a label of its own
            if (holder := self._holder(word, scores)) is not None and holder not in used:
                used.add(holder)
                found = found.times(1 / UNCONFIRMED)
        score = 1.0
        for at in used:
            score *= scores[at]
        return Fit(found.at_most(said.limit), score) if found.certainty else NO_FIT

    def _colour(self, name: Name, scores: Sequence[float], used: set[int]) -> Match | None:
        if name.nouns and name.spelling in lexicon().colours:  # "the orange" is judged as a noun
            return None
        if not self.colours:
            return (SAME if name.nouns else NEAR)._replace(strength=UNCONFIRMED)
        found, at = max(
            (self._weighed(_hue(name.colours, self.labels[at]), at, self.colours, scores), at)
            for at in self.colours
        )
        used.add(at)
        return found

    def _weighed(self, found: Match, at: int, rivals: list[int], scores: Sequence[float]) -> Match:
        best = max([scores[at], *(scores[rival] for rival in rivals)])
        if not scores[at]:
            return NO_MATCH
        if scores[at] >= _SURE_SHARE * best or not found.certainty:
            return found
        return Match(Certainty.ASK, found.strength * _GUESSED)

    def _holder(self, word: str | None, scores: Sequence[float]) -> int | None:
        holders = [at for at, label in enumerate(self.labels) if word in label.words]
        best = max(holders, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] >= FIRM_SHARE * max(scores) else None

    def _best(self, among: list[int], scores: Sequence[float]) -> Label | None:
        return self.labels[max(among, key=scores.__getitem__)] if among else None


appearance_of = lru_cache(CACHED)(Appearance)


@lru_cache(CACHED)
def labels_named(name: Name, appearance: Appearance) -> tuple[tuple[int, Match], ...]:
    """The labels that a name's nouns fit, by position."""
    named = []
    for at, label in enumerate(appearance.labels):
        found = max(
            SAME if own.spelling == name.spelling else match(name.nouns, own.nouns)
            for own in label.names
        )
        if not found.certainty:  # usage knows the label as a whole, adjectives and all
            found = by_usage(lexicon().key(name.nouns), label.names[0].spelling)
        if at not in appearance.nouns:  # "the orange", of an orange block
            found = found.at_most(NEAR if found == SAME else NO_MATCH)
        if not found.certainty and lexicon().quality("".join(name.nouns)) in label.words:
            found = NEAR if at in appearance.nouns else DOUBTFUL  # "glass" for a glass bottle
        if found.certainty:
            named.append((at, found))
    return tuple(named)


def _in_english(label: Label, synonyms: tuple[str, ...]) -> Label:
    """With the synonym "red: rot", the label "rot" is a colour."""
    meant = adjectives_of(synonyms).get(lexicon().key((label.names[0].spelling,)))
    if not meant:
        return label
    english = read_label(" ".join(meant[0]))
    return label._replace(names=english.names, words=label.words | english.words)


def _may_describe(label: Label) -> bool:
    return lexicon().describes(label.names[0].spelling)


def _hue(said: frozenset[Colour], label: Label) -> Match:
    own = label.names[0].colours
    if said & own:
        return SAME
    if {each.family for each in said} & {each.family for each in own}:
        return SAME.times(_OTHER_SHADE)
    return NO_MATCH
