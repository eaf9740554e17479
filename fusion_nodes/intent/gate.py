"""The checks that an event must pass, given the settings and the time."""

import numpy as np

from fusion_nodes.cues.detector import check_scores
from fusion_nodes.cues.grammar import Reading, read
from fusion_nodes.cues.lexicon import lexicon_of
from fusion_nodes.cues.vocabulary import vocabulary_of
from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME, Event, Ray, Scene, Scores, Speech, at_most
from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import MAX_SPAN, Part
from fusion_nodes.intent.streams import tempered
from fusion_nodes.intent.utterance import weights_of
from fusion_nodes.settings.intent import STOP, Settings
from fusion_nodes.settings.sources import SceneSource, ScoresSource, SpeechSource

MEMORY = MAX_SPAN + 10.0  # s of history
_MAX_TIME = 1e11  # s; more is surely milliseconds or nanoseconds
_MAX_LEAD = 2.0  # s that a stamp may be ahead of the clock
_STOP_SHARE = 0.2  # of an n-best list; a needless stop costs less than a missed one


def check_content(event: Event, settings: Settings) -> None:
    source = settings.source.get(event.source)
    if source is None or source.kind != event.kind:
        raise BadInput(f"'{event.source}' is not a {event.kind} source. Add it to `sources`.")
    if not abs(event.time) < _MAX_TIME:
        raise BadInput("The time must be in seconds, and finite.")
    at_most(MAX_NAME, event.person, "characters in a person's name")
    if isinstance(event, Scores) and isinstance(source, ScoresSource) and event.ids:
        check_scores(np.asarray(event.scores, float), source.scale, event.source)


def is_empty(event: Event) -> bool:
    """Recognisers and classifiers say "nothing" with an empty list. That is no fault."""
    if isinstance(event, Speech):
        return not any(text.strip() for text in event.transcripts)
    return isinstance(event, Scores) and not event.ids


def part_of(speech: Speech, settings: Settings, arrival: float) -> Part:
    source = settings.of_kind(SpeechSource)[speech.source]
    weights = weights_of(speech, source)
    return Part(speech.person, speech.time, speech.end, arrival, source.gap, speech, weights)


def check_time(event: Event, settings: Settings, now: float) -> None:
    source = settings.source[event.source]
    age, oldest = now - event.time, MEMORY
    if isinstance(event, Speech) and isinstance(source, SpeechSource):
        if event.duration > MEMORY:
            raise BadInput(f"It lasts {event.duration:g} s, over the limit of {MEMORY:g} s.")
        if age > 0:
            age, oldest = max(now - event.end, 0.0), source.max_age
    if not -_MAX_LEAD <= age <= oldest:
        raise BadInput(
            f"It is stamped {abs(age):.1f} s in the {'past' if age > 0 else 'future'}. If the "
            f"clocks differ, set {event.source}.offset, or {event.source}.stamp to 'arrival'."
        )


def check_frame(event: Scene | Ray, settings: Settings, history: History) -> None:
    frame = fusion_frame(settings, history, event.time)
    if frame and event.frame not in (frame, ""):
        raise BadInput(f"Its frame is '{event.frame}', not '{frame}'. Publish it in '{frame}'.")


def fusion_frame(settings: Settings, history: History, time: float) -> str:
    """The configured frame, or else that of a scene which still holds."""
    if settings.frame:
        return settings.frame
    for name, stream in history.scenes.items():
        source, scene = settings.source[name], stream.events[-1]
        if isinstance(source, SceneSource) and scene.frame and time - scene.time <= source.max_age:
            return scene.frame
    return ""


def says_stop(event: Event, settings: Settings) -> bool:
    source = settings.source[event.source]
    if isinstance(event, Scores) and isinstance(source, ScoresSource):
        if STOP not in event.ids or STOP in settings.hypotheses or not source.reliability:
            return False
        return bool(tempered(event.scores, source)[event.ids.index(STOP)] > 0.5)
    if not (isinstance(event, Speech) and isinstance(source, SpeechSource)):
        return False
    stops = list(map(lexicon_of(settings.words, settings.verbs).says_stop, event.transcripts))
    if not any(stops):
        return False
    try:
        weights = weights_of(event, source)
    except BadInput:
        return stops[0]
    share = sum(weight for weight, stop in zip(weights, stops, strict=True) if stop) / sum(weights)
    return share >= _STOP_SHARE or stops[weights.index(max(weights))]


def gist(part: Part, settings: Settings) -> Reading:
    """The likeliest transcript, read with no scene."""
    assert part.speech
    text = part.speech.transcripts[part.weights.index(max(part.weights))]
    return read(text, lexicon_of(settings.words, settings.verbs), vocabulary_of([]))
