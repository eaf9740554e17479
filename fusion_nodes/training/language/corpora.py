"""Real people's sentences, from the train files only, with such labels as they come with."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.language.command import OTHER_ACTION, Act
from fusion_nodes.language.text import tokens_of
from fusion_nodes.training.language.templates import Sentence

_CARRYING = frozenset({"put", "bring"})
_ACTIONS_OF_STEP = {
    "GotoLocation": frozenset({"go_to", "find"}),
    "PickupObject": frozenset({"pick_up"}),
    "PutObject": _CARRYING,
    "ToggleObject": frozenset({"turn_on"}),
    "SliceObject": frozenset({OTHER_ACTION}),
    "CleanObject": _CARRYING | {OTHER_ACTION},
    "HeatObject": _CARRYING | {OTHER_ACTION},
    "CoolObject": _CARRYING | {OTHER_ACTION},
}
# The transcribers' capitals are the only sign of where a sentence starts.
_SENTENCE_START = re.compile(r" (?=[A-Z][a-z])")
_SPLIT_WORD = re.compile(r"\b(gon|wan|got|dun|du) (na|ta|no)\b", re.IGNORECASE)
_ASKS = re.compile(r"\b(please|(can|could|may) (i|we) (have|borrow))\b", re.IGNORECASE)


class Asked(NamedTuple):
    """A request whose words are not tagged."""

    words: list[str]
    actions: frozenset[str]  # one of its steps has one of these
    rare: bool  # of a small corpus

    def untagged(self) -> Sentence:
        return Sentence(self.words, [], {Act.REQUEST}, None)


def _rows(data: Path, name: str) -> Iterator[dict[str, Any]]:
    path = data / name / "train.jsonl.gz"
    if not path.is_file():
        raise BadInput(f"{path} is missing. --data must hold the sets that the model card lists.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _text(trial: dict[str, Any]) -> str:
    return next(cue["nbest"][0]["text"] for cue in trial["cues"] if "nbest" in cue)


def requests(data: Path) -> list[Asked]:
    found = {
        step["text"].lower(): Asked(tokens_of(step["text"]), _ACTIONS_OF_STEP[step["step"]], False)
        for step in _rows(data, "alfred_steps")
    }
    for name in ("alfred_pick", "alfred_put", "huric"):
        for trial in _rows(data, name):
            if action := trial.get("action"):
                actions = _CARRYING if action in _CARRYING else frozenset({action})
                text = _text(trial)
                found[text.lower()] = Asked(tokens_of(text), actions, name != "alfred_pick")
    return list(found.values())


def talk(data: Path) -> list[Sentence]:
    """Turns of talk between people. All that is known is that they ask nothing of a robot.

    Those that plainly ask someone else are left out, or the same words to a robot would be talk.
    """
    texts = dict.fromkeys(_SPLIT_WORD.sub(r"\1\2", _text(trial)) for trial in _rows(data, "talk"))
    turns = [tokens_of(_SENTENCE_START.sub(". ", text)) for text in texts if not _ASKS.search(text)]
    return [Sentence(words, [], set(Act) - {Act.REQUEST}, None) for words in turns if words]
