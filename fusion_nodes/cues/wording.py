"""Features of words and of objects, between which associations are learnt in any language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.cues.keywords import words_of
from fusion_nodes.cues.places import Viewpoint
from fusion_nodes.cues.vocabulary import Labels

PLACE_FEATURES = 11

_FADE = 12.0  # words; people name the target first, and landmarks later
_FAINT = 0.02  # the label score that counts as absent


def text_features(alternatives: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Character n-grams of (text, probability) pairs, so that inflected words share evidence."""
    features: dict[str, float] = defaultdict(float)
    for text, probability in alternatives:
        own: dict[str, float] = {}
        for position, word in enumerate(words_of(text)):
            pieces = _pieces(word)
            strength = 1 / ((1 + position / _FADE) * len(pieces) ** 0.5)
            for piece in pieces:
                own.setdefault(piece, strength)
        for piece, strength in own.items():
            features[piece] += probability * strength
    return features


@lru_cache(maxsize=10_000)
def _pieces(word: str) -> list[str]:
    marked = f"<{word[:30]}>"
    return [marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1)]


def object_features(
    labels: Labels, known: Sequence[str], positions: Array, viewpoint: Viewpoint | None
) -> Array:
    """Shape (K, known labels + PLACE_FEATURES): log label scores, and places among the others."""
    scores = np.array([[own.get(label, 0.0) for label in known] for own in labels])
    places = np.zeros((len(labels), PLACE_FEATURES))
    placed = ~np.isnan(positions[:, 0])
    if placed.sum() > 1:
        offsets = positions[placed] - positions[placed].mean(axis=0)
        spread = offsets / (np.sqrt((offsets**2).mean(axis=0)) + 0.02)
        places[placed, :9] = np.hstack([spread, spread**2 / 2, np.abs(spread)])
        if viewpoint:
            seen = np.stack(viewpoint.bearings_and_distances(placed), axis=1)
            places[placed, 9:] = (seen - seen.mean(axis=0)) / (seen.std(axis=0) + 0.02)
    return np.hstack([np.log1p(scores / _FAINT) / 2, places])
