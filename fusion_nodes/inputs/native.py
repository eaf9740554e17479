"""The messages of fusion_msgs."""

from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_OBJECTS, Ray, Scene, SceneObject, Scores, Speech, at_most
from fusion_nodes.inputs.base import Input, xyz


class SceneInput(Input):
    name, kind = "fusion_msgs/Scene", "scene"

    def read(self, message: Any, now: float) -> Scene:
        at_most(MAX_OBJECTS, message.objects, "objects")
        objects = [
            SceneObject(
                each.id, _labels(each), xyz(each.position) if each.has_position else None, each.size
            )
            for each in message.objects
        ]
        return Scene(self.source, self.time(message.header, now), objects, message.header.frame_id)


class SpeechInput(Input):
    name, kind = "fusion_msgs/Speech", "speech"

    def read(self, message: Any, now: float) -> Speech:
        start = self.time(message.header, now)
        if not self.uses_stamp(message.header):
            start -= message.duration
        scores = message.scores.tolist()
        return Speech(
            self.source, start, message.transcripts, scores, message.duration, message.person
        )


class RayInput(Input):
    name, kind = "fusion_msgs/Ray", "ray"

    def read(self, message: Any, now: float) -> Ray:
        header = message.header
        return Ray(
            self.source,
            self.time(header, now),
            xyz(message.direction),
            xyz(message.origin),
            message.person,
            header.frame_id,
        )


class ScoresInput(Input):
    name, kind = "fusion_msgs/Scores", "scores"

    def read(self, message: Any, now: float) -> Scores:
        time = self.time(message.header, now)
        return Scores(self.source, time, message.ids, message.scores.tolist(), message.person)


def _labels(thing: Any) -> dict[str, float]:
    labels, scores = thing.labels, thing.scores.tolist()
    if not scores:
        return dict.fromkeys(labels, 1.0)
    if len(labels) != len(scores):
        raise BadInput(
            f"'{thing.id}' has {len(labels)} labels and {len(scores)} scores. Give one each."
        )
    return dict(zip(labels, scores, strict=True))
