"""The messages of audio_common. Two packages go by that name: ros-drivers' and mgonzs13's."""

from typing import Any

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.speech.audio import Converter, Samples
from fusion_nodes.speech.settings import SpeechSettings

TYPES = tuple(f"audio_common_msgs/{it}" for it in ("AudioData", "AudioDataStamped", "AudioStamped"))

_LARGEST = 4_000_000  # samples or bytes in one message
_PORTAUDIO = {1: "float32", 2: "int32", 8: "int16", 16: "int8", 32: "uint8"}
_GSTREAMER = {
    "S16LE": "<i2",
    "S32LE": "<i4",
    "F32LE": "<f4",
    "S16BE": ">i2",
    "S8": "i1",
    "U8": "u1",
}


class AudioMessages:
    def __init__(self, settings: SpeechSettings) -> None:
        self._converter = Converter(settings.channel)
        self._coding, self._format = settings.coding, "S16LE"
        self._rate, self._channels = settings.rate, settings.channels

    def describe(self, info: Any) -> None:
        """From ros-drivers' AudioInfo."""
        self._coding, self._format = info.coding_format.casefold(), info.sample_format
        self._rate, self._channels = info.sample_rate, info.channels

    def samples(self, message: Any) -> Samples:
        audio = getattr(message, "audio", message)
        if info := getattr(audio, "info", None):
            if info.format not in _PORTAUDIO:
                raise BadInput(f"Its format is {info.format}. Use one of {list(_PORTAUDIO)}.")
            data = _limited(getattr(audio.audio_data, f"{_PORTAUDIO[info.format]}_data"))
            return self._converter.samples(np.asarray(data), info.rate, info.channels)
        data = bytes(_limited(audio.data))
        if self._coding == "mp3":
            return self._converter.mp3(data)
        kind = _GSTREAMER.get(self._format)
        if self._coding != "wave" or not kind or len(data) % np.dtype(kind).itemsize:
            raise BadInput(f"It is not whole samples of {', '.join(_GSTREAMER)}. Publish S16LE.")
        return self._converter.samples(np.frombuffer(data, kind), self._rate, self._channels)


def _limited(data: Any) -> Any:
    if len(data) > _LARGEST:
        raise BadInput(f"One message is over the limit of {_LARGEST} samples. Send smaller ones.")
    return data
