"""When the robot spoke, so that it does not obey its own question."""

from collections import deque
from math import inf

from fusion_nodes.events import Speech

_OVERLAP = 0.25  # of an utterance; less is a quick answer, or a span that was estimated long


class OwnVoice:
    def __init__(self) -> None:
        self._spans: deque[list[float]] = deque(maxlen=100)

    @property
    def speaking(self) -> bool:
        return bool(self._spans) and self._spans[-1][1] == inf

    def update(self, speaking: bool, now: float) -> None:
        if speaking and not self.speaking:
            self._spans.append([now, inf])
        elif self.speaking and not speaking:
            self._spans[-1][1] = now

    def covers(self, speech: Speech) -> bool:
        """Judged by when it was said, since the transcript comes after the robot has finished."""
        if speech.estimated and self.speaking:
            return True
        overlaps = [min(end, speech.end) - max(start, speech.time) for start, end in self._spans]
        touching = [overlap for overlap in overlaps if overlap >= 0]
        return bool(touching) and sum(touching) >= _OVERLAP * speech.duration
