"""A detector's label, or a spoken name, taken apart into a noun and what is said of it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex

from fusion_nodes.language.lexicon import CACHED, Colour, Kind, Lexicon, Trait, lexicon
from fusion_nodes.language.text import words_of

type Words = tuple[str, ...]

_MAX_NOUNS = 6  # matching is quadratic in them
_MIN_PART = 3  # letters in each half of a compound that is written together
_GAPS = regex.compile(
    r"_|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})"
)
_CATALOGUE = regex.compile(r"^\W*(?:\d{3,}(?:-[a-z])?|n\d{8})[\W_]+(?=\p{L})|\.n\.\d+$")
_NOTE = regex.compile(r"\([^()]*\)")  # "bat_(animal)"
_ALTERNATIVES = regex.compile(r"[/,;|]|[ _]or[ _]")  # "Monitor/TV"
_HEX = regex.compile(r"(?<![^\W_])(?=[a-f]*\d+[a-f])[\da-f-]{6,}(?![^\W_])")  # a made-up id
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'s)?")
_NUMBER = regex.compile(r"(?<!\d)(\d{1,9})\W*$")
_PHRASE_ENDS = frozenset(("with", "for", "on", "in"))
_ARTICLES = frozenset(("a", "an", "the"))
_SIDES = frozenset(("left", "right"))


class Name(NamedTuple):
    nouns: Words  # head last; empty for "red" or "large"
    colours: frozenset[Colour]
    qualities: frozenset[str]  # other adjectives, and tags as in "cup_a"
    spelling: str  # all of its words, run together


class Label(NamedTuple):
    names: tuple[Name, ...]  # alternatives; at least one
    words: frozenset[str]  # as Lexicon.quality gives them
    spoken: Words
    number: int | None
    kind: Kind


def unspaced(word: str) -> bool:
    """Whether it is in a script for which `words_of` gives each character as a word."""
    return not word.isascii() and len(words_of(word[0] * 2)) == 2


def joined(words: Sequence[str]) -> Words:
    """Makes one word of each run of characters: those that two names share mean little."""
    runs = ((is_run, list(run)) for is_run, run in groupby(filter(None, words), unspaced))
    return tuple(word for is_run, run in runs for word in (["".join(run)] if is_run else run))


def split(text: str) -> Words:
    """The words of a label or an id, with no catalogue number."""
    return tuple(words_of(_GAPS.sub(" ", _CATALOGUE.sub("", text))))


def number_in(text: str) -> int | None:
    found = _NUMBER.search(text)
    return int(found[1]) if found else None


@lru_cache(CACHED)
def read_label(text: str) -> Label:
    english = lexicon()
    plain = _NOTE.sub(" ", text)
    parts = list(filter(split, _ALTERNATIVES.split(plain))) or [text]
    names = tuple(read_name(joined(split(part)), (), english) for part in parts)
    entry = english.known(names[0].nouns)
    # A detector reports what it sees: its "pitcher" is no ball player, and its "cube" no shape.
    seen = entry.traits & Trait.PORTABLE or (entry.kind is Kind.OTHER and entry.senses)
    kind = Kind.THING if seen and entry.kind is not Kind.FURNITURE else entry.kind
    words = frozenset(map(english.quality, joined(split(text))))
    return Label(names, words, _spoken(parts[0], english), number_in(plain), kind)


def _spoken(text: str, english: Lexicon) -> Words:
    """Unlike `split`, keeps the accents, which a voice needs."""
    words = _LETTERS.findall(_GAPS.sub(" ", _CATALOGUE.sub("", _HEX.sub("", text))).lower())
    if words[1:] and words[0] in _ARTICLES:
        del words[0]
    return tuple(part for word in words for part in _halves(word, english))


def read_name(words: Words, adjectives: Words, english: Lexicon) -> Name:
    """`adjectives` were said before `words`, and may yet be part of the noun, as in "hot dog"."""
    spelling = "".join(adjectives + words)
    nouns, others = _head_last(words, english)
    others += adjectives
    if nouns and adjectives and english.entry(english.key((adjectives[-1], *nouns))).concrete:
        nouns.insert(0, adjectives[-1])
        others.pop()
    nouns = [part for word in nouns for part in _halves(word, english)][-_MAX_NOUNS:]
    # Words inside a compound that English has ("hot dog", "orange juice") stay in it.
    fixed = next(
        (at for at in range(len(nouns)) if english.entry(english.key(tuple(nouns[at:]))).concrete),
        max(len(nouns) - 1, 0),
    )
    loose = [
        at
        for at in range(fixed)
        if english.describes(nouns[at]) and not _in_compound(nouns, at, english)
    ]
    others += [nouns[at] for at in loose]
    nouns = [word for at, word in enumerate(nouns) if at not in loose]
    if len(nouns) == 1 and nouns[0] in english.colours:
        others.append(nouns[0])
        if not english.has(nouns[0], Trait.FOOD):  # an orange is a thing as well
            nouns = []
    return Name(
        tuple(nouns),
        frozenset(english.colours[word] for word in others if word in english.colours),
        frozenset(english.quality(word) for word in others if word not in english.colours),
        spelling,
    )


def _in_compound(words: list[str], at: int, english: Lexicon) -> bool:
    pairs = (tuple(words[start : start + 2]) for start in (at - 1, at) if start >= 0)
    return any(english.entry(english.key(pair)).concrete for pair in pairs)


def _head_last(words: Words, english: Lexicon) -> tuple[list[str], list[str]]:
    """The words up to the noun, and those that trail it: "mug_red", "cup with lid"."""
    nouns, trailing = [word for word in words if not word.startswith("'")], []
    if english.entry(english.key(tuple(nouns))).concrete and "of" not in nouns:
        return nouns, []
    if nouns[1:] and nouns[0] in _ARTICLES:
        del nouns[0]
    end = next((at for at, word in enumerate(nouns) if at and word in _PHRASE_ENDS), len(nouns))
    nouns, trailing = nouns[:end], nouns[end + 1 :]
    while nouns[1:] and _trails(nouns[-1], english):
        trailing.append(nouns.pop())
    if "of" in nouns[1:-1]:
        at = nouns.index("of", 1)
        nouns = nouns[at + 1 :] + nouns[:at]
    return nouns, trailing


def _trails(word: str, english: Lexicon) -> bool:
    if word.isdecimal() or (len(word) == 1 and not unspaced(word)):
        return True
    if word in english.colours or word in _SIDES:
        return True
    entry = english.entry(english.key((word,)))
    is_noun = entry.traits & Trait.NOUN and not entry.traits & Trait.ADJECTIVE
    return english.is_english(word) and not (entry.senses or is_noun)


def _halves(word: str, english: Lexicon) -> Words:
    """Splits a compound that English does not have, such as "glassbottle"."""
    if not word.isascii() or english.is_english(word):
        return (word,)
    for at in range(_MIN_PART, min(len(word) - _MIN_PART + 1, 20)):
        start, head = word[:at], english.singular(word[at:])
        if english.lists(start) and english.lists(head):
            familiar = start in english.familiar or head in english.familiar
            kinds = english.entry(head).kind in (Kind.THING, Kind.FURNITURE)
            if kinds and (familiar or min(len(start), len(head)) > _MIN_PART):
                return start, word[at:]
    return (word,)
