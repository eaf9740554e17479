"""Cuts a stream of sound into utterances."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fusion_nodes.speech.audio import RATE, SILENCE, Samples
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.voice_activity import FRAME, VoiceActivity

_FRAME_TIME = FRAME / RATE
_MAY_START, _GOES_ON = 0.5, 0.35  # probabilities of a voice, for a sound that may be one
# In frames:
_ONSET = 2  # over the threshold, for a sound to be a voice and not a clatter
_PAUSE = 4  # of quiet after which nobody is speaking, though the utterance may go on
_MARGIN = 10  # kept either side, since soft consonants are not taken for voice
_GLIMPSE, _GLIMPSE_EVERY = 80, 24  # how much of a running utterance is searched for a stop


class Clip(NamedTuple):
    samples: Samples
    time: float  # of the first sample
    start: float  # of the voice, within it
    end: float
    is_final: bool = True  # or else a glimpse of an utterance that may go on
    is_whole: bool = True  # it starts where the utterance does, and no part of it was lost

    @property
    def is_in_mid_word(self) -> bool:
        return self.time + len(self.samples) / RATE - self.end < _FRAME_TIME / 2


class _Run:
    """The sound since a voice began, with a little from before."""

    def __init__(self, room: int | None = None) -> None:
        self.frames: deque[Samples] = deque(maxlen=room)
        self.voiced = self.length = self.quiet = 0  # counts of frames

    @property
    def is_speaking(self) -> bool:
        return self.voiced >= _ONSET and self.quiet < _PAUSE

    def take(self, frame: Samples, probability: float, threshold: float) -> None:
        self.frames.append(frame)
        is_voice = probability > (_GOES_ON if self.length else _MAY_START)
        if is_voice or self.length:
            self.length += 1
            self.voiced += probability > threshold
            self.quiet = 0 if is_voice else self.quiet + 1
        else:
            self._keep(_MARGIN)

    def end(self) -> None:
        self._keep(0 if self.is_speaking else min(self.quiet, _MARGIN))
        self.voiced = self.length = self.quiet = 0

    def clip(self, now: float, is_final: bool, is_whole: bool) -> Clip:
        count = len(self.frames)
        time, start, end = (
            now - back * _FRAME_TIME for back in (count, min(self.length, count), self.quiet)
        )
        return Clip(np.concatenate(self.frames), time, start, end, is_final, is_whole)

    def _keep(self, count: int) -> None:
        while len(self.frames) > count:
            self.frames.popleft()


class Segmenter:
    def __init__(self, settings: Callable[[], SpeechSettings]) -> None:
        self._settings, self._model = settings, VoiceActivity()
        self._left, self._now = SILENCE, 0.0
        # Glimpses run on through a cut, which may fall in the middle of "stop".
        self._utterance, self._talk = _Run(), _Run(_GLIMPSE)
        self._unseen = 0  # frames since the last glimpse
        self._doubt = 0  # frames of quiet that must pass before an utterance counts as whole

    @property
    def is_speaking(self) -> bool:
        return self._utterance.is_speaking

    def add(self, samples: Samples, time: float) -> Iterator[Clip]:
        """`time` is that of the last sample."""
        stream = np.concatenate([self._left, samples])
        whole = len(stream) // FRAME * FRAME
        frames, self._left = stream[:whole].reshape(-1, FRAME), stream[whole:]
        for at, probability in enumerate(self._model(frames) if whole else ()):
            self._now = time - (len(stream) - (at + 1) * FRAME) / RATE
            yield from self._segment(frames[at], probability)
            yield from self._glimpse(frames[at], probability)

    def doubt(self) -> None:
        """The utterance that is under way, or starts at once, lacks some of its sound."""
        self._doubt = _PAUSE

    def cut(self) -> Iterator[Clip]:
        """Ends the utterance here. If that is in mid-word, neither part is whole."""
        was_speaking = self.is_speaking
        if self._utterance.voiced >= _ONSET:
            yield self._utterance.clip(self._now, True, not (self._doubt or was_speaking))
        self._utterance.end()
        self._doubt = _PAUSE * was_speaking

    def stall(self) -> Iterator[Clip]:
        """No more sound is coming for now."""
        self._talk.end()
        yield from self.cut()

    def _segment(self, frame: Samples, probability: float) -> Iterator[Clip]:
        settings, run = self._settings(), self._utterance
        run.take(frame, probability, settings.threshold)
        if not run.length:
            self._doubt = max(self._doubt - 1, 0)
        elif (
            run.quiet * _FRAME_TIME >= settings.silence
            or run.length * _FRAME_TIME >= settings.longest
        ):
            yield from self.cut()

    def _glimpse(self, frame: Samples, probability: float) -> Iterator[Clip]:
        settings, run = self._settings(), self._talk
        run.take(frame, probability, settings.threshold)
        self._unseen = self._unseen + 1 if run.length else 0
        if run.voiced >= _ONSET and (
            run.quiet == _PAUSE or (self._unseen >= _GLIMPSE_EVERY and not run.quiet)
        ):
            self._unseen = 0
            yield run.clip(self._now, is_final=False, is_whole=False)
        if run.quiet * _FRAME_TIME >= settings.silence:
            run.end()
