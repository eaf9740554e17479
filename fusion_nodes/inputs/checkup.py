"""What is wrong with a system's inputs, found by feeding them to the real intake."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fusion_nodes.inputs import input_type, input_types
from fusion_nodes.inputs.base import Input
from fusion_nodes.inputs.humans import part_in
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.inputs.plausibility import Plausibility
from fusion_nodes.intent.settings import Settings

_SKEW = 0.5  # s that a stream's stamps may trail, or lead, its arrival
_ROUGH_ARM = 0.3  # the most reliability that an arm from inverse kinematics deserves


class Checkup:
    """Each finding is "source: what is wrong, and the fix"."""

    def __init__(
        self,
        settings: Settings,
        topics: Mapping[str, str],
        resolved: Mapping[str, str],
        recorded: bool = False,
    ) -> None:
        """`topics` gives each one's type, and `resolved` each source's full topic."""
        self.findings: list[str] = []
        self._topics = {topic: kind.replace("/msg/", "/") for topic, kind in topics.items()}
        self._recorded, self._plausibility = recorded, Plausibility(settings)
        self.on_event = self._plausibility.see
        sources = dict(settings.source)
        for name, topic in resolved.items():
            if problem := self._topic_problem(name, topic, settings):
                self.findings.append(f"{name}: {problem}")
                sources[name] = replace(sources[name], topic="")
        self.settings = replace(settings, source=sources)  # without what cannot be subscribed to

    def conclude(self, intake: Intake) -> None:
        for name, each in intake.inputs.items():
            self.findings += (f"{name}: {problem}" for problem in self._problems(each))
        if intake.people_health:
            self.findings += (f"people: {each}" for each in intake.people_health.problems.values())
        self.findings += self._plausibility.findings()

    def _topic_problem(self, name: str, topic: str, settings: Settings) -> str:
        source = settings.source[name]
        wanted = input_type(source.type)
        if topic in self._topics:
            found = self._topics[topic]
            return (
                ""
                if found == wanted.name
                else f"{topic} carries {found}, not {wanted.name}. Set {name}.type."
            )
        readable = {each.name for each in input_types() if each.group.kind == source.kind}
        others = [
            f"{other} ({kind})" for other, kind in sorted(self._topics.items()) if kind in readable
        ]
        fault, fix = f"nothing publishes {topic}", "Start its publisher"
        if self._recorded:
            fault, fix = f"the bag has no {topic}", "Record it too"
        if others:
            fix = f"Set {name}.topic to one of: {', '.join(others[:6])}"
        return f"{fault}. {fix}; or remove {name} from `sources`. {wanted.if_absent}".strip()

    def _problems(self, each: Input) -> Iterator[str]:
        health, source, name = each.health, each.settings, each.source
        yield from health.problems.values()
        # A few seconds without speech prove nothing, unless its driver starts out deaf.
        is_expected = not each.is_occasional or each.if_absent or self._is_needed(each)
        if each.place and not health.received and is_expected:
            fix = (
                "Was it publishing while you recorded?"
                if self._recorded
                else "Check its publisher."
            )
            if part_in(each.place):
                fix = "Was /humans recorded?" if self._recorded else "Is anyone tracked?"
            yield f"no message came from {each.place}. {fix} {each.if_absent}".strip()
        late = health.skew - source.offset
        if source.kind != "speech" and source.stamp != "arrival" and abs(late) > _SKEW:
            clock, fix = "the clock", "Synchronise the clocks, or set"
            if self._recorded:
                clock, fix = "the recorder's clock", "To use this bag, set"
            yield (
                f"its cues are {abs(late):.1f} s {'behind' if late > 0 else 'ahead of'} {clock}. "
                f"{fix} {name}.offset to {health.skew:.1f}."
            )
        if self._is_a_rough_arm(source):
            yield (
                "these frames follow joint states, and hri_body_detect marks its arm kinematics as "
                f"incorrect. If they are from it, set {name}.reliability to {_ROUGH_ARM} or less."
            )

    def _is_needed(self, each: Input) -> bool:
        return self._recorded and each.group.kind == "speech" and not part_in(each.place)

    def _is_a_rough_arm(self, source: object) -> bool:
        return (
            getattr(source, "frame", "") in ("r_elbow_<body>", "l_elbow_<body>")
            and getattr(source, "reliability", 0.0) > _ROUGH_ARM
            and any(re.fullmatch("/humans/bodies/.+/joint_states", each) for each in self._topics)
        )


def single_topics(settings: Settings) -> dict[str, str]:
    return {
        name: each.topic
        for name, each in settings.source.items()
        if each.topic and not part_in(each.topic)
    }
