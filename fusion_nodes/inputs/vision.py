"""The messages of vision_msgs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fusion_nodes.events import MAX_OBJECTS, SceneObject, Scores, at_most
from fusion_nodes.inputs.base import Hub, Input
from fusion_nodes.inputs.detections import DetectionsInput, ImageSource, TrackedSource
from fusion_nodes.inputs.tracker import Sighting
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.settings.declare import setting
from fusion_nodes.settings.sources import ScoresSource


@dataclass(frozen=True)
class _Labelled:
    label_info: str = setting("", "The LabelInfo topic that names numbered classes.", live=False)


@dataclass(frozen=True)
class Detection3DSource(_Labelled, TrackedSource):
    pass


@dataclass(frozen=True)
class Detection2DSource(_Labelled, ImageSource):
    pass


@dataclass(frozen=True)
class ClassificationSource(_Labelled, ScoresSource):
    pass


class _LabelledInput(Input):
    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        self._names: dict[str, str] = {}

    def connect(self) -> None:
        super().connect()
        if topic := self.settings.label_info:
            self.hub.bus.subscribe(topic, "vision_msgs/LabelInfo", self._on_labels, latched=True)

    def labels(self, hypotheses: Iterable[Any], now: float) -> dict[str, float]:
        labels: dict[str, float] = {}
        for each in hypotheses:
            name = self._names.get(each.class_id, each.class_id)
            if name.isdigit() and name not in self.hub.settings.hypotheses:
                self.health.note(f"Class {name} has no name. Check {self.source}.label_info.", now)
            labels[name] = max(each.score, labels.get(name, each.score))
        return labels

    def _on_labels(self, message: Any, _now: float) -> None:
        self._names = {str(each.class_id): each.class_name for each in message.class_map}


class Detection3DInput(_LabelledInput, DetectionsInput):
    name, group = "vision_msgs/Detection3DArray", Detection3DSource

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        labels = self.labels((each.hypothesis for each in detection.results), now)
        best_first = sorted(detection.results, key=lambda each: -each.hypothesis.score)
        # Detectors fill in the box or a result's pose, and leave the other at zero.
        centres = [
            detection.bbox.center.position,
            *(each.pose.pose.position for each in best_first),
        ]
        centre = next((each for each in centres if any(xyz(each))), None)
        if centre is None:
            return Sighting(SceneObject(detection.id, labels))
        frame = detection.header.frame_id or frame
        return self.in_space(detection.id, labels, centre, detection.bbox.size, frame)


class Detection2DInput(_LabelledInput, DetectionsInput):
    name, group = "vision_msgs/Detection2DArray", Detection2DSource

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        labels, box = (
            self.labels((each.hypothesis for each in detection.results), now),
            detection.bbox,
        )
        pixels = box.center.position.x, box.center.position.y, (box.size_x + box.size_y) / 2
        return self.in_image(detection.id, labels, pixels, frame, now)


class ClassificationInput(_LabelledInput):
    name, group = "vision_msgs/Classification", ClassificationSource

    def read(self, message: Any, now: float) -> Scores:
        at_most(MAX_OBJECTS, message.results, "results")
        scores = self.labels(message.results, now)
        return Scores(
            self.source, self.time(message.header, now), list(scores), list(scores.values())
        )
