"""Each source's health, on /diagnostics and in the log."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from fusion_nodes.inputs.health import Health
from fusion_nodes.ros.runtime import MESSAGES
from fusion_nodes.view.text import printable

_PERIOD = 1.0  # s of wall time, so that reports come even while /clock does not
_SILENCE = 3.0  # s without a message before a source counts as silent
_LOG_PAUSE = 5.0  # s between warnings about one source
_ADVICE = (
    "Fusing whatever arrives. "
    "Set <source>.topic to use other topics, or launch with sim:=true to try it out."
)


class Watched(NamedTuple):
    place: str  # a topic, or words for something else
    type: str
    health: Health
    occasional: bool = False  # like speech: that it has a publisher is enough


# More to report: for each name, a problem or nothing, and values.
type Extras = Callable[[float], Mapping[str, tuple[str, Mapping[str, str]]]]


class Diagnostics:
    def __init__(
        self,
        node: Node,
        shed: Counter[str],
        inputs: Mapping[str, Watched],
        complaints: Sequence[str],
        extras: Extras,
        advice: str = _ADVICE,
    ) -> None:
        """`advice` is for when a source has been silent from the start."""
        self._shed, self._advice = shed, advice
        self._node, self._extras, self._complaints = node, extras, complaints
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._name = node.get_fully_qualified_name().lstrip("/")
        self._inputs = {name: each for name, each in inputs.items() if each.place}
        self._places = {
            name: node.resolve_topic_name(each.place) if _has_one_topic(each) else each.place
            for name, each in self._inputs.items()
        }
        self._due = -inf
        self._greeting = monotonic() + _SILENCE
        self._warned: dict[str, tuple[float, float]] = {}  # when, and of the trouble at what time

    def step(self, now: float) -> None:
        wall = monotonic()
        if wall < self._due:
            return
        self._due = wall + _PERIOD
        for each in self._inputs.values():
            if count := self._shed.pop(each.place, 0):
                each.health.shed(count, now)
        statuses = [self._status(name, now) for name in self._inputs]
        statuses.append(self._make("parameters", " ".join(self._complaints), {}))
        statuses += [self._make(name, *report) for name, report in self._extras(now).items()]
        self._publisher.publish(DiagnosticArray(header=MESSAGES.header(now), status=statuses))
        if wall >= self._greeting:
            self._greeting = inf
            self._name_the_silent(now)
        for name in self._inputs:
            self._warn(name, wall)

    def _warn(self, name: str, wall: float) -> None:
        health, (warned, trouble) = self._inputs[name].health, self._warned.get(name, (-inf, -inf))
        if health.troubled != trouble and wall - warned >= _LOG_PAUSE:
            self._warned[name] = wall, health.troubled
            text = f"{self._places[name]} ({health.dropped} dropped): {health.problem}"
            self._node.get_logger().warning(printable(text))

    def _name_the_silent(self, now: float) -> None:
        silent = [self._places[name] for name in self._inputs if self._is_absent(name, now)]
        if not now:
            self._node.get_logger().warning("use_sim_time is set, but nothing publishes /clock.")
        if silent:
            self._node.get_logger().warning(f"Silent so far: {', '.join(silent)}. {self._advice}")

    def _is_absent(self, name: str, now: float) -> bool:
        source = self._inputs[name]
        if (
            source.occasional
            and _has_one_topic(source)
            and self._node.count_publishers(self._places[name])
        ):
            return False
        return not 0 <= now - source.health.heard <= _SILENCE

    def _status(self, name: str, now: float) -> DiagnosticStatus:
        health = self._inputs[name].health
        problem = health.recent_problem(now)
        if not problem and self._is_absent(name, now):
            problem = f"{self._places[name]} is silent.{self._type_mismatch(name)}"
        values = {
            "topic": self._places[name],
            "rate": f"{health.rate(now):.1f}",
            "age": f"{now - health.heard:.3f}" if health.received else "never",
            "skew": f"{health.skew:.3f}",
            "received": str(health.received),
            "drops": str(health.dropped),
            "last problem": health.problem,
        }
        return self._make(name, problem, values)

    def _type_mismatch(self, name: str) -> str:
        source = self._inputs[name]
        found = (
            self._node.get_publishers_info_by_topic(self._places[name])
            if source.type and _has_one_topic(source)
            else []
        )
        others = {each.topic_type.replace("/msg/", "/") for each in found} - {source.type}
        return f" It carries {min(others)}; set {name}.type to match." if others else ""

    def _make(self, name: str, problem: str, values: Mapping[str, str]) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=f"{self._name}: {name}",
            hardware_id=self._name,
            message=problem or "OK",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )


def _has_one_topic(source: Watched) -> bool:
    return not any(mark in source.place for mark in "< ")
