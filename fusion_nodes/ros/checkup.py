"""A checkup of the running system."""

from collections.abc import Iterator, Mapping
from math import inf
from time import monotonic
from typing import Any

from rclpy.parameter import Parameter
from rclpy.qos import QoSCompatibility, qos_check_compatible

from fusion_nodes.inputs.checkup import Checkup, single_topics
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.settings import Settings
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.controller_checkup import ControllerCheckup
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.runtime import SteppedNode, checked_namespace, ros

_DISCOVERY, _ASKING_PERIOD = 3.0, 0.5  # s


class _Doctor(SteppedNode):
    announces = False

    def __init__(self, settings: Settings, rps: Mapping[str, Any], namespace: str) -> None:
        super().__init__("doctor", namespace=namespace)
        self._settings, self._begins = settings, monotonic() + _DISCOVERY
        self._next_question = 0.0
        self._bus = NodeBus(self, lambda: settings.tf.tolerance)
        self._running: tuple[Checkup, Intake] | None = None
        self._controllers = ControllerCheckup(self, rps)
        self.findings: list[str] = []

    def step(self, now: float) -> float:
        if monotonic() >= self._next_question:
            self._next_question = monotonic() + _ASKING_PERIOD
            self._controllers.ask()
        if self._running:
            self._running[1].advance(now)
            return self._running[1].due
        if self.count_publishers("/clock") and not self.get_parameter("use_sim_time").value:
            self.set_parameters([Parameter("use_sim_time", value=True)])
        if monotonic() >= self._begins:
            names = [topic for topic, _ in self.get_topic_names_and_types()]
            topics = {
                topic: each.topic_type
                for topic in names
                for each in self.get_publishers_info_by_topic(topic)
            }
            checkup = Checkup(self._settings, topics, self._resolved_topics())
            self._running = checkup, Intake(Engine(checkup.settings), self._bus, checkup.on_event)
        return inf

    def finish(self) -> None:
        if self._running:
            self._running[0].conclude(self._running[1])
            # QoS comes last, when discovery has had the longest.
            self.findings = [*self._running[0].findings, *self._qos_findings()]
        self.findings += self._controllers.findings()
        listening = self.get_subscriptions_info_by_topic("/robot_speaking")
        if any("vosk" in each.node_name for each in listening):
            self.findings.append(
                "speech: asr_vosk is deaf while /robot_speaking is true, so nobody can say stop "
                "over the robot's voice. Remap that topic for asr_vosk to one that is unused."
            )
        if not self.count_publishers(self.resolve_topic_name("intent/posterior")):
            self.findings.append(
                "intent: the node is not running here. Launch it, or give --namespace."
            )

    def _resolved_topics(self) -> dict[str, str]:
        topics = single_topics(self._settings)
        return {name: self.resolve_topic_name(topic) for name, topic in topics.items()}

    def _qos_findings(self) -> Iterator[str]:
        for name, topic in self._resolved_topics().items():
            ears = [
                each.qos_profile
                for each in self.get_subscriptions_info_by_topic(topic)
                if each.node_name == "intent"
            ]
            for publisher in self.get_publishers_info_by_topic(topic) if ears else ():
                verdicts = [qos_check_compatible(publisher.qos_profile, each) for each in ears]
                if all(verdict == QoSCompatibility.ERROR for verdict, _ in verdicts):
                    yield (
                        f"{name}: the intent node's QoS cannot hear {publisher.node_name}. "
                        f"Remove the qos_overrides for {topic}."
                    )


def check_system(
    settings: Settings, rps: Mapping[str, Any], namespace: str, duration: float
) -> list[str]:
    with ros([]):
        doctor, end = (
            _Doctor(settings, rps, checked_namespace(namespace)),
            monotonic() + _DISCOVERY + duration,
        )
        spin(doctor, lambda: monotonic() < end)
    return doctor.findings
