"""Finding stop words. No model is asked, so that nothing learnt can hide one."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from fusion_nodes.language.settings import PROHIBITIONS, STOP_WORDS, Words
from fusion_nodes.language.text import MARKS, folded, tokens_of, words_of

type Spans = Iterable[tuple[int, int]]


class StopWords:
    """A stop word counts wherever it is, but after "don't" or in the name of a thing in view."""

    def __init__(self, words: Words) -> None:
        self._stops = _phrases(STOP_WORDS + words.stop)
        self._prohibitions = _phrases(PROHIBITIONS + words.prohibition)
        self._hint = re.compile(
            "|".join(re.escape(stop[0]) + "(?![a-z])" * stop[0].isascii() for stop in self._stops)
        )

    def said_in(self, text: str, names_in: Callable[[Sequence[str]], Spans]) -> bool:
        """`names_in` gives the spans of the words that name a thing."""
        if not self._hint.search(folded(text)):  # far quicker than splitting it into words
            return False
        tokens = tokens_of(text)
        return any(
            not self._is_prohibited(tokens, start) and not _is_named(tokens, start, end, names_in)
            for start, end in _spans(self._stops, tokens)
        )

    def _is_prohibited(self, tokens: list[str], start: int) -> bool:
        return any(tokens[max(start - len(each), 0) : start] == each for each in self._prohibitions)


stop_words_of = lru_cache(maxsize=8)(StopWords)


def holds_any(text: str, phrases: Iterable[str]) -> bool:
    return any(_spans(_phrases(phrases), words_of(text)))


def _is_named(
    tokens: list[str], start: int, end: int, names_in: Callable[[Sequence[str]], Spans]
) -> bool:
    first = max(start - 4, 0)
    near = tokens[first : end + 4]
    return any(
        left <= start - first and end - first <= right and set(near[left:right]).isdisjoint(MARKS)
        for left, right in names_in(near)
        if right - left > end - start
    )


def _phrases(texts: Iterable[str]) -> list[list[str]]:
    return [words for text in texts if (words := words_of(text))]


def _spans(phrases: list[list[str]], tokens: list[str]) -> Iterator[tuple[int, int]]:
    firsts = {phrase[0] for phrase in phrases}
    for start, token in enumerate(tokens):
        for phrase in phrases if token in firsts else ():
            if tokens[start : start + len(phrase)] == phrase:
                yield start, start + len(phrase)
