"""Rays from geometry_msgs."""

from dataclasses import dataclass
from typing import Any

from fusion_nodes.events import Ray
from fusion_nodes.inputs.base import Input
from fusion_nodes.inputs.transform import AXES, Transform, xyz
from fusion_nodes.settings.declare import point, setting
from fusion_nodes.settings.sources import RaySource


@dataclass(frozen=True)
class PoseSource(RaySource):
    axis: str = setting("x", "The axis that the ray runs along.", choices=tuple(AXES))


@dataclass(frozen=True)
class VectorSource(RaySource):
    origin: str = setting(
        "0 0 0", "Where the ray starts, in the message's frame.", unit="m", check=point
    )


class PoseInput(Input):
    name, group = "geometry_msgs/PoseStamped", PoseSource

    def read(self, message: Any, now: float) -> Ray:
        pose = Transform.of(message.pose.position, message.pose.orientation)
        return self.ray(message.header, now, pose.origin, pose.turn(AXES[self.settings.axis]))


class VectorInput(Input):
    name, group = "geometry_msgs/Vector3Stamped", VectorSource

    def read(self, message: Any, now: float) -> Ray:
        origin = point(self.settings.origin) or (0.0, 0.0, 0.0)
        return self.ray(message.header, now, origin, xyz(message.vector))
