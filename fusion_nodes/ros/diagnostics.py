"""Each source's health, on /diagnostics and in the log."""

from collections.abc import Mapping, Sequence
from math import inf

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from fusion_nodes.inputs.base import Input
from fusion_nodes.ros.runtime import MESSAGES

_PERIOD = 1.0  # s
_SILENCE = 3.0  # s without a message before a source counts as silent
_LOG_PAUSE = 5.0  # s between warnings about one source


class Diagnostics:
    def __init__(self, node: Node, inputs: Mapping[str, Input], complaints: Sequence[str]) -> None:
        self._node, self._inputs, self._complaints = node, inputs, complaints
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._name = node.get_fully_qualified_name().lstrip("/")
        self._topics = {
            name: node.resolve_topic_name(each.settings().topic) for name, each in inputs.items()
        }
        self._reported = -inf
        self._reports = 0
        self._warned: dict[str, float] = {}

    def step(self, now: float) -> float:
        if not 0 <= now - self._reported < _PERIOD:
            self._reported = now
            self._reports += 1
            statuses = [self._status(name, now) for name in self._inputs] + [
                self._parameter_status()
            ]
            self._publisher.publish(DiagnosticArray(header=MESSAGES.header(now), status=statuses))
            if self._reports * _PERIOD == _SILENCE + _PERIOD:
                self._name_the_silent()
            for name, each in self._inputs.items():
                self._warn(name, each, now)
        return self._reported + _PERIOD

    def _warn(self, name: str, source: Input, now: float) -> None:
        health, warned = source.health, self._warned.get(name, -inf)
        if (health.troubled > warned and now - warned >= _LOG_PAUSE) or now < warned:
            self._warned[name] = now
            self._node.get_logger().warning(
                f"{self._topics[name]} ({health.dropped} dropped): {health.problem}"
            )

    def _name_the_silent(self) -> None:
        silent = [
            self._topics[name] for name, each in self._inputs.items() if self._is_absent(name, each)
        ]
        if silent:
            self._node.get_logger().warning(
                f"Silent so far: {', '.join(silent)}. Fusing whatever arrives. "
                "Set <source>.topic to use other topics, or launch with sim:=true to try it out."
            )

    def _is_absent(self, name: str, source: Input) -> bool:
        """Speech and pointing come only now and then, so a publisher is enough for them."""
        occasional = source.kind == "speech" or getattr(source.settings(), "answers", False)
        if occasional and self._node.count_publishers(self._topics[name]):
            return False
        return not 0 <= self._reported - source.health.heard <= _SILENCE

    def _status(self, name: str, now: float) -> DiagnosticStatus:
        source = self._inputs[name]
        health = source.health
        problem = health.recent_problem(now)
        if not problem and self._is_absent(name, source):
            problem = f"{self._topics[name]} is silent."
        values = {
            "topic": self._topics[name],
            "rate": f"{health.rate(now):.1f}",
            "age": f"{now - health.heard:.3f}" if health.received else "never",
            "skew": f"{health.skew:.3f}",
            "received": str(health.received),
            "drops": str(health.dropped),
            "last problem": health.problem,
        }
        return self._make(name, problem, values)

    def _parameter_status(self) -> DiagnosticStatus:
        return self._make("parameters", " ".join(self._complaints), {})

    def _make(self, name: str, problem: str, values: Mapping[str, str]) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=f"{self._name}: {name}",
            hardware_id=self._name,
            message=problem or "OK",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
