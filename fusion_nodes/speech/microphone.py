"""A microphone, which may be absent at first, and may be unplugged and plugged in again."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.speech.audio import Converter
from fusion_nodes.speech.listener import Listener
from fusion_nodes.speech.settings import SpeechSettings

_BLOCK = 0.032  # s
_BACKLOG = 100  # blocks
_DEAD, _RETRY = 1.0, 2.0  # s without a block, and between tries to open it
_MUTE = 5.0  # s of exact zeros


class Microphone:
    def __init__(self, settings: SpeechSettings, listener: Listener, wake: Callable[[], None]):
        try:
            import sounddevice
        except OSError:
            raise BadInput(
                "A microphone needs PortAudio. Run: sudo apt install libportaudio2"
            ) from None
        self._library, self._settings = sounddevice, settings
        self._listener, self._wake = listener, wake
        self.place = f"microphone {settings.microphone or '(default)'}"
        self._blocks: deque[tuple[Any, float, bool]] = deque(maxlen=_BACKLOG)
        self._stream: Any = None
        self._converter = Converter(settings.channel)
        self._next_try = self._last_block = self._last_sound = -inf

    def step(self, now: float) -> float:
        wall = monotonic()
        if self._stream is None and wall >= self._next_try:
            self._open(now)
        while self._blocks:
            is_full = len(self._blocks) == _BACKLOG
            block, time, overflowed = self._blocks.popleft()
            if overflowed or is_full:
                self._listener.lose("Sound was lost, because the computer is too busy.", now)
            self._last_block, self._last_sound = time, time if block.any() else self._last_sound
            samples = self._converter.samples(block.ravel(), self._rate, block.shape[1])
            self._listener.hear(samples, now - (wall - time))
        if self._stream is not None and wall - self._last_block > _DEAD:
            self._listener.lose("It has stopped. Is it unplugged? Waiting for it to return.", now)
            self.close()
        elif self._stream is not None and wall - self._last_sound > _MUTE:
            self._listener.health.note("It gives only zeros. Is it muted?", now)
        return inf

    def close(self) -> None:
        stream, self._stream, self._next_try = self._stream, None, monotonic() + _RETRY
        self._blocks.clear()
        if stream is not None:
            stream.close(ignore_errors=True)

    def _open(self, now: float) -> None:
        library, name = self._library, self._settings.microphone or None
        self._next_try = monotonic() + _RETRY
        try:
            # PortAudio lists devices only as it starts, and there is no public way to restart it.
            library._terminate()
            library._initialize()
            device = library.query_devices(name, "input")
            self._rate = round(device["default_samplerate"])
            self._stream = library.InputStream(
                self._rate,
                round(_BLOCK * self._rate),
                name,
                max(self._settings.channel + 1, min(device["max_input_channels"], 2)),
                "float32",
                callback=self._on_block,
            )
            self._stream.start()
            self._last_block = self._last_sound = monotonic()
        except (library.PortAudioError, ValueError) as error:
            self.close()
            self._listener.health.note(f"It cannot be opened: {error}. {self._choices()}", now)

    def _choices(self) -> str:
        with suppress(self._library.PortAudioError):
            found = [it["name"] for it in self._library.query_devices() if it["max_input_channels"]]
            if found:
                return f"Set `microphone` to one of: {'; '.join(found)}."
        return "Plug one in, or set `file` or `audio`."

    def _on_block(self, block: Any, _frames: int, _times: Any, status: Any) -> None:
        self._blocks.append((block.copy(), monotonic(), status.input_overflow))
        self._wake()
