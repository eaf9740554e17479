"""What English words mean, distilled from WordNet, and what people were seen to call things."""

import gzip
import json
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from enum import Enum, IntFlag, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput

VERSION = 1
PATH = Path(__file__).parent / "model" / "lexicon.json.gz"
CACHED = 1 << 14  # words or labels; more than a scene may hold things

TAKES_ES = "s", "x", "z", "ch", "sh", "o"
_PLURALS = ("s", ""), ("ies", "y"), ("ves", "f"), ("men", "man")
_VERB_ENDINGS = "ing", "ed", "er", "est"


class Kind(Enum):
    THING = auto()  # can be picked up
    FURNITURE = auto()  # also fixtures and big appliances
    PLACE = auto()
    PERSON = auto()
    OTHER = auto()  # abstract, a part of the body, or not a noun
    UNKNOWN = auto()


class Trait(IntFlag):
    NOUN = auto()
    ADJECTIVE = auto()  # more often than it names a thing
    MATERIAL = auto()  # things are made of it
    CONTAINER = auto()
    PACKAGE = auto()  # a container that things are sold in
    PORTION = auto()  # "slice", "pair"
    CONTENT = auto()  # comes by the bottle or the box
    FOOD = auto()
    ANIMAL = auto()
    FIGURATIVE = auto()  # a compound that is no kind of its last word: "hot dog"
    VAGUE = auto()  # "object"
    BROAD = auto()  # covers many kinds: "tool"
    CATEGORY = auto()  # covers a great many: "drink"
    PORTABLE = auto()  # in some common sense, if not the usual one: "pitcher"
    FIRST_NAME = auto()
    PLURAL = auto()  # "people", "scissors"


class Entry(NamedTuple):
    """A word. Its kind and traits are those of its usual sense around a home."""

    kind: Kind
    traits: Trait
    senses: Mapping[int, float]  # the concrete ones, each as a share of the most usual

    @property
    def concrete(self) -> bool:
        return self.kind not in (Kind.OTHER, Kind.UNKNOWN)


class Colour(NamedTuple):
    shade: str  # the same for "grey" and "gray"
    family: str  # "blue" for navy


class Usage(NamedTuple):
    share: float  # of the mentions of a label that use a name, with each writer counted alike
    same_kind: bool  # it is another name for the thing, not a mistake for something like it


_UNKNOWN = Entry(Kind.UNKNOWN, Trait(0), {})


class Lexicon:
    """Terms are looked up by `key`, so that "counter tops" and "countertop" are one."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        # Lines are searched and parsed on demand: building a dict of them would slow the start.
        self._lines: list[str] = tables["words"].split("\n")
        self._parents: list[str] = tables["parents"].split("\n")
        self._singulars: dict[str, str] = tables["singulars"]
        self._adjectives: dict[str, str] = tables["adjectives"]
        self._opposites: dict[str, str] = tables["opposites"]
        self._narrow = frozenset(tables["narrow"])
        self.person: int = tables["person"]
        self.colours = {word: Colour(*pair) for word, pair in tables["colours"].items()}
        self.usage = {
            label: {name: Usage(*counts) for name, counts in names.items()}
            for label, names in tables["usage"].items()
        }
        self.familiar = frozenset(self.colours).union(self.usage, *self.usage.values())
        self.entry = lru_cache(CACHED)(self._entry)
        self.key = lru_cache(CACHED)(self._key)
        self.ancestors = lru_cache(CACHED)(self._ancestors)

    def has(self, key: str, trait: Trait) -> bool:
        return bool(self.entry(key).traits & trait)

    def lists(self, key: str) -> bool:
        """Whether it has an entry. Not cached, so that guesses do not crowd out real words."""
        return bool(self._line(key))

    def singular(self, word: str) -> str:
        if word in self._singulars:
            return self._singulars[word]
        if len(word) < 3 or word.endswith("ss"):
            return word
        stems = [word[: -len(end)] + plain for end, plain in _PLURALS if word.endswith(end)]
        if word.endswith("es") and word[:-2].endswith(TAKES_ES):
            stems.append(word[:-2])
        if nouns := [stem for stem in stems if self.has(stem, Trait.NOUN)]:
            return max(nouns, key=lambda stem: self.entry(stem).concrete)
        return word if self.lists(word) or len(word) < 4 else word.removesuffix("s")

    def is_english(self, word: str) -> bool:
        stems = {word, self.singular(word)}
        for ending in _VERB_ENDINGS:
            if word.endswith(ending) and len(stem := word[: -len(ending)]) > 2:
                stems |= {stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem}
        return any(map(self.lists, stems))

    def describes(self, word: str) -> bool:
        """Whether before a noun the word says what a thing is like, and not what kind it is."""
        entry = self.entry(self.key((word,)))
        if word in self.colours or entry.traits & (Trait.MATERIAL | Trait.ADJECTIVE):
            return True
        return not entry.traits & Trait.NOUN and not word.endswith("ing") and self.is_english(word)

    def quality(self, word: str) -> str:
        """One word for all that mean the same: "big" and "large"."""
        return self._adjectives.get(word) or self.key((word,))

    def opposite(self, quality: str) -> str | None:
        return self._opposites.get(quality)

    def siblings(self, one: int, other: int) -> bool:
        """Whether two senses are among the few kinds of one thing."""
        shared = set(self._parents[one].split()).intersection(self._parents[other].split())
        return not self._narrow.isdisjoint(map(int, shared))

    def terms(self, words: Sequence[str]) -> list[tuple[int, str]]:
        """Where each name for the same thing starts, and its key: "tennis ball", then "ball"."""
        terms = []
        for start in range(len(words)):
            key = self.key(tuple(words[start:]))
            terms.append((start, key))
            if start < len(words) - 1 and self.has(key, Trait.FIGURATIVE):
                break
        return terms

    def known(self, words: Sequence[str]) -> Entry:
        """The longest term that names something concrete, or else the last word."""
        entries = [self.entry(key) for _, key in self.terms(words)] or [_UNKNOWN]
        found = next((each for each in entries if each.concrete), entries[-1])
        if found is entries[-1] and found.traits & Trait.PORTION and words[1:]:
            whole = self.known(words[:-1])  # a soap bar is soap, and no counter
            return whole if whole.kind is Kind.THING or not found.concrete else found
        return found

    def _line(self, key: str) -> str:
        at = bisect_left(self._lines, start := key + " ")
        return (
            self._lines[at] if at < len(self._lines) and self._lines[at].startswith(start) else ""
        )

    def _entry(self, key: str) -> Entry:
        if not (line := self._line(key)):
            return _UNKNOWN
        kind, traits, *senses = map(int, line.split()[1:])
        shares = {sense: tenths / 10 for sense, tenths in zip(*[iter(senses)] * 2, strict=True)}
        return Entry(Kind(kind), Trait(traits), shares)

    def _key(self, words: tuple[str, ...]) -> str:
        joined = "".join(words)
        if self.entry(joined).concrete:  # "glasses" are not always several of a glass
            return joined
        if len(words) == 1 or self.entry(self.singular(joined)).concrete:
            return self.singular(joined)
        return "".join(self.key((word,)) for word in words)

    def _ancestors(self, sense: int) -> dict[int, int]:
        """Each more general sense, and the sense itself, with the steps up to it."""
        steps = {sense: 0}
        for parent in self._parents[sense].split():
            for above, count in self.ancestors(int(parent)).items():
                steps[above] = min(count + 1, steps.get(above, count + 1))
        return steps


@cache
def lexicon() -> Lexicon:
    """The shipped lexicon, read on first use."""
    fix = "Reinstall the package, or rebuild it with 'fusion language train'."
    try:
        tables = json.loads(gzip.decompress(PATH.read_bytes()))
    except (OSError, EOFError, ValueError) as error:
        raise BadInput(f"The lexicon {PATH} cannot be read ({error}). {fix}") from error
    if tables.get("version") != VERSION:
        raise BadInput(f"The lexicon {PATH} is not of version {VERSION}. {fix}")
    return Lexicon(tables)
