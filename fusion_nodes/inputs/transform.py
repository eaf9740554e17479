"""A rigid transform, on plain tuples because it is applied to one vector at a time."""

from math import hypot
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Quaternion, Vector

AXES: dict[str, Vector] = {
    "x": (1.0, 0.0, 0.0),
    "y": (0.0, 1.0, 0.0),
    "z": (0.0, 0.0, 1.0),
    "-x": (-1.0, 0.0, 0.0),
    "-y": (0.0, -1.0, 0.0),
    "-z": (0.0, 0.0, -1.0),
}


def xyz(vector: Any) -> Vector:
    return vector.x, vector.y, vector.z


class Transform(NamedTuple):
    origin: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    @classmethod
    def of(cls, position: Any, rotation: Any) -> "Transform":
        length = hypot(rotation.x, rotation.y, rotation.z, rotation.w)
        if not length > 1e-6:
            raise BadInput("The orientation is zero or NaN. Give a unit quaternion.")
        unit = rotation.x / length, rotation.y / length, rotation.z / length, rotation.w / length
        return cls(xyz(position), unit)

    def turn(self, vector: Vector) -> Vector:
        """v + w t + q x t, where t = 2 q x v."""
        qx, qy, qz, w = self.rotation
        x, y, z = vector
        tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
        return (
            x + w * tx + qy * tz - qz * ty,
            y + w * ty + qz * tx - qx * tz,
            z + w * tz + qx * ty - qy * tx,
        )

    def orient(self, inner: Quaternion) -> Quaternion:
        """The product of this rotation and the other."""
        (a, b, c, d), (x, y, z, w) = self.rotation, inner
        return (
            d * x + a * w + b * z - c * y,
            d * y - a * z + b * w + c * x,
            d * z + a * y - b * x + c * w,
            d * w - a * x - b * y - c * z,
        )

    def move(self, point: Vector) -> Vector:
        x, y, z = self.turn(point)
        return x + self.origin[0], y + self.origin[1], z + self.origin[2]


IDENTITY = Transform()
