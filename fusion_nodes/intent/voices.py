"""When there was sound: the robot's own, one person's, or anyone's."""

from collections import deque
from math import inf

from fusion_nodes.events import Speech
from fusion_nodes.language.text import words_of

_OVERLAP = 0.25  # of an utterance; less is a quick answer, or a span that was estimated long


class Voice:
    """The spans in which a Bool topic was true."""

    def __init__(self) -> None:
        self.spans: deque[list[float]] = deque(maxlen=100)

    @property
    def speaking(self) -> bool:
        return bool(self.spans) and self.spans[-1][1] == inf

    def update(self, speaking: bool, now: float) -> None:
        if speaking and not self.speaking:
            self.spans.append([now, inf])
        elif self.speaking and not speaking:
            self.spans[-1][1] = now

    def overlaps(self, start: float, end: float) -> bool:
        shared = [min(last, end) - max(first, start) for first, last in self.spans]
        touching = [overlap for overlap in shared if overlap >= 0]
        return bool(touching) and sum(touching) >= _OVERLAP * (end - start)

    def covers(self, speech: Speech) -> bool:
        """Judged by when it was said, since the transcript comes after the sound has ended."""
        return (speech.estimated and self.speaking) or self.overlaps(speech.time, speech.end)


class OwnVoice(Voice):
    """The robot's, with the reasons that it has lately been given to say."""

    def __init__(self) -> None:
        super().__init__()
        self.reasons: deque[str] = deque(maxlen=8)

    def is_quoted_by(self, speech: Speech) -> bool:
        """Only whole sentences count. "No, red cup" is not "There is no red cup"."""
        said = _spaced(speech.transcripts[0])
        return any(
            said in _spaced(reason) and _spaced(sentence) in said
            for reason in self.reasons
            for sentence in reason.split(". ")
        )


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
