"""The words that a set of objects answers to."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.cues.keywords import Spotter, words_of
from fusion_nodes.settings.declare import named_values
from fusion_nodes.settings.words import Words

Labels = Sequence[Mapping[str, float]]

# A label with this share of an object's best score describes it; a weaker one is only a guess.
FIRM_SHARE = 0.25


class Vocabulary:
    """Splits labels into terms, so that "phone" and "cellphone" both find "cell_phone"."""

    def __init__(
        self,
        labels: Iterable[Iterable[str]],
        synonyms: Iterable[str] = (),
        ids: Iterable[str] = (),
        numbers: Sequence[str] = (),
    ) -> None:
        self._holders: dict[str, list[tuple[int, str]]] = {}
        self._words: dict[str, tuple[str, ...]] = {}  # of each label
        terms: dict[str, tuple[str, ...]] = {}
        for index, own in enumerate(labels):
            for label in own:
                words = self._words[label] = tuple(words_of(label))
                for word in words:
                    self._holders.setdefault(word, []).append((index, label))
                    terms[word] = (word,)
                if words:
                    terms.setdefault("".join(words), words)
        for label, others in named_values(synonyms).items():
            for other in others.split(","):
                self._add_synonym(terms, words_of(label), words_of(other))
        for index, name in enumerate(ids):
            # An id with a number is a name too. One without might be a description that fits two.
            words = tuple(words_of(name))
            if any(word.isdecimal() for word in words):
                self._holders[f"#{name}"] = [(index, "")]
                counted = [
                    numbers[int(word) - 1]
                    if word.isdecimal() and 0 < int(word) <= len(numbers)
                    else word
                    for word in words
                ]
                for spelt in (words, counted) if len(words) > 1 else (words,):
                    terms.setdefault("".join(spelt), (f"#{name}",))
        self.terms = Spotter(terms)

    def _add_synonym(
        self, terms: dict[str, tuple[str, ...]], label: list[str], synonym: list[str]
    ) -> None:
        meaning = terms.get("".join(label))
        if meaning and synonym:
            term = "".join(synonym)
            holders = set.intersection(*(set(self._holders[word]) for word in meaning))
            self._holders.setdefault(term, []).extend(holders)
            terms[term] = (term,)

    def named(self, terms: Sequence[str], count: int, words: Words) -> Mask:
        """The objects whose noun is among the terms: "bat" names a baseball bat, "baseball"
        does not."""
        idioms = {tuple(words_of(each)) for each in words.idioms}
        no_nouns, named = {*words.colours, *words.left, *words.right}, np.zeros(count, bool)
        for term in terms:
            for index, label in self._holders.get(term, ()):
                own = self._words.get(label, ())
                nouns = [
                    each
                    for each in takewhile(lambda word: word not in words.link, own)
                    if each.isalpha() and len(each) > 1 and each not in no_nouns
                ]
                needed = own if own in idioms else nouns[-1:]
                named[index] |= term not in own or set(needed) <= set(terms)
        return named

    def scores(self, term: str, labels: Labels) -> Array:
        """Each object's best score among its labels that hold the term."""
        scores = np.zeros(len(labels))
        for index, label in self._holders.get(term, ()):
            scores[index] = max(scores[index], labels[index].get(label, 1.0))
        return scores


_cached = lru_cache(maxsize=16)(Vocabulary)


def vocabulary_of(
    labels: Labels,
    synonyms: tuple[str, ...] = (),
    ids: Sequence[str] = (),
    numbers: tuple[str, ...] = (),
) -> Vocabulary:
    """Scores change with every frame and label names seldom, so the index is reused."""
    return _cached(tuple(map(tuple, labels)), synonyms, tuple(ids), numbers)


def best_scores(labels: Labels) -> Array:
    """How sure the detector is that each object exists."""
    return np.array([max(own.values()) if own else 1.0 for own in labels])
