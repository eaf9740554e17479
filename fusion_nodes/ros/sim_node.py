"""The simulator on ROS topics."""

from collections.abc import Callable
from typing import Any

from fusion_nodes.inputs import input_type
from fusion_nodes.intent.results import Decision
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, SteppedNode, message_type, ros
from fusion_nodes.settings.sources import USUAL_KINDS
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import Simulator, topic_of
from fusion_nodes.sim.table import head_angles

_JUMP = 5.0  # s; a clock that moves more than this starts the story again


class SimNode(SteppedNode):
    def __init__(self) -> None:
        super().__init__("sim")
        self._settings = LiveSettings(
            self, lambda given, _: SimSettings(**given.declare("", SimSettings))
        )
        self._simulator = Simulator(self._settings.current, self.now())
        kinds = {f"cues/{name}": kind for name, kind in USUAL_KINDS.items()}
        if self._settings.current.identity:
            kinds |= {"biometrics/face": "scores", "biometrics/voice": "scores"}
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

    def step(self, now: float) -> float:
        if abs(now - self._simulator.due) > _JUMP:
            self._simulator = Simulator(self._settings.current, now)
        self._simulator.settings = self._settings.current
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

    def _on_decision(self, message: Any) -> None:
        self._simulator.hear(message, self.now())


def main(running: Callable[[], bool]) -> None:
    with ros():
        spin(SimNode(), running)
