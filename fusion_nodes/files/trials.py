"""Trials: recorded requests, in JSON Lines or as a table of scores."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import Any

from fusion_nodes.errors import BadInput, did_you_mean
from fusion_nodes.events import Event, Ray, Scene, SceneObject, Scores, Speech, Vector
from fusion_nodes.files.tables import Table
from fusion_nodes.files.text import FilePath, read_lines
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import SceneSource

VERSION = 1

_TRIAL_KEYS = ("version", "group", "target", "action", "at", "objects", "cues")
_OBJECT_KEYS = ("id", "labels", "position", "size")
_CUE_KEYS = ("source", "person", "time", "duration", "nbest", "origin", "direction", "scores")
_LISTING_STEP = 1e-9  # s; cues with no time happened in the order listed


@dataclass
class Trial:
    place: str  # file and line
    objects: list[SceneObject]
    cues: list[Event]
    at: float | None = None
    target: str = ""
    action: str = ""
    group: str = ""

    def events(self, settings: Settings) -> list[Event]:
        source = next(iter(settings.of_kind(SceneSource)), None)
        return [Scene(source, 0.0, self.objects), *self.cues] if source else self.cues


def read_trials(path: FilePath) -> list[Trial]:
    is_table = str(path).lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    trials = list(_table_trials(path) if is_table else _json_trials(path))
    if not trials:
        raise BadInput(f"{path}: it holds no trials.")
    return trials


def source_kinds(trials: Iterable[Trial]) -> dict[str, str]:
    """The kind of every source that the trials use."""
    kinds = {"objects": "scene"}
    for trial in trials:
        for cue in trial.cues:
            if kinds.setdefault(cue.source, cue.kind) != cue.kind:
                raise BadInput(
                    f"{trial.place}: '{cue.source}' is a {cue.kind} source here, and a "
                    f"{kinds[cue.source]} source elsewhere. Give each its own name."
                )
    return kinds


def _json_trials(path: FilePath) -> Iterator[Trial]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{path}:{number}"
            try:
                yield _trial(json.loads(line), place)
            except json.JSONDecodeError as error:
                raise BadInput(
                    f"{place}: this is not JSON ({error.msg}, column {error.colno}). "
                    "Write one trial per line, or name a score table .csv."
                ) from None
            except RecursionError:
                raise BadInput(f"{place}: it is nested too deeply to be a trial.") from None
            except (ValueError, OverflowError) as error:
                raise BadInput(f"{place}: {error}") from None


def _trial(given: Any, place: str) -> Trial:
    fields = _fields(given, _TRIAL_KEYS, "A trial")
    if "source" in fields and "cues" not in fields:
        fields = {"cues": [given]}
    if fields.get("version", VERSION) != VERSION:
        raise BadInput(f"This release reads version {VERSION}, not {fields['version']!r}. Upgrade.")
    cues = [_cue(cue, index) for index, cue in enumerate(_list(fields.get("cues"), "cues"))]
    if "objects" in fields:
        objects = [_object(each) for each in _list(fields["objects"], "objects")]
    else:
        ids = (name for cue in cues if isinstance(cue, Scores) for name in cue.ids)
        objects = [SceneObject(name, {}) for name in dict.fromkeys(ids)]
    Scene("objects", 0.0, objects)  # checks them
    at = _number(fields["at"], "at") if "at" in fields else None
    target, action, group = (
        _name(fields.get(key, ""), key) for key in ("target", "action", "group")
    )
    return Trial(place, objects, cues, at, target, action, group)


def _object(given: Any) -> SceneObject:
    fields = _fields(given, _OBJECT_KEYS, "An object")
    labels = fields.get("labels", {})
    if isinstance(labels, list):
        labels = {_name(label, "A label"): 1.0 for label in labels}
    return SceneObject(
        _name(fields.get("id"), "id"),
        _scores(labels, "labels"),
        _vector(fields["position"], "position") if "position" in fields else None,
        _number(fields.get("size", 0.0), "size"),
    )


def _cue(given: Any, index: int) -> Event:
    fields = _fields(given, _CUE_KEYS, "A cue")
    source = _name(fields.get("source"), "source").strip().casefold()
    person = _name(fields.get("person", ""), "person")
    time = _number(fields.get("time", index * _LISTING_STEP), "time")
    try:
        if ("direction" in fields) + ("nbest" in fields) + ("scores" in fields) != 1:
            raise BadInput("A cue needs exactly one of direction, nbest and scores.")
        if "direction" in fields:
            origin = _vector(fields.get("origin", [0, 0, 0]), "origin")
            return Ray(source, time, _vector(fields["direction"], "direction"), origin, person)
        if "scores" in fields:
            scores = _scores(fields["scores"], "scores")
            return Scores(source, time, list(scores), list(scores.values()), person)
        nbest = [
            _fields(each, ("text", "score"), "Each of nbest")
            for each in _list(fields["nbest"], "nbest")
        ]
        return Speech(
            source,
            time,
            [_name(each.get("text"), "text") for each in nbest],
            [_number(each["score"], "score") for each in nbest if "score" in each],
            _number(fields.get("duration", 0.0), "duration"),
            person,
        )
    except BadInput as error:
        raise BadInput(f"cue {index + 1} ({source}): {error}") from None


def _fields(given: Any, known: tuple[str, ...], what: str) -> dict[str, Any]:
    """Other keys are the user's own, unless they look like slips."""
    if not isinstance(given, dict):
        raise BadInput(f"{what} must be a JSON object, in braces.")
    keys = _checked_keys(tuple(given), known)
    return {
        key: value for key, value in zip(keys, given.values(), strict=True) if value is not None
    }


@lru_cache(maxsize=256)
def _checked_keys(given: tuple[str, ...], known: tuple[str, ...]) -> list[str]:
    keys = [key.strip().casefold() for key in given]
    for key in set(keys).difference(known):
        if hint := did_you_mean(key, set(known).difference(keys), 0.8):
            raise BadInput(f"'{key}' is not a field.{hint}")
    return keys


def _list(given: Any, what: str) -> list[Any]:
    if not isinstance(given, list):
        raise BadInput(f"'{what}' must be a list, in square brackets.")
    return given


def _name(given: Any, what: str) -> str:
    if type(given) not in (str, int):
        raise BadInput(f"'{what}' must be given, as text in quotes.")
    return str(given)


def _number(given: Any, what: str) -> float:
    if type(given) not in (float, int) or not isfinite(given):
        raise BadInput(
            f"'{what}' holds {json.dumps(given)[:40]}. Write a finite number, without quotes."
        )
    return float(given)


def _vector(given: Any, what: str) -> Vector:
    if len(_list(given, what)) != 3:
        raise BadInput(f"'{what}' must be three numbers.")
    return _number(given[0], what), _number(given[1], what), _number(given[2], what)


def _scores(given: Any, what: str) -> dict[str, float]:
    if not isinstance(given, dict):
        raise BadInput(f"'{what}' must give a number for each name, as in {{\"cup\": 0.9}}.")
    return {name: _number(score, name) for name, score in given.items()}


def _table_trials(path: FilePath) -> Iterator[Trial]:
    table = Table(path, _is_score_header, "a column <source>.<hypothesis> for each score")
    rows = list(table.rows())
    target, group = table.column("target"), table.column("group")
    named = [
        (at, *name.partition(".")[::2]) for at, name in enumerate(table.header) if _is_score(name)
    ]
    # One spelling for each hypothesis, whatever the letter case: lower-case where any is.
    spellings = [name for _, _, name in named] + [
        cells[target] for _, cells in rows if target is not None
    ]
    spelling = {name.casefold(): name for name in sorted(spellings)}
    columns: dict[str, dict[str, int]] = {}
    for at, source, name in named:
        columns.setdefault(source.casefold(), {})[spelling[name.casefold()]] = at
    objects = [
        SceneObject(name, {}) for name in dict.fromkeys(n for own in columns.values() for n in own)
    ]

    for line, cells in rows:
        cues: list[Event] = [
            Scores(
                source,
                index * _LISTING_STEP,
                list(own),
                [table.number(cells, at, line) for at in own.values()],
            )
            for index, (source, own) in enumerate(columns.items())
            if any(cells[at] for at in own.values())
        ]
        meant = "" if target is None else spelling[cells[target].casefold()]
        yield Trial(
            f"{path}:{line}", objects, cues, 0.0, meant, "", "" if group is None else cells[group]
        )


def _is_score(name: str) -> bool:
    source, _, hypothesis = name.partition(".")
    return source.isidentifier() and bool(hypothesis) and hypothesis == hypothesis.strip()


def _is_score_header(cells: list[str]) -> bool:
    return sum(map(_is_score, cells)) >= 2
