"""The simulator on ROS topics."""

from collections.abc import Callable
from math import inf
from typing import Any

from fusion_nodes.inputs import input_type
from fusion_nodes.intent.results import Decision
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, message_type, ros
from fusion_nodes.settings.sources import USUAL_KINDS
from fusion_nodes.sim.messages import objects_in
from fusion_nodes.sim.partner import Partner
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import Simulator, topic_of
from fusion_nodes.sim.table import head_angles

_JUMP = 5.0  # s; a clock that moves more than this starts the story again


class SimNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("sim")
        self.settings = LiveSettings(
            self, lambda given, _: SimSettings(**given.declare("", SimSettings))
        )
        self._kind = Partner if self.settings.current.robot else Simulator
        self._simulator = self._kind(self.settings.current, self.now())
        kinds = {f"cues/{name}": kind for name, kind in USUAL_KINDS.items()}
        if self.settings.current.identity:
            kinds |= {"biometrics/face": "scores", "biometrics/voice": "scores"}
        if self.settings.current.robot:
            kinds["sim/arrange"] = kinds.pop("cues/objects")
            self.create_subscription(
                message_type("fusion_msgs/Scene"), "sim/world", self._on_world, 1
            )
            outcome = message_type("fusion_msgs/Outcome")
            self.create_subscription(outcome, "intent/outcome", self._on_outcome, 10)
        self._cues = {
            topic: self.publisher(input_type(kind).name, topic) for topic, kind in kinds.items()
        }
        decision = message_type("fusion_msgs/Decision")
        self._truth = self.create_publisher(decision, "sim/truth", 10)
        self.create_subscription(decision, "intent/decision", self._on_decision, 10)
        self._head = self.create_publisher(message_type("sensor_msgs/JointState"), "sim/head", 10)
        self.create_subscription(
            message_type("fusion_msgs/Control"), "rps/control", self._on_control, 1
        )
        self.get_logger().info(
            "Publishing simulated cues. Decisions about them must not move a robot."
        )

    def work(self, now: float) -> float:
        if not self.is_active:
            return inf
        if abs(now - self._simulator.due) > _JUMP:
            self._simulator = self._kind(self.settings.current, now)
        self._simulator.settings = self.settings.current
        for item in self._simulator.advance(now):
            if isinstance(item, Decision):
                self._truth.publish(MESSAGES.decision(item))
            else:
                self._cues[topic_of(item)].publish(MESSAGES.event(item))
        return self._simulator.due

    def _on_control(self, message: Any) -> None:
        """The robot's head follows RPS, and reports its angles beside those that it should have."""
        goals = dict(zip(message.names, message.values, strict=False))
        if {"pan", "tilt"} <= goals.keys():
            angles, wanted = [goals["pan"], goals["tilt"]], head_angles(self._simulator.attention)
            names = ["pan", "tilt", "wanted_pan", "wanted_tilt"]
            self._head.publish(
                self._head.msg_type(header=message.header, name=names, position=[*angles, *wanted])
            )

    def _on_world(self, message: Any) -> None:
        is_heard = all(each.get_subscription_count() for each in self._cues.values())
        if isinstance(self._simulator, Partner) and is_heard and self.settings.current.person:
            self._simulator.see(objects_in(message), self.now())

    def _on_outcome(self, message: Any) -> None:
        if isinstance(self._simulator, Partner):
            self._simulator.watch(message, self.now())

    def _on_decision(self, message: Any) -> None:
        self._simulator.hear(message, self.now())


def main(running: Callable[[], bool]) -> None:
    with ros():
        spin(SimNode(), running)
