"""A speech recogniser's n-best list."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import exp, inf, isfinite

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_PROBABILITY
from fusion_nodes.language.command import Act, Description
from fusion_nodes.language.keywords import Keywords
from fusion_nodes.language.readers import reader_of
from fusion_nodes.language.settings import Words
from fusion_nodes.language.text import words_of
from fusion_nodes.settings.sources import SPEECH_SCALES

_ENGLISH = Words()
# Reading takes a hundred times as long as spotting, so only a text with one of these is read.
_MAY_NEGATE = frozenset(
    {"not", "'t", "no", "never", "dont", "but", "except", "without", "instead", "than", "neither"}
)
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
        if hits and (words.meanings or not _MAY_NEGATE.isdisjoint(said)):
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
    command = next(iter(reader_of("english", words.phrases())(text)), None)
    if command is None or command.act is Act.OBJECTION:
        return set()

    def named(descriptions: Iterable[Description]) -> set[int]:
        said = (keywords.mentioned([*each.qualities, *each.name]) for each in descriptions)
        return set().union(*said)

    wanted = [step.target for step in command.steps if step.target]
    unwanted = named(other for each in wanted for other in each.excluded)
    if unwanted and not named(wanted):
        return set(range(len(keywords.lists))) - unwanted
    return (named(wanted) if command.objects else hits) - unwanted
