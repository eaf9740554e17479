"""Cuts a stream of sound into utterances."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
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


class Segmenter:
    def __init__(self, settings: Callable[[], SpeechSettings]) -> None:
        self._settings, self._model = settings, VoiceActivity()
        self._left, self._now = SILENCE, 0.0
        self._frames: deque[Samples] = deque()
        self._voiced = self._length = self._quiet = self._unseen = 0  # counts of frames
        self._is_whole = True

    @property
    def is_speaking(self) -> bool:
        return self._voiced >= _ONSET and self._quiet < _PAUSE

    def add(self, samples: Samples, time: float) -> Iterator[Clip]:
        """`time` is that of the last sample."""
        stream = np.concatenate([self._left, samples])
        whole = len(stream) // FRAME * FRAME
        frames, self._left = stream[:whole].reshape(-1, FRAME), stream[whole:]
        for at, probability in enumerate(self._model(frames) if whole else ()):
            self._now = time - (len(stream) - (at + 1) * FRAME) / RATE
            yield from self._take(frames[at], probability)

    def cut(self, loses: bool = False) -> Iterator[Clip]:
        """Ends the utterance here. With `loses`, one that is cut in mid-word is marked as such."""
        was_speaking = self.is_speaking
        self._is_whole &= not (loses and was_speaking)
        if self._voiced >= _ONSET:
            yield self._clip(len(self._frames), is_final=True)
        for _ in range(len(self._frames) - (0 if was_speaking else min(self._quiet, _MARGIN))):
            self._frames.popleft()
        self._voiced = self._length = self._quiet = self._unseen = 0
        self._is_whole = not (loses and was_speaking)

    def _take(self, frame: Samples, probability: float) -> Iterator[Clip]:
        settings = self._settings()
        self._frames.append(frame)
        is_voice = probability > (_GOES_ON if self._length else _MAY_START)
        if not (is_voice or self._length):
            self._is_whole = True
            while len(self._frames) > _MARGIN:
                self._frames.popleft()
            return
        self._length += 1
        self._voiced += probability > settings.threshold
        self._quiet = 0 if is_voice else self._quiet + 1
        self._unseen += 1
        if self._quiet * _FRAME_TIME >= settings.silence:
            yield from self.cut()
        elif self._length * _FRAME_TIME >= settings.longest:
            yield from self.cut(loses=True)
        elif self._voiced >= _ONSET and (
            self._quiet == _PAUSE or (self._unseen >= _GLIMPSE_EVERY and not self._quiet)
        ):
            self._unseen = 0
            yield self._clip(_GLIMPSE, is_final=False)

    def _clip(self, most: int, is_final: bool) -> Clip:
        count = min(len(self._frames), most)
        frames = islice(self._frames, len(self._frames) - count, None)
        time, start, end = (
            self._now - back * _FRAME_TIME
            for back in (count, min(self._length, count), self._quiet)
        )
        is_whole = self._is_whole and self._length <= count
        return Clip(np.concatenate(list(frames)), time, start, end, is_final, is_whole)
