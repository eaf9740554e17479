"""A speech recogniser's n-best list."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import exp, inf, isfinite

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.cues.detector import MAX_PROBABILITY
from fusion_nodes.cues.grammar import read
from fusion_nodes.cues.grounding import Grounder
from fusion_nodes.cues.keywords import Keywords, words_of
from fusion_nodes.cues.lexicon import lexicon_of
from fusion_nodes.cues.vocabulary import vocabulary_of
from fusion_nodes.errors import BadInput
from fusion_nodes.settings.sources import SPEECH_SCALES
from fusion_nodes.settings.words import Words

_ENGLISH = Words()
_indexed = lru_cache(maxsize=16)(Keywords)


def asr_likelihood(
    nbest: Sequence[tuple[str, float]],
    keywords: Keywords | Mapping[str, Iterable[str]],
    hypotheses: Sequence[str] | None = None,
    floor: float = 1e-3,
    scale: str = "probability",
    words: Words = _ENGLISH,
) -> Array:
    """L(h) = norm(sum_j c_j hit_j(h) / sum_h' hit_j(h') + floor), over (transcript, score) pairs.

    A transcript hits a hypothesis if it holds any of its keywords, and does not negate it.
    Confidence that hits nothing, or that the list leaves unassigned, is spread evenly.
    """
    if not isinstance(keywords, Keywords):
        lists = map(keywords.get, keywords if hypotheses is None else hypotheses, repeat(()))
        keywords = _indexed(tuple([own if type(own) is str else tuple(own) for own in lists]))
    count = len(keywords.lists)
    if not (count and 0 <= floor < inf):
        raise BadInput("speech: give at least one hypothesis, and a floor of at least 0.")

    texts, scores = zip(*nbest, strict=True) if nbest else ((), ())
    weights = nbest_weights(scores, len(scores), scale)
    spread = mass = max(sum(weights), 1.0)
    shares: dict[int, float] = {}
    for at, text in enumerate(texts):
        said = words_of(text)
        hits = keywords.mentioned(said)
        if hits and not words.negating.isdisjoint(said):
            hits = _not_negated(text, hits, keywords, words)
        if hits:
            spread -= weights[at]
            share = weights[at] / len(hits)
            for index in hits:
                shares[index] = shares.get(index, 0.0) + share

    mass += floor * count
    base = max(spread, 0.0) / count + floor
    likelihood = np.empty(count)
    likelihood.fill(base / mass)
    for index, share in shares.items():
        likelihood[index] = (base + share) / mass
    return likelihood


def nbest_weights(
    scores: Sequence[float], count: int, scale: str, temperature: float = 1.0, cue: str = "speech"
) -> list[float]:
    """The weights of `count` transcripts. On the probability scale they need not sum to 1."""
    if not isfinite(sum(scores)):
        raise BadInput(f"{cue}: a score is NaN or infinite.")
    if scale not in SPEECH_SCALES:
        raise BadInput(f"{cue}: the scale '{scale}' is not one of {', '.join(SPEECH_SCALES)}.")
    # Recognisers that give no confidence leave the scores out, or at zero.
    if scale == "rank" or not any(scores):
        weights = [0.5 ** (rank / temperature) for rank in range(count)]
    elif scale == "probability":
        if min(scores) < 0 or max(scores) > MAX_PROBABILITY:
            raise BadInput(
                f"{cue}: scores from {min(scores):g} to {max(scores):g} are not probabilities. "
                "Set its scale to 'log' if higher is better, or 'cost' if lower is better."
            )
        return list(scores)
    else:
        best = max(scores) if scale == "log" else min(scores)
        weights = [exp(-abs(score - best) / temperature) for score in scores]
    mass = sum(weights)
    return [weight / mass for weight in weights]


def _not_negated(text: str, hits: set[int], keywords: Keywords, words: Words) -> set[int]:
    labels = [dict.fromkeys(own, 1.0) for own in keywords.lists]
    vocabulary = vocabulary_of(labels)
    reading = read(text, lexicon_of(words), vocabulary)
    if not reading.unwanted:
        return hits
    reading.wanted = [phrase for phrase in reading.wanted if phrase.terms]
    weights = Grounder(labels, vocabulary, any_word=True).fit(reading).weights
    return set() if weights is None else set(np.flatnonzero(weights).tolist())
