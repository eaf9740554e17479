"""The messages of vision_msgs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import dist, isclose, isfinite
from typing import Any

from fusion_nodes.events import MAX_OBJECTS, Scene, SceneObject, Scores, Vector, at_most
from fusion_nodes.inputs.base import Hub, Input
from fusion_nodes.inputs.classes import class_names
from fusion_nodes.inputs.detections import DetectionsInput, ImageSource, TrackedSource
from fusion_nodes.inputs.handedness import Handedness
from fusion_nodes.inputs.tracker import Sighting
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.settings.declare import setting
from fusion_nodes.settings.sources import ScoresSource

_DEPTHAI_DEPTH, _FLAT = 0.01, 0.011  # m; depthai-ros gives its boxes in pixels that depth
_TOO_FAR = 5.0  # m; more than any flat thing's side, or than a box may be from its own pose


@dataclass(frozen=True)
class _Labelled:
    label_info: str = setting("", "The LabelInfo topic that names numbered classes.", live=False)
    classes: tuple[str, ...] = setting(
        (),
        "Names for numbered classes: coco, voc, none, or a list in order or as '41: cup'. "
        "A detector with neither this nor label_info is taken to use COCO's.",
        check=class_names,
    )


@dataclass(frozen=True)
class Detection3DSource(_Labelled, TrackedSource):
    y_axis: str = setting(
        "auto",
        "Which way y points in poses that come with boxes in pixels, as depthai-ros gives them.",
        choices=("auto", "down", "up"),
    )


@dataclass(frozen=True)
class Detection2DSource(_Labelled, ImageSource):
    pass


@dataclass(frozen=True)
class ClassificationSource(_Labelled, ScoresSource):
    pass


class _LabelledInput(Input):
    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        self._announced: dict[str, str] = {}

    def connect(self) -> None:
        super().connect()
        if topic := self.settings.label_info:
            self.hub.bus.subscribe(topic, "vision_msgs/LabelInfo", self._on_labels, latched=True)

    def labels(self, hypotheses: Iterable[Any], now: float) -> dict[str, float]:
        labels: dict[str, float] = {}
        for each in hypotheses:
            name = self._name(each.class_id, now) if each.class_id.isdigit() else each.class_id
            labels[name] = max(each.score, labels.get(name, each.score))
        return labels

    def _name(self, number: str, now: float) -> str:
        if number in self._announced:
            return self._announced[number]
        if number in self.hub.settings.hypotheses:
            return number
        if name := class_names(self.settings.classes).get(number) or self._guess(number, now):
            return name
        if self.settings.label_info or class_names(self.settings.classes):
            fix = f"Check {self.source}.label_info and {self.source}.classes."
            self.health.note(f"Class {number} has no name. {fix}", now)
        return number

    def _guess(self, number: str, now: float) -> str:
        """Unnamed, a person would be one more thing to fetch. Most detectors are COCO's."""
        own, listed = self.settings, self.hub.settings.synonyms
        named_by_user = any(each.partition(":")[0].strip().isdigit() for each in listed)
        if own.kind != "scene" or own.classes or own.label_info or named_by_user:
            return ""
        fix = f"Set {self.source}.classes to coco, voc or your model's names."
        self.health.note(f"Its classes are numbers, which are taken to be COCO's. {fix}", now)
        return class_names(("coco",)).get(number, "")

    def _on_labels(self, message: Any, _now: float) -> None:
        self._announced = {str(each.class_id): each.class_name for each in message.class_map}


class _VisionDetections(_LabelledInput, DetectionsInput):
    def thing(self, detection: Any, now: float) -> SceneObject:
        """Some drivers write the class's number where the track id belongs."""
        results, name = [each.hypothesis for each in detection.results], detection.id
        is_the_class = name.isdigit() and any(name == each.class_id for each in results)
        if is_the_class and name not in self.hub.settings.hypotheses:
            name = ""
        return SceneObject(name, self.labels(results, now))


class Detection3DInput(_VisionDetections):
    name, group = "vision_msgs/Detection3DArray", Detection3DSource

    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        self._handedness = Handedness()

    def read(self, message: Any, now: float) -> Scene:
        pairs = ((_pixels(it), next(_poses(it), None)) for it in self.detections(message))
        boxes = [(pixels, pose) for pixels, pose in pairs if pixels and pose]
        if self.settings.y_axis != "auto":
            self._handedness.is_mirrored = self.settings.y_axis == "up"
        elif boxes:  # first, so that a frame is corrected as a whole
            self._handedness.see(boxes)
        return super().read(message, now)

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        thing, frame = self.thing(detection, now), detection.header.frame_id or frame
        pose, box = next(_poses(detection), None), detection.bbox
        if pixels := _pixels(detection):
            pose = pose and self._handedness.corrected(pose)
            return Sighting(self.in_space(thing, pose, None, frame), pixels)
        # Detectors fill in the box or a result's pose, and leave the other at zero.
        centre = xyz(box.center.position)
        return Sighting(self.in_space(thing, centre if any(centre) else pose, box.size, frame))


def _poses(detection: Any) -> Iterator[Vector]:
    """Those that are filled in, the best result's first."""
    best_first = sorted(detection.results, key=lambda each: -each.hypothesis.score)
    positions = (xyz(each.pose.pose.position) for each in best_first)
    return (each for each in positions if any(each) and isfinite(sum(each)))


def _pixels(detection: Any) -> Vector | None:
    """The box's centre and size, if it is in the image and not in space."""
    centre, size = xyz(detection.bbox.center.position), detection.bbox.size
    if centre[2] or size.z > _FLAT or not (any(centre) and isfinite(sum(centre))):
        return None
    unposed = (0.0, 0.0, 0.0) if isclose(size.z, _DEPTHAI_DEPTH, rel_tol=1e-6) else centre
    side, pose = (size.x + size.y) / 2, next(_poses(detection), unposed)
    if side > _TOO_FAR or dist(centre, pose) > _TOO_FAR:
        return *centre[:2], side if isfinite(side) else 0.0
    return None


class Detection2DInput(_VisionDetections):
    name, group = "vision_msgs/Detection2DArray", Detection2DSource

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        box = detection.bbox
        pixels = box.center.position.x, box.center.position.y, (box.size_x + box.size_y) / 2
        return Sighting(self.in_image(self.thing(detection, now), pixels, frame, now), pixels)


class ClassificationInput(_LabelledInput):
    name, group = "vision_msgs/Classification", ClassificationSource

    def read(self, message: Any, now: float) -> Scores:
        at_most(MAX_OBJECTS, message.results, "results")
        scores = self.labels(message.results, now)
        return Scores(
            self.source, self.time(message.header, now), list(scores), list(scores.values())
        )
