"""Which of the things in a scene a spoken name and its adjectives fit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.arrays import Array
from fusion_nodes.events import SceneObject
from fusion_nodes.language.appearance import (
    FIRM_SHARE,
    NO_FIT,
    Appearance,
    Fit,
    Said,
    appearance_of,
    labels_named,
)
from fusion_nodes.language.command import Description
from fusion_nodes.language.kinship import CONTRAST, NEAR, SAME, Certainty
from fusion_nodes.language.labels import number_in, read_label, split
from fusion_nodes.language.lexicon import Kind, Trait, lexicon
from fusion_nodes.language.text import words_of
from fusion_nodes.language.wordings import wordings

__all__ = ["Certainty", "Kind", "NameFit", "Names", "is_plural", "kind_of"]

_BEST_FIT = 0.0, 0.3, 0.6, 1.0  # by certainty
_REMEMBERED = 64  # fits
_NAMELESS = "thing"


class NameFit(NamedTuple):
    """One entry for each thing."""

    plain: Array  # how well the words fit if the labels are right, from 0 to 1
    weights: Array  # the same, weighted by the labels' scores
    certainty: NDArray[np.int8]  # a Certainty


class Names:
    """The names that things answer to. A thing with no labels goes by its id.

    `synonyms` are lines such as "cup: mug, beaker". With `any_word`, a thing also fits if any one
    word that was said is in its labels, and that is as good as all of them.
    """

    def __init__(
        self, things: Sequence[SceneObject], synonyms: tuple[str, ...] = (), any_word: bool = False
    ) -> None:
        self._things, self._synonyms, self._any_word = things, synonyms, any_word
        self._appearances = [
            appearance_of(tuple(each.labels) or (each.id,), synonyms) for each in things
        ]
        self._fits: dict[object, NameFit] = {}
        self._alike: dict[Appearance, list[int]] = {}
        for index, appearance in enumerate(self._appearances):
            self._alike.setdefault(appearance, []).append(index)

    @cached_property
    def kinds(self) -> list[Kind]:
        kinds = [Kind.UNKNOWN] * len(self._things)
        for appearance, indices in self._alike.items():
            noun, depends_on_scores = None, len(appearance.nouns) > 1
            for index in indices:
                if depends_on_scores or index == indices[0]:
                    noun = appearance.noun(self._scores(index))
                kinds[index] = noun.kind if noun else Kind.UNKNOWN
        return kinds

    def fit(self, description: Description) -> NameFit:
        """Looks only at the description's name, qualities and number. Do not change the arrays."""
        key = description.name, description.qualities, description.number
        if key not in self._fits:
            if len(self._fits) >= _REMEMBERED:
                self._fits.clear()
            self._fits[key] = self._fit(description)
        return self._fits[key]

    def _fit(self, description: Description) -> NameFit:
        if not (description.name or description.qualities or description.number is not None):
            ones = np.ones(len(self._things))
            return NameFit(ones, ones.copy(), np.full(len(ones), Certainty.SURE, np.int8))
        words, count = self._with_participle(description), len(description.qualities)
        ways = wordings(words[count:], words[:count], self._synonyms)
        fits = self._with_any_word(ways) if self._any_word else {}
        fits = fits or self._named(ways)
        if description.number is not None:
            fits = self._numbered(fits, description)

        plain, weights = np.zeros((2, len(self._things)))
        certainty = np.zeros(len(self._things), np.int8)
        if fits:
            best = max(fits.values()).match
            for index, (found, score) in fits.items():
                share = min(found.strength / best.strength, 1.0) ** CONTRAST
                plain[index] = share = min(
                    share * _BEST_FIT[best.certainty], _BEST_FIT[found.certainty]
                )
                weights[index], certainty[index] = share * score, found.certainty
        return NameFit(plain, weights, certainty)

    def _with_participle(self, description: Description) -> tuple[str, ...]:
        """Its words. Speech loses the ending in "iced tea", so a label may restore it."""
        words = (*description.qualities, *description.name)
        if len(words) < 2:
            return words
        head, names = lexicon().singular(words[-1]), self._long_names[0]
        forms = words[-2], words[-2].removesuffix("e") + "ed"
        labelled = next((form for form in forms if (form, head) in names), words[-2])
        return (*words[:-2], labelled, words[-1])

    def unknown(self, description: Description) -> str:
        """A word before the head that is neither English, nor a label's, nor a synonym."""
        english = lexicon()
        for word in (*description.qualities, *description.name[:-1]):
            is_plain = word.isdigit() or word == "'s" or word in english.colours
            is_plain = is_plain or english.is_english(word)
            if not (is_plain or word in self._own_words):
                without = replace(
                    description,
                    qualities=tuple(each for each in description.qualities if each != word),
                    name=tuple(each for each in description.name if each != word),
                )
                if np.array_equal(self.fit(without).plain, self.fit(description).plain):
                    return word
        return ""

    def first_label_in(self, text: str) -> str:
        """The first word that is a label's or a synonym."""
        return next((word for word in words_of(text) if word in self._own_words), "")

    def first_name_in(self, text: str, among: int) -> tuple[str, ...]:
        """The first noun of one of the first things that is there word for word, at its longest."""
        english, first = lexicon(), self._alike.items()
        nouns = {split(self.spoken(own[0])[1]) for _, own in first if own[0] < among}
        words = words_of(text)
        spans = (
            (*words[start : end - 1], last)
            for start in range(len(words))
            for end in range(min(start + max(map(len, nouns), default=0), len(words)), start, -1)
            for last in (words[end - 1], english.singular(words[end - 1]))
        )
        return next((each for each in spans if each in nouns and each != (_NAMELESS,)), ())

    @cached_property
    def _own_words(self) -> set[str]:
        labels = (label for appearance in self._alike for label in appearance.labels)
        return set(words_of(" ".join(self._synonyms))).union(*(each.words for each in labels))

    def spoken(self, index: int) -> tuple[str, str]:
        """A thing's colour, or "", and its noun."""
        appearance, scores = self._appearances[index], self._scores(index)
        noun, tint = appearance.noun(scores), appearance.colour(scores)
        colours, words = lexicon().colours, noun.spoken if noun else ()
        kept = noun.names[0].nouns if noun else ()
        words = tuple(word for word in words if word not in colours or word in kept)
        tints = (
            [word for word in tint.spoken if word in colours or not tint.names[0].nouns]
            if tint
            else []
        )
        name = " ".join(words)
        if len(name) < 2 and name.isascii():  # an id such as "o4"
            name = _NAMELESS
        return " ".join(word for word in tints if word not in words), name

    def number(self, index: int) -> int | None:
        """The number that ends a thing's label, or else its id."""
        noun = self._appearances[index].noun(self._scores(index))
        if noun and noun.number is not None:
            return noun.number
        return number_in(self._things[index].id)

    def holds(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """The spans (start, end) of the words that are a thing's name of several words."""
        names, longest = self._long_names
        singular = lexicon().singular
        return [
            (start, end)
            for start, word in enumerate(words)
            if word in longest
            for end in range(start + 2, min(start + longest[word], len(words)) + 1)
            if (*words[start : end - 1], singular(words[end - 1])) in names
        ]

    @cached_property
    def _long_names(self) -> tuple[set[tuple[str, ...]], dict[str, int]]:
        """The names, and the length of the longest that starts with each word."""
        names, longest = set(), dict[str, int]()
        for appearance in self._alike:
            for label in appearance.labels:
                for words in (label.spoken, *(name.nouns for name in label.names)):
                    if len(said := split(" ".join(words))) > 1:
                        names.add((*said[:-1], lexicon().singular(said[-1])))
                        longest[said[0]] = max(len(said), longest.get(said[0], 0))
        return names, longest

    def _scores(self, index: int) -> list[float]:
        return list(self._things[index].labels.values()) or [1.0]

    def _named(self, ways: Sequence[Said]) -> dict[int, Fit]:
        fits: dict[int, Fit] = {}
        for said in ways:
            for appearance, indices in self._alike.items():
                named = labels_named(said.name, appearance) if said.name.nouns else ()
                for index in indices if named or not said.name.nouns else ():
                    fit = appearance.fit(said, named, self._scores(index))
                    if fit > fits.get(index, NO_FIT):
                        fits[index] = fit
        return fits

    def _with_any_word(self, ways: Sequence[Said]) -> dict[int, Fit]:
        words = frozenset().union(*(said.words for said in ways))
        fits = {}
        for appearance, indices in self._alike.items():
            hits = [at for at, label in enumerate(appearance.labels) if label.words & words]
            for index in indices if hits else ():
                scores = self._scores(index)
                if max(scores[at] for at in hits) > FIRM_SHARE * max(scores):
                    fits[index] = Fit(SAME, 1.0)
        return fits

    def _numbered(self, fits: dict[int, Fit], description: Description) -> dict[int, Fit]:
        """Those with the number. An id with a number is a name too: "part 7" for part_7."""
        numbers = list(map(self.number, range(len(self._things))))
        spelling = "".join((*description.qualities, *description.name, str(description.number)))
        numbered = {}
        for index, number in enumerate(numbers):
            if number == description.number and index in fits:
                numbered[index] = fits[index]
            elif number == description.number:
                if read_label(self._things[index].id).names[0].spelling == spelling:
                    numbered[index] = Fit(SAME, 1.0)
            elif number is None and index in fits:
                numbered[index] = Fit(fits[index].match.at_most(NEAR), fits[index].score)
        return numbered


def kind_of(name: Sequence[str]) -> Kind:
    """What a name, head last, usually stands for around a home."""
    english = lexicon()
    nouns = wordings(tuple(name), (), ())[-1].name.nouns
    if not nouns:
        return Kind.THING if name else Kind.UNKNOWN  # "thing", "the red"
    return english.known(nouns).kind


def is_plural(name: Sequence[str]) -> bool:
    """Whether a name stands for several things. "Scissors" and "glasses" may be one."""
    english = lexicon()
    if not name:
        return False
    word = name[-1]
    if english.has(word, Trait.PLURAL):
        return True
    return english.key((word,)) != word and english.is_english(word)
