"""An utterance as a scored list, helped by the names in the scene but never made up from them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import product

import numpy as np

from fusion_nodes.arrays import Array, softmax
from fusion_nodes.events import Speech
from fusion_nodes.intent.hints import Hints
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.text import words_of
from fusion_nodes.speech.audio import RATE
from fusion_nodes.speech.segmenter import Clip
from fusion_nodes.speech.whisper import Whisper

_GUESSES = 3  # with the prompt, and as many without
_SWAPS, _ALIKE = 4, 0.4  # how many more put a name for some words, and how like it those must be
_WINDOW = 15.0  # s at the least
_SPARE = 4.0  # s of silence after the words; with less, it repeats itself
_SPOKEN, _NOISE = 0.2, 0.5  # Whisper's probability of no speech, for real words and for noise
_DOUBTED = 0.15  # the most that a part of an utterance scores, so that it is confirmed first


class Recogniser:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper

    def transcribe(self, clip: Clip, hints: Hints, sway: float) -> Speech | None:
        """None for a sound that holds no words.

        Guesses are made with and without a prompt of names, and each is then weighed both ways.
        """
        whisper, prompt = self._whisper, _prompt(hints) if sway else ""
        sound = whisper.listen(clip.samples, max(len(clip.samples) / RATE + _SPARE, _WINDOW))
        texts, unspoken = whisper.guess(sound, "", _GUESSES)
        if not (mass := _confidence(unspoken)) or not words_of(texts[0]):
            return None
        if prompt:
            prompted = whisper.guess(sound, prompt, _GUESSES)[0]
            texts += prompted + with_names(prompted[0], hints.names)
        texts = [text for text in dict.fromkeys(texts) if words_of(text)]
        weighed = whisper.weigh(sound, texts)
        unaided = aided = np.array([each.log_probability for each in weighed])
        if prompt:
            aided = np.array([each.log_probability for each in whisper.weigh(sound, texts, prompt)])
        ranked = ranking(texts, unaided, (1 - sway) * unaided + sway * aided, hints)
        mass = mass if clip.is_whole else min(mass, _DOUBTED)
        best, duration = weighed[ranked[0][0]], clip.end - clip.start
        starts, ends = (
            np.clip(np.add(times, clip.time - clip.start), 0, duration).round(2).tolist()
            for times in (best.word_starts, best.word_ends)
        )
        return Speech(
            "speech",
            clip.start,
            [texts[at] for at, _ in ranked],
            [mass * share for _, share in ranked],
            duration,
            word_starts=starts,
            word_ends=ends,
        )

    def glimpse(self, clip: Clip) -> Speech | None:
        """One quick guess, which is good enough only to look for a stop in."""
        sound = self._whisper.listen(clip.samples, len(clip.samples) / RATE + _SPARE)
        texts, unspoken = self._whisper.guess(sound)
        mass = _confidence(unspoken)
        return Speech("speech", clip.start, texts, [mass], clip.end - clip.start) if mass else None


def with_names(text: str, names: Sequence[str]) -> list[str]:
    """The text with a name in place of the words that are spelt most like it."""
    words, found = text.split(), dict[str, float]()
    for name in names:
        likeness = SequenceMatcher(b=name.casefold())
        for start, length in product(range(len(words)), range(1, name.count(" ") + 3)):
            likeness.set_seq1(said := " ".join(words[start : start + length]).casefold())
            if name.casefold() not in said and likeness.quick_ratio() >= _ALIKE:
                found[" ".join([*words[:start], name, *words[start + length :]])] = likeness.ratio()
    return [
        each for each in nlargest(_SWAPS, found, key=found.__getitem__) if found[each] >= _ALIKE
    ]


def ranking(
    texts: list[str], unaided: Array, aided: Array, hints: Hints
) -> list[tuple[int, float]]:
    """Each distinct wording's index and share, best first, from the texts' log probabilities.

    A wording that names a thing which is not in the scene keeps the share that it has unaided.
    So the prompt can turn "moco" into "mocha", but not "bell" into "ball".
    """
    spellings: dict[tuple[str, ...], list[int]] = {}
    for at in np.argsort(-aided, kind="stable").tolist():
        spellings.setdefault(tuple(words_of(texts[at])), []).append(at)
    plain, shares = (
        softmax(np.array([scores[own].max() for own in spellings.values()]))
        for scores in (unaided, aided)
    )
    expected = {*words_of(" ".join(hints.names)), *next(iter(spellings))}
    is_kept = (plain > shares) & np.array(
        [any(lexicon().known((it,)).concrete for it in set(own) - expected) for own in spellings]
    )
    shares = np.where(is_kept, plain, shares * (1 - plain @ is_kept) / (shares @ ~is_kept + 1e-12))
    firsts = (own[0] for own in spellings.values())
    return sorted(zip(firsts, shares.tolist(), strict=True), key=lambda each: -each[1])


def _prompt(hints: Hints) -> str:
    return " ".join(f"{', '.join(each)}." for each in (hints.verbs, hints.names) if each)


def _confidence(unspoken: float) -> float:
    return float(np.clip((_NOISE - unspoken) / (_NOISE - _SPOKEN), 0, 1))
