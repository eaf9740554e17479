"""Trials in JSON Lines."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from math import isfinite
from typing import Any

from fusion_nodes.errors import BadInput, did_you_mean
from fusion_nodes.events import (
    Event,
    Quaternion,
    Ray,
    SceneObject,
    Scores,
    Speech,
    Vector,
    check_scene,
)
from fusion_nodes.files.text import FilePath, read_lines
from fusion_nodes.files.trial import LISTING_STEP, Trial

VERSION = 1

_TRIAL_KEYS = (
    "version",
    "group",
    "target",
    "action",
    "at",
    "objects",
    "cues",
    "destination",
    "viewpoint",
    "robot",
)
_OBJECT_KEYS = ("id", "labels", "position", "size", "orientation")
_CUE_KEYS = (
    "source",
    "person",
    "time",
    "duration",
    "nbest",
    "origin",
    "direction",
    "scores",
    "word_starts",
    "word_ends",
    "audio",
)


def json_trials(path: FilePath) -> Iterator[Trial]:
    """A line that cannot be used gives a trial that holds only its `fault`."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{path}:{number}"
            try:
                yield trial_of(json.loads(line), place)
            except (ValueError, OverflowError, RecursionError) as error:
                yield Trial(place, [], [], fault=_fault(error))


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return (
            f"this is not JSON ({error.msg}, column {error.colno}). "
            "Write one trial per line, or name a score table .csv."
        )
    is_deep = isinstance(error, RecursionError)
    return "it is nested too deeply to be a trial." if is_deep else str(error)


def trial_of(given: Any, place: str, allow_audio: bool = False) -> Trial:
    """With `allow_audio`, a cue that is yet to be transcribed is read as one with no words."""
    fields = _fields(given, _TRIAL_KEYS, "A trial")
    if "source" in fields and "cues" not in fields:
        fields = {"cues": [given]}
    if fields.get("version", VERSION) != VERSION:
        raise BadInput(f"This release reads version {VERSION}, not {fields['version']!r}. Upgrade.")
    cues = [
        _cue(cue, index, allow_audio) for index, cue in enumerate(_list(fields.get("cues"), "cues"))
    ]
    if "objects" in fields:
        objects = [_object(each) for each in _list(fields["objects"], "objects")]
    else:
        ids = (name for cue in cues if isinstance(cue, Scores) for name in cue.ids)
        objects = [SceneObject(name, {}) for name in dict.fromkeys(ids)]
    check_scene(objects)
    at = _number(fields["at"], "at") if "at" in fields else None
    target, action, group, destination = (
        _name(fields.get(key, ""), key) for key in ("target", "action", "group", "destination")
    )
    viewpoint, robot = (
        _vector(fields[key], key) if key in fields else None for key in ("viewpoint", "robot")
    )
    implied = "objects" not in fields
    return Trial(
        place, objects, cues, at, target, action, group, implied, destination, viewpoint, robot
    )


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
        _quaternion(fields["orientation"]) if "orientation" in fields else None,
    )


def _cue(given: Any, index: int, allow_audio: bool) -> Event:
    fields = _fields(given, _CUE_KEYS, "A cue")
    source = _name(fields.get("source"), "source").strip().casefold()
    person = _name(fields.get("person", ""), "person")
    time = _number(fields.get("time", index * LISTING_STEP), "time")
    try:
        if "audio" in fields and not isinstance(fields["audio"], str):
            raise BadInput("'audio' must be a path, as text in quotes.")
        if "audio" in fields and "nbest" not in fields:
            if not allow_audio:
                raise BadInput("It has audio but no nbest. Run 'fusion transcribe' first.")
            fields["nbest"] = []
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
            word_starts=_numbers(fields.get("word_starts", []), "word_starts"),
            word_ends=_numbers(fields.get("word_ends", []), "word_ends"),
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


def _quaternion(given: Any) -> Quaternion:
    if len(_list(given, "orientation")) != 4:
        raise BadInput("'orientation' must be four numbers: x, y, z and w.")
    x, y, z, w = _numbers(given, "orientation")
    return x, y, z, w


def _numbers(given: Any, what: str) -> list[float]:
    return [_number(each, what) for each in _list(given, what)]


def _scores(given: Any, what: str) -> dict[str, float]:
    if not isinstance(given, dict):
        raise BadInput(f"'{what}' must give a number for each name, as in {{\"cup\": 0.9}}.")
    return {name: _number(score, name) for name, score in given.items()}


def trial_line(trial: Trial) -> str:
    objects = [
        _given(
            id=each.id,
            labels=dict(each.labels),
            position=each.position,
            size=each.size or None,
            orientation=each.orientation,
        )
        for each in trial.objects
    ]
    cues = [cue_fields(cue) for cue in trial.cues]
    fields = _given(
        version=VERSION,
        group=trial.group,
        target=trial.target,
        action=trial.action,
        at=trial.at,
        destination=trial.destination,
        viewpoint=trial.viewpoint,
        robot=trial.robot,
    )
    return json.dumps(fields | {"objects": objects, "cues": cues}) + "\n"


def cue_fields(cue: Event) -> dict[str, Any]:
    fields = _given(source=cue.source, person=cue.person, time=round(cue.time, 6))
    if isinstance(cue, Ray):
        return fields | {"origin": cue.origin, "direction": cue.direction}
    if isinstance(cue, Speech):
        nbest = [
            _given(text=text or " ", score=score)
            for text, score in zip_longest(cue.transcripts, cue.scores)
        ]
        times = _given(word_starts=[*cue.word_starts], word_ends=[*cue.word_ends])
        return fields | {"duration": cue.duration, "nbest": nbest} | times
    assert isinstance(cue, Scores)
    return fields | {"scores": dict(zip(cue.ids, cue.scores, strict=True))}


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", {}, [])}
