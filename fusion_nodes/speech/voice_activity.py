"""Silero's voice-activity model, on a stream."""

from pathlib import Path

import numpy as np
from faster_whisper.utils import get_assets_path
from faster_whisper.vad import SileroVADModel

from fusion_nodes.speech.audio import Samples

FRAME = 512  # samples that it judges at once

_CONTEXT = 64  # samples before each frame that it also reads


class VoiceActivity:
    def __init__(self) -> None:
        """faster-whisper ships the model, but its own call forgets the state between blocks."""
        path = max(Path(get_assets_path()).glob("silero_vad_v*.onnx"))
        self._session = SileroVADModel(str(path)).session
        self._state = np.zeros((2, 1, 1, 128), np.float32)
        self._before = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frames: Samples) -> list[float]:
        """The probability of speech in each row."""
        stream = np.concatenate([self._before, frames.ravel()])
        windows = np.lib.stride_tricks.sliding_window_view(stream, _CONTEXT + FRAME)[::FRAME]
        given = {"input": windows.copy(), "h": self._state[0], "c": self._state[1]}
        probabilities, *self._state = self._session.run(None, given)
        self._before = stream[-_CONTEXT:]
        return probabilities.ravel().tolist()
