"""Decisions that no words ask for: pointing as an answer, and dwell."""

from dataclasses import replace

from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import Question, Request
from fusion_nodes.intent.stage import stage_of
from fusion_nodes.intent.streams import between, without_resting
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import RaySource, SceneSource

_LONGEST_ANSWER = 2.0  # s of pointing that are read as one answer
_SHORTEST_WORDS = 1.5  # s that words spoken with a brief gesture are allowed
_RETRY = 0.5  # s by which the next try starts later


def pointing_span(
    settings: Settings, history: History, people: list[str], question: Question, now: float
) -> tuple[float, float, float] | None:
    """The start and end of the next pointing since the question, and when it may be read.

    It waits as long as a request does: the pointing may go with words that are still on their way.
    """
    sources = {} if question.about_action else _answering(settings)
    stage, span = (
        stage_of(history, settings, now, now),
        (question.checked, min(now, question.deadline)),
    )
    times = sorted(
        ray.time
        for name, source in sources.items()
        for ray in without_resting(between(history.streams(people, name), *span), stage, source)
    )
    if not times:
        return None
    end = max(time for time in times if time <= times[0] + _LONGEST_ANSWER)
    after = max(source.after for source in sources.values())
    return times[0], end, max(end, times[0] + _SHORTEST_WORDS) + after + settings.request.wait


def pointed_answer(
    settings: Settings, history: History, request: Request, people: list[str], question: Question
) -> Belief | None:
    """The belief from pointing alone, since looking around answers nothing."""
    question.checked = request.start + _RETRY
    sources = {
        name: each for name, each in settings.source.items() if isinstance(each, SceneSource)
    }
    exact = {
        name: replace(each, before=0.0, after=0.0) for name, each in _answering(settings).items()
    }
    belief = Belief(replace(settings, source=sources | exact), history, request, people, question)
    ids = belief.stage.ids
    pointed = {(cue.source, ids[int(cue.shape.argmax())]) for cue in belief.stream_cues}
    return belief if pointed - question.held else None


def _answering(settings: Settings) -> dict[str, RaySource]:
    return {name: each for name, each in settings.of_kind(RaySource).items() if each.answers}


def dwell(
    settings: Settings, history: History, person: str, people: list[str], now: float
) -> Belief | None:
    """The belief over the dwell time, if a ray was there all through it."""
    length = settings.commit.dwell
    belief = Belief(settings, history, Request(person, now - length, now), people)
    for source, samples in belief.samples.values():
        times = sorted(sample.time for sample in samples)
        if isinstance(source, RaySource) and times[-1] - times[0] >= length:
            return belief
    return None
