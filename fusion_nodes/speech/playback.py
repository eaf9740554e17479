"""A sound file, heard in real time."""

from collections.abc import Callable
from itertools import chain
from math import inf

from fusion_nodes.errors import BadInput
from fusion_nodes.speech.audio import PAUSE, RATE, SILENCE, file_blocks
from fusion_nodes.speech.listener import Listener
from fusion_nodes.speech.settings import SpeechSettings

_BLOCK = 512  # samples


class Playback:
    def __init__(self, settings: SpeechSettings, listener: Listener, is_ready: Callable[[], bool]):
        """It starts once `is_ready`, so that its first words are not lost."""
        self.place, self._listener, self._is_ready = f"file {settings.file}", listener, is_ready
        blocks = file_blocks(settings.file, settings.channel)
        decoded = chain([next(blocks, SILENCE)], blocks, [PAUSE])  # a bad file is refused at once
        self._blocks = (it[at : at + _BLOCK] for it in decoded for at in range(0, len(it), _BLOCK))
        self._next = SILENCE
        self._time: float | None = None  # at which that block will have been played

    def step(self, now: float) -> float:
        if self._time is None:
            if not self._is_ready():
                return inf
            self._time = now
        try:
            while self._time <= now:
                self._listener.hear(self._next, self._time)
                self._next = next(self._blocks)
                self._time += len(self._next) / RATE
        except StopIteration:
            self._next, self._time = SILENCE, inf
        except BadInput as error:
            self._time = inf
            self._listener.lose(str(error), now)
        return self._time

    def close(self) -> None:
        """It goes on from here when it is next stepped."""
        self._time = None
