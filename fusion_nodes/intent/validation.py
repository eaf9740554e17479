"""The checks that an event must pass, and the one thing that is looked for before them."""

from collections.abc import Callable, Sequence
from math import isfinite

import numpy as np

from fusion_nodes.cues.detector import check_scores
from fusion_nodes.cues.nbest import nbest_weights
from fusion_nodes.cues.scores import ScoresModel
from fusion_nodes.errors import BadInput
from fusion_nodes.events import (
    MAX_LIVE_OBJECTS,
    MAX_NAME,
    MAX_TRANSCRIPTS,
    Event,
    Ray,
    Scene,
    Scores,
    Speech,
    at_most,
)
from fusion_nodes.intent.history import History
from fusion_nodes.intent.settings import STOP, Settings
from fusion_nodes.intent.timeline import MAX_SPAN
from fusion_nodes.intent.utterance import PLAUSIBLE
from fusion_nodes.language.stop_words import Spans, stop_words_of
from fusion_nodes.settings.sources import ScoresSource, SpeechSource

MEMORY = MAX_SPAN + 10.0  # s of history

_MAX_TIME = 1e11  # s; more is surely milliseconds or nanoseconds
_MAX_LEAD = 2.0  # s that a stamp may be ahead of the clock


def says_stop(event: Event, settings: Settings, names_in: Callable[[Sequence[str]], Spans]) -> bool:
    """It works on an event that would fail every check."""
    if isinstance(event, Scores):
        model = settings.stream_models.get(event.source)
        if (
            STOP not in event.ids
            or STOP in settings.hypotheses
            or not isinstance(model, ScoresModel)
        ):
            return False
        return bool(model.tempered(event.scores)[event.ids.index(STOP)] > 0.5)
    if not isinstance(event, Speech) or event.source not in settings.of_kind(SpeechSource):
        return False
    stop_words = stop_words_of(settings.words)
    stops = [stop_words.said_in(text, names_in) for text in event.transcripts[:MAX_TRANSCRIPTS]]
    if not any(stops):
        return False
    weights = rough_weights(event, settings)[:MAX_TRANSCRIPTS]
    share = sum(weight for weight, stop in zip(weights, stops, strict=True) if stop)
    return share >= PLAUSIBLE * sum(weights) or stops[weights.index(max(weights))]


def weights_of(speech: Speech, settings: Settings) -> list[float]:
    """They sum to 1 at most."""
    source, count = settings.of_kind(SpeechSource)[speech.source], len(speech.transcripts)
    weights = nbest_weights(speech.scores, count, source.scale, source.temperature, speech.source)
    mass = max(sum(weights), 1.0)
    return [weight / mass for weight in weights]


def rough_weights(speech: Speech, settings: Settings) -> list[float]:
    """By rank, where the scores cannot be used."""
    try:
        if len(weights := weights_of(speech, settings)) == len(speech.transcripts):
            return weights
    except BadInput:
        pass
    return nbest_weights((), len(speech.transcripts), "rank")


def rough_span(event: Event, settings: Settings, now: float) -> tuple[float, float]:
    """When it happened or, if its stamp cannot be believed, the present."""
    end = event.end if isinstance(event, Speech) else event.time
    if isfinite(end) and now - MEMORY <= event.time <= end <= now + _MAX_LEAD:
        return min(event.time, now), min(end, now)
    return now, now


def check_content(event: Event, settings: Settings) -> None:
    source = settings.source.get(event.source)
    if source is None or source.kind != event.kind:
        raise BadInput(f"'{event.source}' is not a {event.kind} source. Add it to `sources`.")
    if isinstance(event, Speech):
        event.check()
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


def check_size(scene: Scene) -> None:
    """Deciding among more could keep a stop waiting."""
    at_most(MAX_LIVE_OBJECTS, scene.objects, "objects")


def check_frame(event: Scene | Ray, settings: Settings, history: History) -> None:
    frame = fusion_frame(settings, history, event.time)
    if frame and event.frame not in (frame, ""):
        raise BadInput(f"Its frame is '{event.frame}', not '{frame}'. Publish it in '{frame}'.")


def fusion_frame(settings: Settings, history: History, time: float) -> str:
    """The configured frame, or else that of a scene which still holds."""
    if settings.frame:
        return settings.frame
    for name, stream in history.scenes.items():
        scene = stream.events[-1]
        if scene.frame and time - scene.time <= settings.scene_ages[name]:
            return scene.frame
    return ""
