"""Decisions that no words ask for: pointing as an answer, and dwell."""

from dataclasses import replace

from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import Question, Request
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import RaySource

ANSWER_SPAN = 0.6  # s of pointing that are read as one answer


def pointing_answer(
    settings: Settings,
    history: History,
    person: str,
    people: list[str],
    question: Question,
    now: float,
) -> Belief | None:
    """The next stretch of pointing since the question, once it is complete."""
    answering = {
        name: replace(source, before=0.0, after=0.0, max_age=0.0)
        for name, source in settings.of_kind(RaySource).items()
        if source.answers
    }
    onsets = [
        rays[0].time
        for name in answering
        for stream in history.streams(people, name)
        if (rays := stream.between(question.checked, now))
    ]
    if (
        question.about_action
        or not onsets
        or now < min(onsets) + ANSWER_SPAN + settings.request.wait
    ):
        return None
    start = min(onsets)
    question.checked = start + ANSWER_SPAN / 2
    others = settings.source.keys() - settings.of_kind(RaySource).keys()
    narrowed = replace(
        settings, source={name: settings.source[name] for name in others} | answering
    )
    belief = Belief(
        narrowed, history, Request(person, start, start + ANSWER_SPAN), people, question
    )
    ids = belief.stage.ids
    pointed = {(cue.source, ids[int(cue.shape.argmax())]) for cue in belief.stream_cues}
    return belief if pointed - question.held else None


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
