"""Rays read from TF: along one frame's axis, or from one frame through another."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Ray
from fusion_nodes.inputs.base import Hub, Input
from fusion_nodes.inputs.geometry import PoseSource
from fusion_nodes.inputs.humans import part_in
from fusion_nodes.inputs.transform import AXES
from fusion_nodes.settings.declare import setting


@dataclass(frozen=True)
class TfSource(PoseSource):
    topic: ClassVar[str] = ""  # type: ignore[misc]
    frame: str = setting("", "The frame that the ray starts at, as in gaze_<face>.", live=False)
    through: str = setting("", "A second frame to aim through, in place of `axis`.", live=False)


class TfInput(Input):
    name, group = "tf", TfSource

    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        self._stamps: dict[str, float] = {}

    @property
    def place(self) -> str:
        return f"TF frame {self.settings.frame}"

    def connect(self) -> None:
        if not self.settings.frame:
            raise BadInput(f"Set {self.source}.frame to the TF frame that the ray starts at.")
        self.hub.bus.frames()
        if part := part_in(self.settings.frame):
            self.hub.humans.watch(part, lambda _ids: self.clear())

    def clear(self) -> None:
        self._stamps.clear()

    def poll(self, now: float) -> None:
        part = part_in(self.settings.frame)
        for part_id in self.hub.humans.tracked[part] if part else [""]:
            self.hub.receive(self, partial(self._newest, part, part_id), now, 0.0)

    def _newest(self, part: str, part_id: str, now: float) -> Ray | None:
        """None if the frames have not moved on since the last look."""
        settings, target, frames = self.settings, self.hub.frame(now), self.hub.bus.frames()
        if not target:
            raise BadInput("There is no scene to take a frame from. Set `frame`.")
        start, through = (
            name.replace(f"<{part}>", part_id) for name in (settings.frame, settings.through)
        )
        pose, stamp = frames.lookup(target, start, None)
        direction = pose.turn(AXES[settings.axis])
        if through:
            stamp = min(filter(None, (stamp, frames.lookup(target, through, None)[1])), default=0.0)
            pose, far = (frames.lookup(target, name, stamp or None)[0] for name in (start, through))
            x, y, z = (end - begin for begin, end in zip(pose.origin, far.origin, strict=True))
            direction = x, y, z
        stamp = stamp or now  # static frames have no stamp
        if self._stamps.get(part_id) == stamp:
            return None
        self._stamps[part_id], self.health.skew = stamp, now - stamp
        time = (now if settings.stamp == "arrival" else stamp) + settings.offset
        person = self.hub.humans.owner(part, part_id) if part else settings.person
        return Ray(self.source, time, direction, pose.origin, person, target)
