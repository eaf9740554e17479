"""Words that were mistyped or misheard. Both are judged only in the Latin alphabet."""

from functools import lru_cache
from string import ascii_lowercase

import regex

from fusion_nodes.language.lexicon import CACHED, Kind, lexicon

_TYPO_LENGTHS = range(4, 20)  # a shorter word is one slip from too many others
_SOUNDS = [
    (regex.compile(spelling), sound)
    for spelling, sound in (
        ("^[kg]n", "n"),
        ("^wr", "r"),
        ("ph", "f"),
        ("(?<=[aeiou])gh", ""),
        ("t?ch|sh", "S"),
        ("c(?=[eiy])|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        (r"(.)\1", r"\1"),
        ("^[aeiou]", "A"),
        ("(?<=.)[aeiouwyh]", ""),
    )
]


@lru_cache(CACHED)
def _consonants(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


def sounds_like(one: str, other: str) -> bool:
    """Whether two words have the same consonants, or differ in one letter."""
    if min(len(one), len(other)) < 3 or not (one + other).isascii():
        return False
    if abs(len(one) - len(other)) <= 2 and _consonants(one) == _consonants(other):
        return True
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    return one[1:] in (other, other[1:]) or one == other[1:]


@lru_cache(CACHED)
def corrected(word: str) -> str:
    """The name or colour of which a word is a clear misspelling, or else the word."""
    english = lexicon()
    if len(word) not in _TYPO_LENGTHS or not word.isascii() or english.is_english(word):
        return word
    stem = english.singular(word)
    names = {
        guess
        for guess in _slips(stem) | _slips(word)
        if english.lists(guess)
        and (guess in english.colours or english.entry(guess).kind in (Kind.THING, Kind.FURNITURE))
    }
    familiar = names & english.familiar
    alike = {name for name in familiar or names if _consonants(name) == _consonants(stem)}
    guesses = alike or familiar or names
    return guesses.pop() if len(guesses) == 1 else word


def _slips(word: str) -> set[str]:
    """All that is one slip of the hand away. People seldom get the first letter wrong."""
    slips = set()
    for at in range(1, len(word) + 1):
        start, rest = word[:at], word[at:]
        slips |= {start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:]}
        for letter in ascii_lowercase:
            slips |= {start + letter + rest, start + letter + rest[1:]}
    return slips
