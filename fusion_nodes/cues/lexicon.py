"""Tagging the words of a transcript with the part that each plays in a request."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import NamedTuple

from fusion_nodes.cues.keywords import words_of
from fusion_nodes.cues.vocabulary import Vocabulary
from fusion_nodes.settings.words import Words

PLACES = ("left", "right", "nearest", "farthest")

_PUNCTUATION = re.compile(r"[,.;:!?…]+")
_OPENS_NOUN_PHRASE = ("article", "demonstrative", "term", "colours")

Verbs = tuple[tuple[str, tuple[str, ...]], ...]


class Token(NamedTuple):
    """`role` is a field of `Words`, or one of: verb, term, unknown, pause."""

    role: str
    values: tuple[str, ...] = ()  # its words, or the terms of a label
    action: str = ""


class Lexicon:
    """The word lists, indexed by phrase."""

    def __init__(self, words: Words, verbs: Verbs = ()) -> None:
        lists = [
            (field.name, getattr(words, field.name))
            for field in fields(words)
            if field.name not in ("numbers", "idioms")
        ]
        self._phrases = {
            key: Token(role, key)
            for role, phrases in lists
            for phrase in phrases
            if (key := tuple(words_of(phrase)))
        }
        for action, phrases in verbs:
            for phrase in phrases:
                self._phrases[tuple(words_of(phrase))] = Token("verb", (phrase,), action)
        self._longest = max(map(len, self._phrases), default=0)
        self._stops = [tuple(words_of(phrase)) for phrase in words.stop]
        self._prohibitions = [tuple(words_of(phrase)) for phrase in words.prohibition]
        self.needs_wake_word = bool(words.wake)

    def says_stop(self, text: str) -> bool:
        """Kept apart from the grammar, so that no label or longer phrase can hide a stop word."""
        for clause in _PUNCTUATION.split(text):
            words = tuple(words_of(clause))
            for start in range(len(words)):
                if any(stop and words[start : start + len(stop)] == stop for stop in self._stops):
                    before = words[:start]
                    if not any(before[-len(phrase) :] == phrase for phrase in self._prohibitions):
                        return True
        return False

    def tag(self, text: str, vocabulary: Vocabulary) -> Iterator[Token]:
        for clause in _PUNCTUATION.split(text):
            words = words_of(clause)
            start, token = 0, Token("pause")
            while start < len(words):
                start, token = self._next(words, start, vocabulary, token.role)
                yield token
            yield Token("pause")

    def _next(
        self, words: Sequence[str], start: int, vocabulary: Vocabulary, previous: str
    ) -> tuple[int, Token]:
        end, token = start, Token("unknown", (words[start],))
        for last in range(min(start + self._longest, len(words)), start, -1):
            if (key := tuple(words[start:last])) in self._phrases:
                end, token = last, self._phrases[key]
                break
        if labels := vocabulary.terms.at(words, start):
            label_end, terms = labels[-1]
            # "Hand me the can": a word that is also a label is one only where a noun can stand.
            is_alone = len(words) == 1 and token.role not in ("address", "filler")
            is_noun = previous in _OPENS_NOUN_PHRASE or token.role in PLACES or is_alone
            if label_end > end or (label_end == end and is_noun and token.role != "colours"):
                return label_end, Token("term", terms)
        return max(end, start + 1), token


lexicon_of = lru_cache(maxsize=8)(Lexicon)
