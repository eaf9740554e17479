"""Reads the database files of WordNet 3.0."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fusion_nodes.errors import BadInput

PARENT, INSTANCE_OF, SIMILAR, OPPOSITE, REGISTER = "@", "@i", "&", "!", ";u"
_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


@dataclass(eq=False)
class Synset:
    """One meaning, and the words that have it."""

    offset: int
    topic: int  # the lexicographer's file: artifact, food, animal and so on
    words: list[str]  # as written, with "_" for a space
    gloss: str
    links: dict[str, list["Synset"]]

    def linked(self, pointer: str) -> list["Synset"]:
        return self.links.get(pointer, [])

    @cached_property
    def lineage(self) -> dict["Synset", int]:
        """Itself and all that is more general, with the steps up to each."""
        steps = {self: 0}
        for parent in self.linked(PARENT):
            for above, count in parent.lineage.items():
                steps[above] = min(count + 1, steps.get(above, count + 1))
        return steps


class WordNet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "data.noun").is_file():
            raise BadInput(f"{folder} does not hold WordNet. Install the package wordnet-base.")
        self._folder = folder
        self.synsets = {part: self._synsets(part) for part in ("noun", "adj", "verb", "adv")}
        # Each word's senses, the commonest first.
        self.senses = {
            part: {
                row[0]: [synsets[int(offset)] for offset in row[-int(row[2]) :]]
                for row in map(str.split, self._lines(f"index.{part}"))
            }
            for part, synsets in self.synsets.items()
        }
        self.everyday: set[tuple[str, Synset]] = set()  # senses that its counts underrate
        self.counts: Counter[tuple[str, str, int]] = Counter()  # by part, word and rank of sense
        for key, rank, count in map(str.split, self._lines("cntlist.rev")):
            word, _, code = key.partition("%")
            self.counts[_PARTS[code[0]], word, int(rank)] += int(count)

    def nouns(self, names: str) -> set[Synset]:
        """The senses named as in "table.2 bed.1"."""
        pairs = (name.split(".") for name in names.split())
        return {self.senses["noun"][word][int(rank) - 1] for word, rank in pairs}

    def irregular(self, part: str) -> dict[str, str]:
        """Inflected forms that follow no rule, and their plain forms."""
        return {row[0]: row[1] for row in map(str.split, self._lines(f"{part}.exc"))}

    def _lines(self, name: str) -> Iterator[str]:
        lines = (self._folder / name).read_text(encoding="latin-1").splitlines()
        return (line for line in lines if not line.startswith(" "))  # the licence is indented

    def _synsets(self, part: str) -> dict[int, Synset]:
        synsets, pointers = {}, []
        for line in self._lines(f"data.{part}"):
            data, _, gloss = line.partition("|")
            row = data.split()
            end = 4 + 2 * int(row[3], 16)
            words = [word.partition("(")[0] for word in row[4:end:2]]
            synset = synsets[int(row[0])] = Synset(int(row[0]), int(row[1]), words, gloss, {})
            for at in range(end + 1, end + 1 + 4 * int(row[end]), 4):
                if row[at + 2] == part[0]:
                    pointers.append((synset, row[at], int(row[at + 1])))
        for synset, pointer, offset in pointers:
            if offset in synsets:
                synset.links.setdefault(pointer, []).append(synsets[offset])
        return synsets
