"""One whole request at once, through the same engine as a live one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Event, Scene, Speech, Vector
from fusion_nodes.files.trial import Trial
from fusion_nodes.intent.context import Context
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.lessons import Lesson, studied
from fusion_nodes.intent.plan import TARGET
from fusion_nodes.intent.planner import Planner
from fusion_nodes.intent.profile import UNKNOWN, Profile
from fusion_nodes.intent.profiles import Pupil
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.timeline import Turn, turn_of


class Resolution(NamedTuple):
    posterior: Posterior  # of the first step's target
    decisions: list[Decision]  # none, one, or a COMMIT for each step

    @property
    def first(self) -> tuple[Posterior, Decision | None]:
        return self.posterior, next(iter(self.decisions), None)


def resolve(
    settings: Settings, events: Sequence[Event], at: float | None = None
) -> tuple[Posterior, Decision | None]:
    """The first step's posterior and decision.

    `at` is when a request was triggered. Without it, only speech that asks gets a decision.
    """
    return Recording(settings, events, at).resolution().first


def resolved(trial: Trial, settings: Settings) -> tuple[Posterior, Decision | None]:
    return Recording.of(trial, settings).resolution().first


class Recording:
    """All of the first speaker's words count, and the scene holds throughout."""

    def __init__(
        self,
        settings: Settings,
        events: Sequence[Event],
        at: float | None = None,
        viewpoint: Vector | None = None,
        robot: Vector | None = None,
        profile: Profile = UNKNOWN,
    ) -> None:
        self._engine = engine = Engine(settings, whole=True)
        if profile is not UNKNOWN:
            speakers = {"", *(each.person for each in events)}
            engine.profiles.of = dict.fromkeys(map(Pupil, speakers), profile)
        engine.locate = lambda who, _frame, _time: viewpoint if who == "speaker" else robot
        cues = [each for each in events if not isinstance(each, Scene)]
        spoken = [each for each in cues if isinstance(each, Speech)]
        last, self._shown_by = max(((cue.time, cue.person) for cue in cues), default=(0.0, ""))
        moments = [] if at is None else [at]
        self._now = max([each.end for each in spoken] + moments, default=last)
        start = min([each.time for each in spoken] + moments, default=last)
        for event in events:
            if isinstance(event, Scene):
                engine.add(event.at(start), self._now)
        for event in cues:
            engine.add(event, self._now)
        if at is not None:
            engine.trigger(at)

    @classmethod
    def of(cls, trial: Trial, settings: Settings, profile: Profile = UNKNOWN) -> "Recording":
        scenes = [Scene(name, 0.0, trial.objects) for name in list(settings.scene_ages)[:1]]
        try:
            if trial.fault:
                raise BadInput(trial.fault)
            return cls(
                settings, [*scenes, *trial.cues], trial.at, trial.viewpoint, trial.robot, profile
            )
        except BadInput as error:
            raise BadInput(f"{trial.place}: {error}") from None

    def resolution(self) -> Resolution:
        results = self._engine.conclude(self._now)
        decisions = [each for each in results if isinstance(each, Decision)]
        stops = [each for each in decisions if each.kind == Kind.STOP]
        if not stops and decisions:
            first = [each for each in decisions if each.person == decisions[0].person]
            decisions = [each for each in first if each.request_id == first[-1].request_id]
        decisions = stops[:1] or decisions
        before = results[: results.index(decisions[0])][-1:] if decisions else []
        for each in before:
            if (
                isinstance(each, Posterior)
                and (each.slot, each.step) == (TARGET, 0)
                and decisions[0].follows(each)
            ):
                return Resolution(each, decisions)
        return Resolution(self.planner().belief_about(TARGET).posterior(self._now), decisions)

    def taught(self, target: str, profile: Profile) -> Profile:
        """The profile, once it is known that this was meant."""
        belief = self.planner().belief_about(TARGET)
        meant = np.array([each == target for each in belief.candidates.ids], bool)
        return studied(Lesson(belief, meant), profile) if meant.any() else profile

    def planner(self) -> Planner:
        """For everything that the first speaker said, as one turn."""
        timeline = self._engine.timeline
        timeline.regroup()
        owners = [each.owner for each in timeline.segments if each.speech]
        own = [it for it in timeline.segments if not it.speech or it.owner == owners[0]]
        turn = turn_of(own) if own else Turn(self._shown_by, self._now, self._now)
        if len(timeline.pending) == 1:
            turn = timeline.pending[0]
        return Planner(self._engine.situation(turn), Context(), self._now)
