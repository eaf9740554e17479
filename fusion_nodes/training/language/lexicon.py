"""Builds the shipped lexicon from WordNet, and from what writers called things."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from fusion_nodes.language.lexicon import VERSION, Kind, Lexicon, Trait
from fusion_nodes.language.text import words_of
from fusion_nodes.training.language.lexicon_additions import add_everyday_words
from fusion_nodes.training.language.lexicon_qualities import adjectives, colours
from fusion_nodes.training.language.lexicon_senses import Senses
from fusion_nodes.training.language.lexicon_usage import learn_usage
from fusion_nodes.training.language.lexicon_wordnet import PARENT, Synset, WordNet

_MIN_SHARE = 0.25  # of a word's most usual concrete sense, for another to be kept
_NARROW = 12  # senses below one whose kinds are much alike
_GENUS_WORDS = 4
_NATURE = Trait.FOOD | Trait.ANIMAL


def build_lexicon(wordnet: Path, data: Path) -> bytes:
    """The lexicon's file. `data` holds the folders alfred_steps and huric."""
    database = WordNet(wordnet)
    add_everyday_words(database)
    source = _Tables(database)
    tables = source.tables()
    tables["usage"] = learn_usage(Lexicon(tables), data, source.defining)
    return gzip.compress(json.dumps(tables, sort_keys=True).encode(), mtime=0)


def _usual(weights: dict[Synset, float]) -> Synset:
    return max(weights, key=weights.__getitem__)


class _Tables:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet, self._senses = wordnet, Senses(wordnet)
        self._numbers: dict[Synset, int] = {}
        self._weights = {word: self._senses.weights(word) for word in wordnet.senses["noun"]}

    def tables(self) -> dict[str, Any]:
        spellings = defaultdict(list)
        for word in sorted({word for senses in self._wordnet.senses.values() for word in senses}):
            if (key := "".join(words_of(word))).isalpha():
                spellings[key].append(word)
        lines = [self._line(key, words) for key, words in sorted(spellings.items())]
        [person] = self._wordnet.nouns("person.1")
        same, opposites = adjectives(self._wordnet)
        return {
            "version": VERSION,
            "words": "\n".join(filter(None, lines)),
            "person": self._numbers[person],
            "parents": "\n".join(
                " ".join(str(self._numbers[parent]) for parent in synset.linked(PARENT))
                for synset in self._numbers
            ),
            "narrow": [
                number
                for synset, number in self._numbers.items()
                if 2 < self._senses.below[synset] <= _NARROW
            ],
            "singulars": {
                plural: singular
                for plural, singular in self._wordnet.irregular("noun").items()
                if plural.isalpha() and singular in self._weights and plural != singular
            },
            "adjectives": same,
            "opposites": opposites,
            "colours": colours(self._wordnet),
            "usage": {},
        }

    def defining(self, word: str) -> set[str]:
        """The words that say what it is: its other names' heads, and its definition's first."""
        if not (weights := self._weights.get(word)):
            return set()
        usual = _usual(weights)
        heads = {words_of(name)[-1] for name in usual.words}
        return heads.union(words_of(usual.gloss)[:_GENUS_WORDS])

    def _line(self, key: str, spellings: list[str]) -> str:
        """The key, its kind, its traits, then each concrete sense and its share in tenths."""
        weights: dict[Synset, float] = {}
        for word in spellings:
            weights |= self._weights.get(word, {})
        concrete = {s: w for s, w in weights.items() if self._senses.kind(s) is not Kind.OTHER}
        is_word = weights or any(
            key in self._wordnet.senses[part] for part in ("adj", "verb", "adv")
        )
        if not concrete and not (key in spellings and (is_word or key in self._senses.first_names)):
            return ""
        kind, traits = Kind.OTHER, Trait(0)
        if weights:
            usual = _usual(weights)
            kind, traits = self._senses.kind(usual), self._senses.traits(key, usual)
            if kind is Kind.OTHER and concrete:  # on a label, or matched to one, it is concrete
                traits = self._senses.traits(key, _usual(concrete))
            if self._is_plain_plural(key, concrete):
                return ""
            if any(self._is_figurative(word, usual) for word in spellings):
                traits |= Trait.FIGURATIVE
        uses = {part: self._uses(part, key) for part in self._wordnet.senses}
        if key in self._wordnet.senses["adj"] and (
            kind is Kind.OTHER or uses["adj"] > uses["noun"]
        ):
            traits |= Trait.ADJECTIVE
        at_home = kind is not Kind.PLACE and max(concrete.values(), default=0.0) > 1.5
        if key in self._senses.first_names and not at_home and sum(uses.values()) < 5:
            return f"{key} {Kind.PERSON.value} {int(Trait.NOUN | Trait.FIRST_NAME)}"
        best = max(concrete.values(), default=1.0)
        portable = (w for s, w in concrete.items() if self._senses.kind(s) is Kind.THING)
        if max(portable, default=0.0) >= _MIN_SHARE * best:
            traits |= Trait.PORTABLE
        shares = [
            f"{self._number(synset)} {round(10 * weight / best)}"
            for synset, weight in concrete.items()
            if weight >= _MIN_SHARE * best
        ]
        return " ".join([key, str(kind.value), str(int(traits)), *shares])

    def _uses(self, part: str, word: str) -> int:
        """How often it was seen as this part of speech, leaving out names."""
        senses = self._wordnet.senses[part].get(word, [])
        return sum(
            self._wordnet.counts[part, word, rank]
            for rank, synset in enumerate(senses, 1)
            if word in synset.words
        )

    def _is_plain_plural(self, key: str, concrete: dict[Synset, float]) -> bool:
        """WordNet lists "eggs" and "papers" as well as "glasses". Most such are only plurals."""
        if not key.endswith("s") or key.endswith("ss"):
            return False
        singular = self._weights.get(key[:-1], {})
        weight = max(concrete.values(), default=0.0)
        return any(
            own >= weight or concrete.get(sense) == weight
            for sense, own in singular.items()
            if self._senses.kind(sense) is not Kind.OTHER
        )

    def _is_figurative(self, word: str, usual: Synset) -> bool:
        *modifiers, head = words_of(word)
        weights = self._weights.get(head)
        if not modifiers or not weights or head in words_of(usual.gloss.partition('"')[0]):
            return False
        nature, best = self._senses.traits(word, usual) & _NATURE, max(weights.values())
        if nature & Trait.FOOD and weights.keys().isdisjoint(usual.lineage):
            return True  # peanut butter is a food, as butter is, but no kind of it
        return not any(
            self._senses.traits(head, sense) & _NATURE == nature
            for sense, weight in weights.items()
            if weight >= best / 2
        )

    def _number(self, synset: Synset) -> int:
        for above in synset.lineage:
            self._numbers.setdefault(above, len(self._numbers))
        return self._numbers[synset]
