"""What detectors share: tracking, and placing boxes in the image on a table."""

from dataclasses import dataclass
from functools import partial
from math import hypot, isfinite
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Scene, SceneObject, Vector, at_most
from fusion_nodes.inputs.base import Hub, Input
from fusion_nodes.inputs.mending import mended
from fusion_nodes.inputs.tracker import MAX_DETECTIONS, Sighting, Tracker
from fusion_nodes.inputs.transform import Transform, xyz
from fusion_nodes.settings.declare import setting
from fusion_nodes.settings.sources import SceneSource


def _plane(text: str) -> tuple[float, ...]:
    numbers = tuple(map(float, text.replace(",", " ").split()))
    if numbers and not (len(numbers) == 4 and isfinite(sum(numbers)) and any(numbers[:3])):
        raise ValueError("a plane is a normal and a distance, as in '0 0 1 0.75' for z = 0.75")
    return numbers


@dataclass(frozen=True)
class TrackedSource(SceneSource):
    hold: float = setting(0.5, "How long an object outlasts a dropout.", (0, 10), unit="s")
    reach: float = setting(
        0.25, "How far an object with no id may move and keep ours.", (0.01, 5), unit="m"
    )


@dataclass(frozen=True)
class ImageSource(TrackedSource):
    camera_info: str = setting("", "The CameraInfo topic, to place boxes in the image.", live=False)
    plane: str = setting(
        "",
        "Where such boxes lie, in the fusion's frame: 'a b c d' for ax + by + cz = d.",
        unit="m",
        check=_plane,
    )


class DetectionsInput(Input):
    """A subclass reads one detection."""

    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        is_first = source == next(iter(hub.settings.of_kind(SceneSource)))
        self._tracker = Tracker("" if is_first else f"{source}_")
        self._camera: Any = None
        self._time = 0.0
        self._frame = ""
        self._transforms: dict[str, Transform] = {}

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        raise NotImplementedError

    def connect(self) -> None:
        super().connect()
        if topic := getattr(self.settings, "camera_info", ""):
            self.hub.bus.subscribe(topic, "sensor_msgs/CameraInfo", self._on_camera, latched=True)

    def clear(self) -> None:
        self._tracker.clear()

    def detections(self, message: Any) -> Any:
        at_most(MAX_DETECTIONS, message.detections, "detections")
        return message.detections

    def read(self, message: Any, now: float) -> Scene:
        detections, complain = self.detections(message), partial(self.health.note, now=now)
        self._time = self.time(message.header, now)
        self._frame, self._transforms = self.hub.frame(self._time), {}
        sightings, lost = [], []
        for each in detections:
            try:
                sighting = self.sight(each, message.header.frame_id, now)
            except BadInput as error:
                lost.append(error)
                continue
            if thing := mended(sighting.thing, complain):
                sightings.append(Sighting(thing, sighting.box))
        if lost and not sightings:
            raise lost[0]
        if lost:
            complain(f"A detection is left out. {lost[0]}")
        objects = self._tracker.update(
            sightings, self._time, self.settings.reach, self.settings.hold
        )
        return Scene(self.source, self._time, objects, self._frame)

    def in_space(
        self, thing: SceneObject, centre: Vector | None, size: Any, frame: str
    ) -> SceneObject:
        if centre is None:
            return thing
        position = self._transform(frame).move(centre)
        return SceneObject(thing.id, thing.labels, position, sum(xyz(size)) / 3 if size else 0.0)

    def in_image(self, thing: SceneObject, box: Vector, frame: str, now: float) -> SceneObject:
        """Placed where the line of sight through the box's centre meets the plane."""
        plane, camera = _plane(self.settings.plane), self._camera
        if plane and camera is None:
            self.health.note(
                f"No CameraInfo, so no positions. Check {self.source}.camera_info.",
                now,
            )
        if not plane or camera is None:
            return thing
        fx, _, cx, _, fy, cy = map(float, camera.k[:6])
        transform = self._transform(camera.header.frame_id or frame)
        sight = transform.turn(((box[0] - cx) / fx, (box[1] - cy) / fy, 1.0))
        slope = _dot(plane, sight)
        depth = (plane[3] - _dot(plane, transform.origin)) / slope if slope else -1.0
        if not depth > 0:  # at or above the horizon
            return thing
        x, y, z = (
            start + depth * step for start, step in zip(transform.origin, sight, strict=True)
        )
        return SceneObject(thing.id, thing.labels, (x, y, z), box[2] / fx * depth)

    def _transform(self, frame: str) -> Transform:
        if frame not in self._transforms:
            found = self.into_fusion_frame(frame, self._time, self._frame)
            self._transforms[frame], self._frame = found
        return self._transforms[frame]

    def _on_camera(self, message: Any, now: float) -> None:
        if message.k[0] > 0 and message.k[4] > 0 and isfinite(hypot(*message.k)):
            self._camera = message
        else:
            self.health.note("The CameraInfo has no focal length. Calibrate the camera.", now)


def _dot(plane: tuple[float, ...], vector: Vector) -> float:
    return plane[0] * vector[0] + plane[1] * vector[1] + plane[2] * vector[2]
