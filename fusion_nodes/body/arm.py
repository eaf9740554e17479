"""The arm's control: straight moves in cylindrical coordinates, with the gripper pointing down.

Each deed is a generator that yields once a tick, so dropping it is all that a stop takes.
"""

from collections.abc import Callable, Iterator
from math import acos, atan2, ceil, hypot

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.body.world import ARM, FINGERS, World
from fusion_nodes.events import Vector
from fusion_nodes.intent.results import Decision
from fusion_nodes.sim.table import PALM, TABLE_TOP

TICK = 0.02  # s
ACTIONS = ("bring", "pick_up", "point_at", "put", "release")

type Motion = Iterator[None]

_SHOULDER, _LINK, _HAND = (0.21, -0.2, 0.86), 0.62, 0.165  # m, as in robot.xml
_HIGH = 1.1  # m; a carried thing clears all the others, and the person's hand
_REST = (0.05, -1.05, _HIGH)  # out of the head's view of the table
_FAST, _CAREFUL = 1.3, 0.35  # m/s on average
_CLEARANCE = 0.02  # m between each finger and a thing
_USUAL_SIZE = 0.06  # m


class Failure(Exception):
    """Its text can be spoken."""


def _cylindrical(place: Vector | Array) -> Array:
    x, y, z = np.subtract(place, _SHOULDER)
    return np.array([atan2(y, x), hypot(x, y), z + _HAND])


def _angles(yaw: float, reach: float, height: float) -> list[float]:
    """With the elbow up. The links are equal, so they make an isosceles triangle."""
    bend, slope = acos(min(hypot(reach, height) / (2 * _LINK), 1.0)), atan2(height, reach)
    return [yaw, slope + bend, -2 * bend, bend - slope]


def _reachable(place: Vector | None, what: str) -> Vector:
    if place is None:
        raise Failure(f"I do not know where {what} is.")
    _, reach, height = _cylindrical((*place[:2], _HIGH))
    if not (
        reach > 0.25 and hypot(reach, height) < 2 * _LINK and TABLE_TOP - 0.1 < place[2] < _HIGH
    ):
        raise Failure(f"I cannot reach {what}.")
    return place


class Arm:
    def __init__(self, world: World) -> None:
        self._world = world
        self._origin: Vector = _REST  # where what it holds came from
        self._size = _USUAL_SIZE
        self.holding = ""
        world.pose(ARM, _angles(*_cylindrical(_REST)))

    def halt(self) -> None:
        """What it holds, it goes on holding."""
        world = self._world
        self.holding = self.holding if self.holding == world.in_the_fingers() else ""
        joints = ARM if self.holding else ARM + FINGERS
        world.drive(joints, world.angles(joints))

    def perform(self, step: Decision) -> Motion:
        """Raises Failure. Nothing moves unless the whole step is in reach."""
        if step.action not in ACTIONS:
            raise Failure("I cannot do that.")
        name = f"the {step.target_label or 'thing'}"
        is_held = self.holding and (step.target == self.holding or step.action == "release")
        if step.action == "point_at":
            yield from self._point(_reachable(step.position, name))
            return
        if step.action == "release" and not self.holding:
            raise Failure("I am holding nothing.")
        there = self._origin if step.action == "release" else PALM
        if step.action == "put" or step.destination or step.destination_position:
            there = _reachable(step.destination_position, "that place")
        if not is_held:
            place = _reachable(step.position, name)
            if self.holding:
                yield from self._set_down(self._origin)
            yield from self._pick(place, step.target_size or _USUAL_SIZE, name)
        if step.action != "pick_up":
            yield from self._set_down(there)
        yield from self._go_over(_REST)

    def _point(self, place: Vector) -> Motion:
        if not self.holding:
            self._world.drive(FINGERS, (0, 0))
        yield from self._go_over(place)
        yield from self._move((*place[:2], place[2] + (0.3 if self.holding else 0.15)), _FAST)
        yield from _wait(0.6)
        yield from self._go_over(_REST)

    def _pick(self, place: Vector, size: float, name: str) -> Motion:
        world, self._origin, self._size = self._world, place, size
        yield from self._open()
        yield from self._go_over(place)
        yield from self._move(place, _FAST / 2)
        world.drive(FINGERS, (0, 0))
        yield from _wait(0.3)
        self.holding = world.in_the_fingers()
        yield from self._go_over(place)
        if not self.holding:
            yield from self._go_over(_REST)
            raise Failure(f"I could not get hold of {name}.")

    def _set_down(self, place: Vector) -> Motion:
        """It feels its way down, since it is not told how tall anything is."""
        world = self._world
        yield from self._go_over(place)
        if world.in_the_fingers() != self.holding:
            self.holding = ""
            raise Failure("I have dropped it.")
        lowest = (*place[:2], TABLE_TOP + 0.015)
        yield from self._move(lowest, _CAREFUL, lambda: world.is_resting(self.holding))
        self.holding = ""
        yield from self._open()
        yield from self._go_over(place)

    def _open(self) -> Motion:
        self._world.drive(FINGERS, [self._size / 2 + _CLEARANCE] * 2)
        yield from _wait(0.25)

    def _go_over(self, place: Vector) -> Motion:
        x, y, _ = self._world.grip
        yield from self._move((x, y, _HIGH), _FAST / 1.5)
        yield from self._move((*place[:2], _HIGH), _FAST)

    def _move(self, place: Vector, speed: float, is_there: Callable[[], bool] = bool) -> Motion:
        start, end = _cylindrical(self._world.grip), _cylindrical(place)
        length = hypot(*(end - start) * (max(start[1], end[1]), 1, 1))
        ticks = ceil((length / speed + 0.15) / TICK) if length > 0.005 else 0
        for tick in range(1, ticks + 1):
            if is_there():
                self._world.drive(ARM, self._world.angles(ARM))
                return
            share = tick / ticks
            self._world.drive(ARM, _angles(*start + (end - start) * share**2 * (3 - 2 * share)))
            yield
        yield from _wait(0.06 if ticks else 0)


def _wait(seconds: float) -> Motion:
    for _ in range(round(seconds / TICK)):
        yield
