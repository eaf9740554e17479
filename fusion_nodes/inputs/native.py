"""The messages of fusion_msgs."""

from collections import Counter
from functools import partial
from math import hypot, nan
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import (
    MAX_LIVE_OBJECTS,
    MAX_NAME,
    Quaternion,
    Ray,
    Scene,
    SceneObject,
    Scores,
    Speech,
    at_most,
)
from fusion_nodes.inputs.base import Input
from fusion_nodes.inputs.mending import mended
from fusion_nodes.inputs.transform import IDENTITY, Transform, xyz
from fusion_nodes.settings.sources import RaySource, SceneSource, ScoresSource, SpeechSource


class SceneInput(Input):
    name, group = "fusion_msgs/Scene", SceneSource

    def read(self, message: Any, now: float) -> Scene:
        at_most(MAX_LIVE_OBJECTS, message.objects, "objects")
        time = self.time(message.header, now)
        transform, frame = self.into_fusion_frame(message.header.frame_id, time)
        place = xyz if transform is IDENTITY else lambda point: transform.move(xyz(point))
        objects = [
            SceneObject(
                each.id,
                _labels(each),
                place(each.position) if each.has_position else None,
                each.size,
                _orientation(each, transform),
            )
            for each in message.objects
        ]
        try:
            return Scene(self.source, time, objects, frame)
        except BadInput as error:
            self.health.note(str(error), now)
        sound = (mended(each, partial(self.health.note, now=now)) for each in objects)
        return Scene(self.source, time, _with_distinct_ids(list(filter(None, sound))), frame)


def _with_distinct_ids(objects: list[SceneObject]) -> list[SceneObject]:
    """The engine follows things by place, so ours need not last from frame to frame."""
    given = Counter(each.id for each in objects)
    return [
        each
        if given[each.id] == 1 and 0 < len(each.id) <= MAX_NAME
        else each._replace(id=f"{each.id[:100] or 'object'}#{at}")
        for at, each in enumerate(objects, 1)
    ]


class SpeechInput(Input):
    name, group = "fusion_msgs/Speech", SpeechSource

    def read(self, message: Any, now: float) -> Speech:
        scores = message.scores.tolist()
        speech = self.speech(message.header, now, message.transcripts, scores, message.duration)
        speech.person = message.person
        if hasattr(message, "word_starts"):  # a bag of version 1 has none
            speech.word_starts = message.word_starts.tolist()
            speech.word_ends = message.word_ends.tolist()
        return speech


class RayInput(Input):
    name, group = "fusion_msgs/Ray", RaySource

    def read(self, message: Any, now: float) -> Ray:
        origin, direction = xyz(message.origin), xyz(message.direction)
        return self.ray(message.header, now, origin, direction, message.person)


class ScoresInput(Input):
    name, group = "fusion_msgs/Scores", ScoresSource

    def read(self, message: Any, now: float) -> Scores:
        time = self.time(message.header, now)
        return Scores(self.source, time, message.ids, message.scores.tolist(), message.person)


def _orientation(thing: Any, transform: Transform) -> Quaternion | None:
    """One that was left as it was, or that a bag of version 1 lacks, is not known."""
    turn = getattr(thing, "orientation", None)
    if turn is None or not (turn.x or turn.y or turn.z):
        return None
    length = hypot(turn.x, turn.y, turn.z, turn.w)
    return transform.orient((turn.x / length, turn.y / length, turn.z / length, turn.w / length))


def _labels(thing: Any) -> dict[str, float]:
    labels, scores = thing.labels, thing.scores.tolist()
    if not scores:
        return dict.fromkeys(labels, 1.0)
    if len(labels) != len(scores):
        return dict.fromkeys(labels or [""], nan)  # which the scene's check refuses
    return dict(zip(labels, scores, strict=True))
