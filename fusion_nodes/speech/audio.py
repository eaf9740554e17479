"""Sound in any rate, channel count and coding, as the mono samples that the models take."""

import wave
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.files.text import FilePath

type Samples = NDArray[np.float32]

RATE = 16_000  # Hz
SILENCE: Samples = np.zeros(0, np.float32)
PAUSE: Samples = np.zeros(RATE // 2, np.float32)  # follows a file, which may end at its last word

_RATES, _MOST_CHANNELS = (4_000, 384_000), 64
_LONGEST_FRAME = 8_000  # bytes of MP3, with room to spare


class Converter:
    """One stream's. It keeps the resampler's state from one block to the next."""

    def __init__(self, channel: int = -1) -> None:
        """`channel` counts from 0. By default, all are mixed."""
        self._channel, self._rate, self._undecoded = channel, 0, 0
        self._resampler: Any = None
        self._decoder: Any = None

    def samples(self, interleaved: NDArray[Any], rate: int, channels: int) -> Samples:
        if not (_RATES[0] <= rate <= _RATES[1] and 0 < channels <= _MOST_CHANNELS):
            raise BadInput(f"{channels} channels at {rate} Hz cannot be audio. Check its format.")
        if len(interleaved) % channels or self._channel >= channels:
            raise BadInput(f"Its samples do not fit {channels} channels. Check `channel`.")
        frames = _scaled(interleaved).reshape(-1, channels)
        mono = frames.mean(axis=1) if self._channel < 0 else frames[:, self._channel].copy()
        if rate == RATE or not len(mono):
            return mono
        if rate != self._rate:
            self._rate, self._resampler = rate, av.AudioResampler("flt", "mono", RATE)
        frame = av.AudioFrame.from_ndarray(mono[None], "flt", "mono")
        frame.sample_rate = rate
        return _joined(each.to_ndarray()[0] for each in self._resampler.resample(frame))

    def mp3(self, data: bytes) -> Samples:
        self._decoder = self._decoder or av.CodecContext.create("mp3", "r")
        frames = []
        for packet in self._decoder.parse(data):
            with suppress(av.FFmpegError):  # a subscriber joins in the middle of a frame
                frames += self._decoder.decode(packet)
        self._undecoded = 0 if frames else self._undecoded + len(data)
        if self._undecoded > _LONGEST_FRAME:
            raise BadInput("It is not MP3. Set `coding` to match its publisher.")
        return _joined(map(self.decoded, frames))

    def decoded(self, frame: Any) -> Samples:
        # A planar frame has a row for each channel, and a packed one has a single row.
        return self.samples(
            frame.to_ndarray().T.ravel(), frame.sample_rate, len(frame.layout.channels)
        )


def file_blocks(path: FilePath, channel: int = -1) -> Iterator[Samples]:
    converter = Converter(channel)
    try:
        # Opened here, or FFmpeg would take an address for a stream to fetch.
        with open(path, "rb") as file, av.open(file, "r", options={"protocol_whitelist": ""}) as it:
            yield from map(converter.decoded, it.decode(audio=0))
    except (OSError, IndexError, av.FFmpegError) as error:
        reason = getattr(error, "strerror", None) or "it holds no sound"
        raise BadInput(
            f"{path} cannot be read as audio: {reason}. Give WAV, FLAC, Ogg or MP3."
        ) from None


def save_wave(samples: Samples, folder: FilePath, name: str) -> None:
    """A voice is personal, so only its owner may read the file."""
    path = Path(folder).expanduser() / name
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with atomically(path) as draft:
        draft.touch(0o600)
        with wave.open(str(draft), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())


def _scaled(samples: NDArray[Any]) -> Samples:
    """From -1 to 1."""
    if samples.dtype.kind == "f":
        return np.clip(np.nan_to_num(samples), -1, 1).astype(np.float32)
    half = 2.0 ** (8 * samples.itemsize - 1)
    return (samples / half - (samples.dtype.kind == "u")).astype(np.float32)


def _joined(blocks: Iterable[Samples]) -> Samples:
    return np.concatenate([SILENCE, *blocks])
