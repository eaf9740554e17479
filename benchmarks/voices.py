"""Synthesised speech, for the benchmarks and the tests. The voices are Piper's, from the hub."""

from functools import cache

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from fusion_nodes.speech.audio import RATE, Converter

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "en/en_US/john/medium/en_US-john-medium.onnx",
)
_STEADY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=1.1)


@cache
def _voice(name):
    paths = [hf_hub_download("rhasspy/piper-voices", name + suffix) for suffix in ("", ".json")]
    return PiperVoice.load(*paths)


@cache
def spoken(text, voice=0):
    """With no silence before or after, and the same every time."""
    chunks = list(_voice(VOICES[voice]).synthesize(text, _STEADY))
    sound = np.concatenate([each.audio_float_array for each in chunks])
    sound = Converter().samples(sound, chunks[0].sample_rate, 1) / 2
    loud = np.flatnonzero(np.abs(sound) > 0.01)
    return sound[loud[0] : loud[-1]]


def track(*parts, voice=0):
    """Texts, and pauses in seconds, over a faint hiss. With each text's start and end."""
    sounds = [
        spoken(it, voice) if isinstance(it, str) else np.zeros(round(it * RATE)) for it in parts
    ]
    ends = np.cumsum([0, *map(len, sounds)]) / RATE
    spans = [tuple(ends[at : at + 2]) for at, it in enumerate(parts) if isinstance(it, str)]
    sound = np.concatenate(sounds)
    return (sound + np.random.default_rng(0).normal(0, 0.002, len(sound))).astype("f4"), spans
