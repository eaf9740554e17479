"""What is wrong with a system's inputs, found by feeding them to the real intake."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from fusion_nodes.events import Event, Scene, Speech
from fusion_nodes.inputs import input_type, input_types
from fusion_nodes.inputs.humans import part_in
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.settings import Settings
from fusion_nodes.settings.sources import RaySource, SpeechSource

_SKEW = 0.5  # s that a stream's stamps may trail, or lead, its arrival


class Checkup:
    """Each finding is "source: what is wrong, and the fix"."""

    def __init__(
        self, settings: Settings, topics: Mapping[str, str], resolved: Mapping[str, str]
    ) -> None:
        """`topics` gives each one's type, and `resolved` each source's full topic."""
        self.findings: list[str] = []
        self._topics = {topic: kind.replace("/msg/", "/") for topic, kind in topics.items()}
        self._confidences: dict[str, bool] = {}
        self._scenes = self._placed = 0
        sources = dict(settings.source)
        for name, topic in resolved.items():
            if problem := self._topic_problem(name, topic, settings):
                self.findings.append(f"{name}: {problem}")
                sources[name] = replace(sources[name], topic="")
        self.settings = replace(settings, source=sources)  # without what cannot be subscribed to

    def on_event(self, event: Event) -> None:
        if isinstance(event, Speech) and any(event.scores):
            looks_so = all(0 <= each <= 1 for each in event.scores)
            self._confidences[event.source] = self._confidences.get(event.source, True) and looks_so
        elif isinstance(event, Scene) and event.objects:
            self._scenes += 1
            self._placed += any(each.position for each in event.objects)

    def conclude(self, intake: Intake) -> None:
        self.findings += self._from_messages(intake)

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
        fix = (
            f"Set {name}.topic to one of: {', '.join(others[:6])}"
            if others
            else "Start its publisher"
        )
        return f"nothing publishes {topic}. {fix}; or remove {name} from `sources`."

    def _from_messages(self, intake: Intake) -> Iterator[str]:
        for name, each in intake.inputs.items():
            health, source = each.health, each.settings
            for problem in health.problems.values():
                yield f"{name}: {problem}"
            if each.place and not health.received and not each.is_occasional:
                who = "Is anyone tracked?" if part_in(each.place) else "Check its publisher."
                yield f"{name}: no message came from {each.place}. {who}"
            late = health.skew - source.offset
            if source.kind != "speech" and source.stamp != "arrival" and abs(late) > _SKEW:
                yield (
                    f"{name}: its cues are {abs(late):.1f} s "
                    f"{'behind' if late > 0 else 'ahead of'} "
                    f"the clock. Synchronise the clocks, or set {name}.offset to {health.skew:.1f}."
                )
            if (
                isinstance(source, SpeechSource)
                and source.scale in ("log", "cost")
                and self._confidences.get(name)
            ):
                yield (
                    f"{name}: every score is from 0 to 1, unlike {source.scale} scores. "
                    f"Set {name}.scale to probability."
                )
        if self._scenes and not self._placed and self.settings.of_kind(RaySource):
            yield (
                "objects: none has a position, so rays say nothing. Set has_position, "
                "or camera_info and plane."
            )


def single_topics(settings: Settings) -> dict[str, str]:
    return {
        name: each.topic
        for name, each in settings.source.items()
        if each.topic and not part_in(each.topic)
    }
