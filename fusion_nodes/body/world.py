"""The physics, and what the robot's sensors make of it."""

from collections.abc import Iterable, Sequence
from math import cos, pi, sin
from pathlib import Path
from random import Random

import mujoco
import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.events import SceneObject, Vector
from fusion_nodes.sim.table import BACKGROUND, GRIPPER, ROBOT, TABLE_TOP, Tabletop, Thing, sighting

ARM = ("waist", "shoulder", "elbow", "wrist")
FINGERS = ("left_finger", "right_finger")
HEAD = ("head_pan", "head_tilt")
JOINTS = ARM + FINGERS + HEAD

_SHAPES = {
    "cup": (0.03, 0.045),
    "bottle": (0.028, 0.08),
    "ball": (0.03, 0.03),
    "bowl": (0.08, 0.025),
}
_COLOURS = {
    "red": ".85 .15 .15",
    "blue": ".15 .35 .85",
    "white": ".97 .97 .97",
    "green": ".15 .6 .25",
    "yellow": ".95 .8 .1",
}
_ARM_ONLY = np.array([0, 1, 0, 0, 0, 0], np.uint8)  # of MuJoCo's groups of shapes
_SIDES = 12  # of the bowl


def _body_of(thing: Thing) -> str:
    """Its shapes have a radius and half a height."""
    radius, half = _SHAPES[thing.noun]
    look = f'rgba="{_COLOURS[thing.colour]} 1" density="400" condim="6" friction="1 .01 .003"'
    if thing.noun == "bowl":
        shapes = f'<geom type="cylinder" pos="0 0 {0.005 - half}" size="{radius} .005" {look}/>'
        for angle in np.arange(_SIDES) * 2 * pi / _SIDES:
            place = f'pos="{radius * cos(angle)} {radius * sin(angle)} 0" euler="0 0 {angle}"'
            shapes += f'<geom type="box" {place} size=".003 .022 {half}" {look}/>'
    else:
        kind = "sphere" if thing.noun == "ball" else "cylinder"
        shapes = f'<geom type="{kind}" size="{radius} {half}" {look}/>'
    return f'<body name="{thing.id}"><freejoint name="{thing.id}"/>{shapes}</body>'


class World:
    def __init__(self, seed: int) -> None:
        self._noise = Random(seed)
        self.things = Tabletop(Random(seed)).things
        robot = Path(__file__).with_name("robot.xml").read_text("utf-8")
        bodies = "".join(map(_body_of, self.things))
        self.model = mujoco.MjModel.from_xml_string(
            robot.replace("</worldbody>", f"{bodies}</worldbody>")
        )
        self.data = mujoco.MjData(self.model)
        self._names = {self.model.body(each.id).id: each.id for each in self.things}
        self._fingers = {self.model.body(each).id for each in FINGERS}
        self._grip = self.model.site("grip").id
        self.arrange(SceneObject(each.id, {}, each.position) for each in self.things)

    def step(self, duration: float) -> None:
        mujoco.mj_step(self.model, self.data, round(duration / self.model.opt.timestep))

    def angles(self, joints: Sequence[str]) -> list[float]:
        return [float(self.data.joint(each).qpos[0]) for each in joints]

    def speeds(self, joints: Sequence[str]) -> list[float]:
        return [float(self.data.joint(each).qvel[0]) for each in joints]

    def drive(self, joints: Sequence[str], goals: Iterable[float]) -> None:
        for joint, goal in zip(joints, goals, strict=True):
            self.data.actuator(joint).ctrl = goal

    def pose(self, joints: Sequence[str], angles: Sequence[float]) -> None:
        """Puts them there at once."""
        for joint, angle in zip(joints, angles, strict=True):
            self.data.joint(joint).qpos = angle
        self.drive(joints, angles)
        mujoco.mj_forward(self.model, self.data)

    def arrange(self, objects: Iterable[SceneObject]) -> None:
        """The person stands things on the table."""
        places = {each.id: each.position for each in objects}
        for thing in self.things:
            if place := places.get(thing.id):
                joint = self.data.joint(thing.id)
                joint.qpos, joint.qvel = (
                    (*place[:2], TABLE_TOP + _SHAPES[thing.noun][1], 1, 0, 0, 0),
                    0,
                )
        mujoco.mj_forward(self.model, self.data)

    @property
    def grip(self) -> Array:
        """The point between the fingertips."""
        return self.data.site_xpos[self._grip].copy()

    def in_the_fingers(self) -> str:
        """The thing that both fingers touch, as a gripper with touch sensors would tell."""
        left, right = (self._touching(each) & self._names.keys() for each in self._fingers)
        return next((self._names[each] for each in left & right), "")

    def is_resting(self, name: str) -> bool:
        """Whether anything but the fingers touches it."""
        return bool(self._touching(self.model.body(name).id) - self._fingers)

    def truth(self) -> list[SceneObject]:
        found = [SceneObject(GRIPPER, {}, _vector(self.grip))]
        for each in self.things:
            w, x, y, z = self.data.body(each.id).xquat.tolist()
            labels, place = {each.noun: 1.0, each.colour: 1.0}, self._place(each)
            found.append(
                SceneObject(each.id, labels, place, 2 * _SHAPES[each.noun][0], (x, y, z, w))
            )
        return found

    def detect(self) -> list[SceneObject]:
        """A noisy detector in the head, which misses what the arm hides."""
        return BACKGROUND + [
            sighting(each, self._place(each), 2 * _SHAPES[each.noun][0], self._noise, 0.002)
            for each in self.things
            if not self._is_hidden(each)
        ]

    def _place(self, thing: Thing) -> Vector:
        return _vector(self.data.body(thing.id).xpos)

    def _is_hidden(self, thing: Thing) -> bool:
        """Whether the arm is before its middle and both its sides."""
        eye, radius = np.array(ROBOT), _SHAPES[thing.noun][0]
        sights = (np.add(self._place(thing), (0, side, 0)) - eye for side in (0, radius, -radius))
        hits = (
            mujoco.mj_ray(self.model, self.data, eye, it, _ARM_ONLY, 1, -1, None) for it in sights
        )
        return all(0 < each < 1 for each in hits)

    def _touching(self, body: int) -> set[int]:
        pairs = self.model.geom_bodyid[self.data.contact.geom]
        return set(pairs[(pairs == body).any(axis=1)].ravel().tolist()) - {body}


def _vector(array: Array) -> Vector:
    x, y, z = array.tolist()
    return x, y, z
