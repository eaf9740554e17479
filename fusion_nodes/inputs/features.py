"""Messages as named numbers, for RPS. Topics and bags share it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import atan2, hypot
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Ray
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.settings.declare import type_named

MAX_VALUES = 4096


class FeatureType(NamedTuple):
    name: str
    read: Callable[[Any], Mapping[str, float] | list[float]]  # a list is taken in order
    offers: tuple[str, ...] = ()  # the names, where they are always the same

    def check(self, modality: str, features: Sequence[str]) -> None:
        by_order = self.name == "std_msgs/Float32"
        if (by_order and len(features) > 1) or (
            self.offers and not set(features) <= set(self.offers)
        ):
            has = "one value" if by_order else ", ".join(self.offers)
            raise BadInput(
                f"{modality}.type: the model wants {', '.join(features)}, "
                f"and {self.name} has {has}."
            )

    def values(self, message: Any, features: Sequence[str]) -> list[float]:
        found = self.read(message)
        if isinstance(found, list):
            return found
        for name in set(features) - found.keys():
            raise BadInput(f"It has no '{name}', which the model wants.")
        return [found[name] for name in features]


_RAY = ("x", "y", "z", "origin_x", "origin_y", "origin_z", "yaw", "pitch", "angle")
_IMU = (
    *(f"{part}_{axis}" for part in ("angular", "linear") for axis in "xyz"),
    "qx",
    "qy",
    "qz",
    "qw",
)


def ray_features(ray: Ray) -> dict[str, float]:
    """The unit direction, the origin, and the direction's angles. `angle` is the yaw again."""
    x, y, z = (each / hypot(*ray.direction) for each in ray.direction)
    return dict(
        zip(
            _RAY,
            (x, y, z, *ray.origin, atan2(y, x), atan2(z, hypot(x, y)), atan2(y, x)),
            strict=True,
        )
    )


def _features(message: Any) -> list[float]:
    if len(message.values) > MAX_VALUES:
        raise BadInput(
            f"{len(message.values)} values is over the limit of {MAX_VALUES}. Send fewer."
        )
    return message.values.tolist()


def _imu(message: Any) -> dict[str, float]:
    turn = message.orientation
    numbers = *xyz(message.angular_velocity), *xyz(message.linear_acceleration), *xyz(turn), turn.w
    return dict(zip(_IMU, numbers, strict=True))


def _joints(message: Any) -> dict[str, float]:
    """By joint, since publishers list them in any order. In lower case, as tables are read."""
    found: dict[str, float] = {}
    for suffix, values in (("", message.position), ("_velocity", message.velocity)):
        if len(values) not in (0, len(message.name)):
            raise BadInput(f"{len(message.name)} joints have {len(values)} values. Give one each.")
        found.update(
            zip((name.casefold() + suffix for name in message.name), values.tolist(), strict=False)
        )
    return found


FEATURE_TYPES = {
    each.name: each
    for each in (
        FeatureType("fusion_msgs/Features", _features),
        FeatureType(
            "fusion_msgs/Ray",
            lambda ray: ray_features(Ray("", 0, xyz(ray.direction), xyz(ray.origin))),
            _RAY,
        ),
        FeatureType("sensor_msgs/Imu", _imu, _IMU),
        FeatureType("sensor_msgs/JointState", _joints),
        FeatureType("std_msgs/Float32", lambda message: [message.data]),
    )
}


@cache
def feature_type(name: str) -> FeatureType:
    return FEATURE_TYPES[type_named(name, FEATURE_TYPES)]
