"""When a turn is complete, so that it can be decided."""

from collections.abc import Mapping, Sequence
from math import inf

from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.timeline import MAX_SPAN, Segment, Turn
from fusion_nodes.intent.voices import Voice

_ONSET = 0.05  # s of a sound that a transcript must cover, to be the transcript of it


def ripe_at(
    turn: Turn, settings: Settings, activity: Mapping[str, Voice], heard: Sequence[Segment]
) -> float:
    """`activity` holds the voice-activity topics that have spoken, by speech source."""
    after, lag = settings.reach
    arrived = max(each.arrival for each in turn.segments)
    complete = max(turn.end + after, turn.start + lag, arrived)
    usual = complete + settings.request.wait
    voices = [activity.get(each.speech.source) if each.speech else None for each in turn.segments]
    if not all(voices):
        return usual
    # Identity samples of the last words come as late as any cue.
    soonest = usual if settings.authorise.people else complete
    ends = (_silence(turn, voice, heard, usual, arrived) for voice in set(voices) if voice)
    return max(soonest, min(max(ends), turn.end + MAX_SPAN))


def _silence(
    turn: Turn, voice: Voice, heard: Sequence[Segment], usual: float, arrived: float
) -> float:
    """When `gap` will have passed in silence, with no transcript still to come."""
    if not voice.spans or voice.spans[-1][1] < turn.start:
        return usual  # the topic missed these words, so its silence shows nothing
    start, end = voice.spans[-1]
    if end == inf:
        return inf
    if any(each.speech and each.end > start + _ONSET for each in heard):
        return max(end, turn.end) + max(each.gap for each in turn.segments)
    # Its transcript should take as long as the last one did. A cough never gets one.
    return end + max(arrived - turn.end, 0.0) + usual - arrived
