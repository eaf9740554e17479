"""Draws tagged sentences from the rules in grammar/, whose README gives the notation."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from fusion_nodes.language.command import Act, Reference, Side, Where
from fusion_nodes.language.tags import FLAGS, HEADS, Extent, Opens, Part, Slot
from fusion_nodes.language.text import MARKS, tokens_of

GRAMMAR = Path(__file__).parent / "grammar"

type Tags = dict[str, Any]  # by head; "form" is the inflection
type Inflect = Callable[[str, str], str]

_TAGS: dict[str, Tags] = {
    **{part.name.lower(): {"part": part} for part in Part},
    **{slot.name.lower(): {"slot": slot} for slot in Slot},
    **{action: {"part": Part.VERB, "action": action} for action in HEADS["action"]},
    **{where.name: {"part": Part.RELATION, "where": where} for where in Where},
    **{extent.name.lower(): {"extent": extent} for extent in Extent},
    **{f"r{rank}".replace("-", "_"): {"rank": rank} for rank in HEADS["rank"]},
    **{form: {"form": form} for form in ("ing", "ed", "s", "plural")},
    "mine": {"side": Side.SPEAKER},
    "yours": {"side": Side.ROBOT},
    "p": {"part": Part.POINTER},
    "q": {"part": Part.QUALITY},
}
_SIZES = (Where.BIG, Where.SMALL)
_PIECES = re.compile(r"<=?\w+>|/\w+|[()\[\]|]|\^\^?|[^\s()\[\]|/<^]+")
_WEIGHT = re.compile(r"[\d.]+\*")


@dataclass
class Sentence:
    words: list[str] = field(default_factory=list)
    tags: list[Tags] = field(default_factory=list)  # empty if the words are not tagged
    acts: set[Act] = field(default_factory=set)  # any of these is right
    flags: set[str] | None = field(default_factory=set)  # None if they are not known


@dataclass
class _Choice:
    options: list[list[tuple[str, Any, Tags]]]  # each is pieces: a kind, a value and tags
    bounds: list[float]


class Grammar:
    def __init__(
        self, files: Iterable[Path], lists: Mapping[str, Sequence[str]], inflect: Inflect
    ) -> None:
        self.inflect = inflect
        self.lists = lists
        self.words: set[str] = set()
        bodies: dict[str, list[str]] = {}
        for file in files:
            for line in file.read_text(encoding="utf-8").splitlines():
                if line.startswith(" "):
                    bodies[next(reversed(bodies))].append(line)
                elif line and not line.startswith("//"):
                    name, _, rest = line.partition(":")
                    if name in bodies:
                        raise ValueError(f"{file.name}: the rule {name} is defined twice")
                    bodies[name] = [rest] if rest else []
        self.rules = {name: self.parsed("|".join(body)) for name, body in bodies.items()}

    def parsed(self, template: str) -> _Choice:
        pieces = [")", *reversed(_PIECES.findall(template))]
        choice = self._choice(pieces)
        if pieces:
            raise ValueError(f"brackets do not match in: {template}")
        return choice

    def draw(self, choice: _Choice, random: Random) -> Sentence:
        drawing = _Drawing(self, random)
        drawing.choose(choice, {})
        if drawing.sentence.acts - {Act.REQUEST, Act.ANSWER}:
            drawing.sentence.tags = []  # other acts have no steps
        return drawing.sentence

    def _choice(self, pieces: list[str]) -> _Choice:
        options: list[list[tuple[str, Any, Tags]]] = [[]]
        weights = [1.0]
        while (piece := pieces.pop()) not in ")]":
            if piece == "|":
                options.append([])
                weights.append(1.0)
            elif _WEIGHT.fullmatch(piece):
                weights[-1] = float(piece[:-1])
            elif piece[0] == "/":
                options[-1][-1][2].update(_TAGS[piece[1:]])
            else:
                options[-1].append((*self._piece(piece, pieces), {}))
        if piece == "]":
            options.append([])
            weights.append(sum(weights))
        return _Choice(options, list(accumulate(weights)))

    def _piece(self, piece: str, rest: list[str]) -> tuple[str, Any]:
        if piece in "([":
            return "choice", self._choice(rest)
        if piece[0] == "<":
            return "same" if piece[1] == "=" else "rule", piece.strip("<=>")
        if piece[0] == "^":
            return "opens", Opens.NEW if piece == "^" else Opens.AGAIN
        if piece[0] == "@":
            value = piece[1:]
            return "phrase", (
                {"count": int(value)} if value.isdigit() else {"reference": Reference[value]}
            )
        if piece[0] in "+-":
            return "next" if piece[0] == "+" else "last", _TAGS[piece[1:]]
        if piece[0] == "#":
            return ("flag", piece[1:]) if piece[1:] in FLAGS else ("act", Act[piece[1:]])
        words = [piece] if piece in MARKS or piece[0] == "'" else tokens_of(piece)
        self.words.update(words)
        return "words", words


class _Drawing:
    """One sentence, as it grows."""

    def __init__(self, grammar: Grammar, random: Random) -> None:
        self.sentence = Sentence()
        self._grammar, self._random = grammar, random
        self._seeds: dict[str, float] = {}
        self._opening: Tags = {}  # for the next word that is not skipped
        self._coming: Tags = {}  # for the next relation
        self._phrase: Tags = {}
        self._relation: Tags = {}

    def choose(self, choice: _Choice, outer: Tags) -> None:
        (option,) = self._random.choices(choice.options, cum_weights=choice.bounds)
        skipped = outer.get("part") is Part.SKIP
        for kind, value, own in option:
            tags = {**outer, **own} if own else outer
            if skipped and own:
                tags["part"] = Part.SKIP
            if kind == "words":
                self._say(value, tags)
            elif kind == "choice":
                self.choose(value, tags)
            elif kind == "rule":
                self._expand(value, tags)
            elif kind == "same":
                usual = self._random
                self._random = Random(self._seeds.setdefault(value, usual.random()))
                self._expand(value, tags)
                self._random = usual
            elif not skipped:
                self._mark(kind, value)
            if own.get("form") == "plural" and (words := self.sentence.words):
                words[-1] = self._grammar.inflect(words[-1], "plural")

    def _expand(self, name: str, tags: Tags) -> None:
        if name in self._grammar.rules:
            self.choose(self._grammar.rules[name], tags)
        else:
            self._say(self._random.choice(self._grammar.lists[name]).split(), tags)

    def _mark(self, kind: str, value: Any) -> None:
        if kind == "opens":
            self._opening = {"opens": value}
        elif kind == "phrase":
            (self._opening or self._phrase).update(value)
        elif kind == "next":
            self._coming.update(value)
        elif kind == "last":
            self._relation.update(value)
        elif kind == "act":
            self.sentence.acts.add(value)
        elif self.sentence.flags is not None:
            self.sentence.flags.add(value)

    def _say(self, words: Sequence[str], shared: Tags) -> None:
        for word in words:
            tags = {"part": Part.SKIP, **shared}
            if "action" in tags and tags.get("form") in ("ing", "ed", "s"):
                word = self._grammar.inflect(word, tags["form"])
            if self._opening and tags["part"] is not Part.SKIP:
                self._phrase, opening, self._opening = tags, self._opening, {}
                tags.update(opening)
            # A plain size, as in "the closest big cup to you", takes no tags from afar.
            if tags["part"] is Part.RELATION and (tags["where"] not in _SIZES or "extent" in tags):
                self._relation, coming, self._coming = tags, self._coming, {}
                tags.update(coming)
            self.sentence.words.append(word)
            self.sentence.tags.append(tags)
