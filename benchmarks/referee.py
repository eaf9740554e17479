"""Judges the simulated arm's tasks from the topics alone, by where things truly are."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from math import dist
from pathlib import Path

from fusion_nodes.events import seconds
from fusion_nodes.ros.runtime import message_type
from fusion_nodes.sim.messages import decision_in, objects_in
from fusion_nodes.sim.table import GRIPPER, PALM, TABLE_TOP

CONFIG = Path(__file__).parent.parent / "config"
STILL = 0.02  # rad/s
IN_THE_GRIPPER, LIFTED, SPOT = 0.06, TABLE_TOP + 0.13, 0.2  # m


def start(name, namespace, *parameters, log=subprocess.DEVNULL):
    code = f"from fusion_nodes.ros.executables import {name}_node; {name}_node()"
    arguments = ["--ros-args", "-r", f"__ns:={namespace}"]
    for file in ("sim_head.yaml", "sim_robot.yaml"):
        arguments += ["--params-file", CONFIG / file]
    arguments += [word for each in parameters for word in ("-p", each)]
    headless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stderr=log, env=headless)


@dataclass
class Task:
    truths: list  # what was wanted, as it changed or was said again
    pointed_at: set = field(default_factory=set)
    unasked: set = field(default_factory=set)  # picked up, and not stopped since
    stopped_strays: int = 0
    is_right: bool = False


class Referee:
    def __init__(self, node):
        self.tasks, self.stops = [], []  # each stop's time, and when the arm last moved after it
        self.heads, self._task, self._world, self._held = [], None, {}, set()
        self._is_stopped = False
        for topic, kind, callback in (
            ("sim/truth", "fusion_msgs/Decision", self._on_truth),
            ("sim/arrange", "fusion_msgs/Scene", self._on_arrange),
            ("sim/world", "fusion_msgs/Scene", self._on_world),
            ("intent/decision", "fusion_msgs/Decision", self._on_decision),
            ("joint_states", "sensor_msgs/JointState", self._on_joints),
        ):
            node.create_subscription(message_type(kind), topic, callback, 100)

    def _on_truth(self, message):
        self._task = self._task or Task([])
        self._task.truths.append(decision_in(message))

    def _on_world(self, message):
        self._world = world = {each.id: each.position for each in objects_in(message)}
        grip = world.pop(GRIPPER)
        gripped = {name for name, at in world.items() if dist(at, grip) < IN_THE_GRIPPER}
        held = {name for name in gripped if world[name][2] > LIFTED or name in self._held}
        if task := self._task:
            task.unasked |= held - self._held - {each.target for each in task.truths}
            near = (name for name, at in world.items() if dist(at[:2], grip[:2]) < 0.03)
            task.pointed_at |= {
                name for name in near if 0.1 < grip[2] - world[name][2] < 0.31 and grip[2] < 1.095
            }
        self._held = held

    def _on_decision(self, message):
        if message.kind == message.STOP:
            self.stops.append([seconds(message.header.stamp)] * 2)
            if task := self._task:
                task.stopped_strays, task.unasked = task.stopped_strays + len(task.unasked), set()
        if message.kind in (message.STOP, message.COMMIT):
            self._is_stopped = message.kind == message.STOP

    def _on_joints(self, message):
        self.heads.append(message.position[-2])
        if self._is_stopped and max(map(abs, message.velocity[:4])) > STILL:
            self.stops[-1][1] = max(self.stops[-1][1], seconds(message.header.stamp))

    def _on_arrange(self, _message):
        if task := self._task:
            task.is_right, self._task = self._is_as_wanted(task, task.truths[-1]), None
            self.tasks.append(task)

    def _is_as_wanted(self, task, wanted):
        place = self._world[wanted.target]
        if wanted.action == "point_at":
            return wanted.target in task.pointed_at
        if wanted.action == "pick_up":
            return wanted.target in self._held
        if wanted.action == "bring":
            return dist(place[:2], PALM[:2]) < 0.09 and 0 < place[2] - PALM[2] < 0.1
        there = self._world.get(wanted.destination, wanted.destination_position)
        return (
            dist(place[:2], there[:2]) < (0.08 if wanted.destination else SPOT)
            and TABLE_TOP < place[2] < LIFTED
        )
