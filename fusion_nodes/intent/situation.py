"""What was around one turn: the things, the speaker's streams, and where everyone stood."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, ones
from fusion_nodes.events import Vector
from fusion_nodes.intent.candidates import candidates_of
from fusion_nodes.intent.history import EPSILON, History
from fusion_nodes.intent.profile import UNKNOWN, Profile
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.things import things_in
from fusion_nodes.intent.timeline import Turn
from fusion_nodes.intent.utterance import Utterance
from fusion_nodes.language.command import Side
from fusion_nodes.language.matcher import Matcher, Viewers
from fusion_nodes.settings.declare import point
from fusion_nodes.settings.model import Timing
from fusion_nodes.settings.sources import RaySource, SpeechSource

_WORLD_FRAMES = ("map", "odom", "earth", "utm", "world")  # REP 105; their origin is not the robot

type Locate = Callable[[str, str, float], Vector | None]  # "robot" or "speaker", a frame and a time


def nowhere(_who: str, _frame: str, _time: float) -> None:
    return None


class Situation:
    def __init__(
        self,
        settings: Settings,
        history: History,
        turn: Turn,
        people: Sequence[str],
        locate: Locate = nowhere,
        profile: Profile = UNKNOWN,
    ) -> None:
        """`people` are those whose cues count as the speaker's."""
        self.settings, self.history, self.turn, self.people = settings, history, turn, people
        self._locate, self.profile, self.models = locate, profile, profile.models(settings)
        self.sides = profile.side if settings.sides == "ask" else settings.sides
        self.things = things_in(history, settings, turn.start, turn.end)
        self.portable = candidates_of(self.things)
        # Timing is learnt around requests, and says nothing about other moments.
        self.timing = settings.fitted.timing if turn.segments else {}

    @cached_property
    def utterances(self) -> list[Utterance]:
        sources = self.settings.of_kind(SpeechSource)
        return [each for each in self.turn.utterances if sources[each.source].reliability]

    @cached_property
    def samples(self) -> dict[str, list[Any]]:
        """Each stream source that has any, with its samples around the turn."""
        return {
            name: samples
            for name in self.models
            if (samples := self.samples_of(name, self.timing.get(name)))
        }

    def samples_of(self, name: str, timing: Timing | None = None) -> list[Any]:
        """Those around the turn or, failing them, the last one that is not stale."""
        model, start = self.models[name], self.turn.start
        source, streams = model.source, self.history.streams(self.people, name)
        span = start - source.before, self.turn.end + source.after
        if timing:
            span = start + timing.span[0], start + timing.span[1]
        samples = [sample for stream in streams for sample in stream.between(*span)]
        if not (samples or timing):
            last = [stream.at(start) for stream in streams]
            recent = [each for each in last if 0 <= start - each.time <= source.max_age + EPSILON]
            samples = sorted(recent, key=lambda sample: sample.time)[-1:]
        return model.usable(samples, self.portable)

    @cached_property
    def viewpoint(self) -> Vector | None:
        told = self._locate("speaker", self.things.frame, self.turn.start)
        return told or self.place_of(self.people) or point(self.settings.viewpoint)

    def place_of(self, people: Sequence[str]) -> Vector | None:
        """The origin of their recent ray that is nearest in time."""
        start, frame, timeout = self.turn.start, self.things.frame, self.settings.people.timeout
        rays = [
            ray
            for name in self.settings.of_kind(RaySource)
            for stream in self.history.streams(people, name)
            for ray in (stream.at(start), stream.at(self.turn.end))
            if start - timeout <= ray.time <= self.turn.end + timeout
            and (not frame or ray.frame in (frame, ""))
        ]
        return min(rays, key=lambda ray: abs(ray.time - start)).origin if rays else None

    def matcher(self, source: str = "", sides: str = "") -> Matcher:
        """For the words of that speech source. `sides` overrides the setting."""
        settings, things = self.settings, self.things
        any_word = source and settings.of_kind(SpeechSource)[source].match == "any"
        names = things.loose_names if any_word else things.names
        return Matcher(names, things.layout, self._viewers._replace(sides=sides or self.sides))

    def prominence(self, count: int) -> Array:
        """How much likelier than usual each of the first things is, from where it is in view.

        Only someone who sees through the robot's eyes has a view whose middle is known.
        """
        viewers = self._viewers if self.turn.segments and self.utterances else Viewers()
        view = self.matcher().views[Side.ROBOT] if viewers.share_a_view else None
        if not (view and viewers.heading and count):
            return ones(count)
        prominence = view.prominence(np.arange(count))
        return prominence / prominence.mean()

    @cached_property
    def _viewers(self) -> Viewers:
        frame = self.things.frame
        robot = self._locate("robot", frame, self.turn.start) or point(self.settings.robot)
        if robot is None and frame.rpartition("/")[2] not in _WORLD_FRAMES:
            robot = 0.0, 0.0, 0.0
        return Viewers(self.viewpoint, robot, self.sides)
