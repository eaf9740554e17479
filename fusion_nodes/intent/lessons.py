"""What one request teaches of its asker, once the robot has been told what they meant."""

from collections.abc import Generator, Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.cues.evidence import TRACE
from fusion_nodes.cues.habits import adapted, spread_of
from fusion_nodes.cues.rays import RayModel
from fusion_nodes.events import Outcome, SceneObject, Status
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.own_names import with_name, words_for
from fusion_nodes.intent.plan import TARGET, Plan, Slot
from fusion_nodes.intent.profile import MOST_VOTES, Profile
from fusion_nodes.intent.things import Choice, Things

_NUDGE = 1e-3  # spreads

type Study = Generator[None, None, Profile]


class Lesson(NamedTuple):
    belief: Belief  # about the request as it was first made, before any answer
    meant: Mask  # it was one of these candidates; none takes back what was taught before

    @classmethod
    def told(cls, belief: Belief | None, choice: Choice, is_meant: bool = True) -> "Lesson | None":
        """None if the thing was not among the candidates."""
        if not (belief and belief.candidates.in_scene):
            return None
        at, count = choice.index_among(belief.candidates.things), len(belief.candidates.ids)
        if at is None or at >= count or (count < 2 and not is_meant):
            return None
        return cls(belief, (np.arange(count) == at) == is_meant)


def answered(plan: Plan) -> Iterator[Lesson | None]:
    """From the slots that an answer or a correction settled. A first guess teaches nothing."""
    for verdict in plan.verdicts.values():
        if verdict.first and len(verdict.indices) == 1:
            yield Lesson.told(verdict.first, verdict.choices[0])


def taken_back(plan: Plan) -> Iterator[Lesson]:
    for belief, meant in filter(None, answered(plan)):
        yield Lesson(belief, np.zeros_like(meant))


def reported(plan: Plan, outcome: Outcome, here: Things) -> Iterator[Lesson | None]:
    """That a step was done is no proof that it was meant, so only `meant` and WRONG teach."""
    for deed in plan.deeds[outcome.step : outcome.step + 1]:
        verdict, at = plan[Slot(deed.step, TARGET)], here.index.get(outcome.meant)
        belief = verdict.first or verdict.belief
        if outcome.meant:
            thing = SceneObject(outcome.meant, {}) if at is None else here.objects[at]
            yield Lesson.told(belief, Choice(thing, here, outcome.meant))
        elif outcome.status == Status.WRONG and deed.target:
            yield Lesson.told(belief, deed.target, is_meant=False)


def study(lesson: Lesson, profile: Profile) -> Study:
    """Yields after each small piece of work, so that it can give way to a decision."""
    belief, meant = lesson
    if not meant.any():
        return profile
    if (named := belief.best_named).any() and not named[meant].any():
        return profile  # they have changed their mind, which says nothing of their habits
    if belief.description:
        is_meant = meant.sum() == 1  # or else one thing has been ruled out
        profile = _by_words(belief, int((meant == is_meant).argmax()), bool(is_meant), profile)
        yield
    profile = yield from _by_rays(belief, meant, profile)
    return replace(profile, lessons=profile.lessons + 1)


def studied(lesson: Lesson, profile: Profile) -> Profile:
    """All at once."""
    work = study(lesson, profile)
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def _by_words(belief: Belief, at: int, is_meant: bool, profile: Profile) -> Profile:
    situation, said, count = belief.situation, belief.description, len(belief.candidates.ids)
    assert said
    among = np.arange(len(situation.things.keys)) < count
    fits = [situation.matcher(sides=side).match(said, among).plain for side in ("speaker", "robot")]
    if words_for(said) and (said.is_own or fits[0] is None):
        return with_name(profile, said, situation.things, count, at, is_meant)
    speakers, robots = (fit is not None and fit[at] > fit.sum() / 2 for fit in fits)
    vote = int(speakers) - int(robots)
    sides = profile.sides + (vote if is_meant else -vote * (vote * profile.sides > 0))
    return replace(profile, sides=min(max(sides, -MOST_VOTES), MOST_VOTES))


def _by_rays(belief: Belief, meant: Mask, profile: Profile) -> Study:
    settings, ids = belief.situation.settings, belief.candidates.ids
    shared = {
        cue.source: model
        for cue in belief.stream_cues
        if isinstance(model := settings.stream_models[cue.source], RayModel)
    }
    if not shared or len(ids) < 2:
        return profile
    habits, still = profile.habits_under(settings), copy(belief)
    still.candidates = belief.candidates.as_they_were()

    def logs(name: str, changes: dict[str, float]) -> Array:
        cue = still.cue_by(adapted(shared[name], changes))
        return np.log(cue.likelihood + TRACE) if cue else np.zeros(len(ids))

    own = {name: logs(name, habits.changes[name]) for name in shared}
    slopes = np.zeros((len(habits.keys), len(ids)))
    for row, (name, habit) in enumerate(habits.keys):
        if name in shared:
            changes = dict(habits.changes[name])
            changes[habit] += _NUDGE * spread_of((name, habit))
            slopes[row] = (logs(name, changes) - own[name]) / _NUDGE
            yield
    others = [cue for cue in belief.speech_cues + belief.stream_cues if cue.source not in shared]
    logits = np.log(belief.existence * belief.candidates.prior)
    logits += sum(own.values()) + sum(np.log(cue.likelihood + TRACE) for cue in others)
    return replace(profile, habits=habits.taught(logits, slopes, meant))
