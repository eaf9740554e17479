"""The rays and the belief, drawn into a MuJoCo scene."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from fusion_nodes.body.world import World
from fusion_nodes.events import Vector

_RAYS = {"gaze": (0.1, 0.65, 0.9, 0.9), "pointing": (0.85, 0.2, 0.7, 0.9)}
_BELIEF = (0.45, 0.25, 0.95, 0.8)
_LONGEST, _TALLEST = 1.2, 0.3  # m


def draw(
    scene: Any, world: World, rays: Mapping[str, tuple[Vector, Vector]], belief: Mapping[str, float]
) -> None:
    """`rays` gives each one's origin and direction. A thing's column is as tall as its chance."""
    for source, (origin, direction) in rays.items():
        unit = np.divide(direction, np.linalg.norm(direction))
        hit = mujoco.mj_ray(world.model, world.data, origin + 0.2 * unit, unit, None, 1, -1, None)
        length = min(0.2 + hit, _LONGEST) if hit >= 0 else _LONGEST
        _rod(scene, np.array(origin), origin + length * unit, 0.004, _RAYS[source])
    for thing in world.truth():
        if thing.position and (chance := belief.get(thing.id, 0.0)) > 0.02:
            foot = np.add(thing.position, (0, 0, 0.09))
            _rod(scene, foot, np.add(foot, (0, 0, _TALLEST * chance)), 0.012, _BELIEF)


def _rod(scene: Any, start: Any, end: Any, radius: float, colour: tuple[float, ...]) -> None:
    shape, kind = scene.geoms[scene.ngeom], mujoco.mjtGeom.mjGEOM_CYLINDER
    mujoco.mjv_initGeom(
        shape, kind, np.zeros(3), np.zeros(3), np.eye(3).ravel(), np.array(colour, "f4")
    )
    mujoco.mjv_connector(shape, kind, radius, start, end)
    scene.ngeom += 1


def aim(camera: Any) -> None:
    camera.lookat, camera.distance, camera.azimuth, camera.elevation = (0.8, 0, 1.0), 2.0, -100, -22
