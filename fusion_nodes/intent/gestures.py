"""Decisions that no words ask for: pointing as an answer, and dwell."""

from dataclasses import replace

from fusion_nodes.intent.answers import plan_for
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.plan import DESTINATION, TARGET, Plan
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.timeline import Turn
from fusion_nodes.settings.sources import RaySource, SceneSource

_LONGEST_ANSWER = 2.0  # s of pointing that are read as one answer
_SHORTEST_WORDS = 1.5  # s that words spoken with a brief gesture are allowed
_RETRY = 0.5  # s by which the next try starts later


def pointing_since(situation: Situation, question: Question) -> tuple[Turn, float] | None:
    """The next pointing after the question, and when it may be read. `situation` is the present.

    It waits as long as a request does: the pointing may go with words that are still on their way.
    """
    settings, now = situation.settings, situation.turn.end
    sources = _answering(settings) if question.slot.role in (TARGET, DESTINATION) else {}
    span = question.checked, min(now, question.deadline)
    times = sorted(
        ray.time
        for name in sources
        for stream in situation.history.streams(situation.people, name)
        for ray in settings.stream_models[name].usable(stream.between(*span), situation.portable)
    )
    if not times:
        return None
    end = max(time for time in times if time <= times[0] + _LONGEST_ANSWER)
    after = max(source.after for source in sources.values())
    ready = max(end, times[0] + _SHORTEST_WORDS) + after + settings.request.wait
    return Turn(situation.turn.person, times[0], end), ready


def pointed_answer(situation: Situation, question: Question, now: float) -> Plan | None:
    """The plan, if pointing alone settles the slot. Looking around answers nothing."""
    settings, turn = situation.settings, situation.turn
    question.checked = turn.start + _RETRY
    exact = {name: replace(it, before=0.0, after=0.0) for name, it in _answering(settings).items()}
    settings = replace(settings, source={**settings.of_kind(SceneSource), **exact})
    situation = Situation(settings, situation.history, turn, situation.people)
    plan = plan_for(situation, Context(question), now)
    verdict = plan and plan[question.slot]
    if not (verdict and verdict.kind == Kind.COMMIT and verdict.belief):
        return None
    ids = verdict.belief.candidates.ids
    pointed = {(cue.source, ids[int(cue.shape.argmax())]) for cue in verdict.belief.stream_cues}
    return plan if pointed - question.held or not verdict.belief.candidates.in_scene else None


def dwells(situation: Situation) -> bool:
    """Whether a ray was there all through the turn."""
    rays, length = situation.settings.of_kind(RaySource), situation.settings.commit.dwell
    spans = ([each.time for each in own] for name, own in situation.samples.items() if name in rays)
    return any(max(times) - min(times) >= length for times in spans)


def _answering(settings: Settings) -> dict[str, RaySource]:
    rays = settings.of_kind(RaySource).items()
    return {name: each for name, each in rays if each.answers and each.reliability}
