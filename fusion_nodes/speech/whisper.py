"""The three things that are asked of Whisper: to listen, to guess, and to weigh a given text."""

import os
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from fusion_nodes.errors import BadInput
from fusion_nodes.speech.audio import RATE, Samples
from fusion_nodes.speech.download import model_folder

LONGEST = 30.0  # s that the model hears at once

_HOP, _TOKEN_TIME = 160, 0.02  # samples in a frame of features, and seconds in one of the encoder's
_MOST_PROMPT, _TOKENS_A_SECOND = 160, 7
_BEAM_WIDTH = 4.0  # nats
_MOST_THREADS = 4


class Sound(NamedTuple):
    encoded: Any
    duration: float


class Weighed(NamedTuple):
    log_probability: float
    word_starts: list[float]
    word_ends: list[float]


class Whisper:
    """Two threads may use it at once."""

    def __init__(self, name: str, language: str = "en", device: str = "cpu") -> None:
        folder, threads = model_folder(name), min(len(os.sched_getaffinity(0)), _MOST_THREADS)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), device, compute_type="int8", inter_threads=2, intra_threads=threads
            )
            vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
            self._tokens = Tokenizer(
                vocabulary, self._model.is_multilingual, "transcribe", language
            )
        except Exception as error:  # both libraries raise many kinds
            raise BadInput(f"The model {name} cannot be loaded: {str(error)[:200]}") from None
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self._unspoken = [-1, *self._tokens.non_speech_tokens]

    def listen(self, samples: Samples, window: float) -> Sound:
        """It was trained on 30 s, but a shorter `window` is much quicker and about as good."""
        frames = 2 * round(min(window, LONGEST) / _TOKEN_TIME)
        samples = samples[: frames * _HOP]
        features = self._features(np.pad(samples, (0, frames * _HOP - len(samples))))[
            None, :, :frames
        ]
        encoded = self._model.encode(_view(features), to_cpu=True)
        return Sound(np.array(encoded), len(samples) / RATE)

    def guess(self, sound: Sound, prompt: str = "", count: int = 1) -> tuple[list[str], float]:
        """The likeliest texts, and the probability that nobody spoke."""
        start = [*self._start(prompt), self._tokens.no_timestamps]
        most = round(_TOKENS_A_SECOND * sound.duration) + 6
        (result,) = self._model.generate(
            _view(sound.encoded),
            [start],
            beam_size=count,
            num_hypotheses=count,
            max_length=min(2 * (len(start) + most), 448),  # half of it may be the prompt's
            no_repeat_ngram_size=5,
            length_penalty=0,
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._unspoken,
        )
        # Only these scores count the end of the text, so only they expose one that stops short.
        texts = [
            self._tokens.decode(tokens[:most]).strip()
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
            if score > result.scores[0] - _BEAM_WIDTH
        ]
        return texts, result.no_speech_prob

    def weigh(self, sound: Sound, texts: Sequence[str], prompt: str = "") -> list[Weighed]:
        """How well each text fits the sound, and when each of its words was said."""
        words = [[self._tokens.encode(f" {word}") for word in each.split()] for each in texts]
        tokens = [[token for word in each for token in word] for each in words]
        results = self._model.align(
            _view(np.repeat(sound.encoded, len(texts), axis=0)),
            self._start(prompt),
            tokens,
            max(round(sound.duration * RATE / _HOP), 2),
        )
        return list(map(_weighed, results, words))

    def _start(self, prompt: str) -> list[int]:
        before = [self._tokens.sot_prev, *self._tokens.encode(f" {prompt}")] if prompt else []
        return [*before[:_MOST_PROMPT], *self._tokens.sot_sequence]


def _weighed(result: Any, words: list[list[int]]) -> Weighed:
    began: dict[int, float] = {}
    for token, frame in result.alignments:
        began.setdefault(token, frame * _TOKEN_TIME)
    bounds = [began.get(at, 0.0) for at in accumulate(map(len, words), initial=0)]
    probabilities = np.maximum(result.text_token_probs, 1e-9)
    return Weighed(float(np.log(probabilities).sum()), bounds[:-1], bounds[1:])


def _view(array: Any) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))
