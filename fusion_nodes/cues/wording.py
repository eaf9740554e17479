"""Features of words and of objects, between which associations are learnt in any language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.events import Vector
from fusion_nodes.language.layout import lengths, upright
from fusion_nodes.settings.model import PLACE_FEATURES

type Labels = Sequence[Mapping[str, float]]

_FADE = 12.0  # words; people name the target first, and landmarks later
_FAINT = 0.02  # the label score that counts as absent
_WORDS = re.compile(r"[^\W_]+")  # part of the model format: stored n-grams were cut from these


def text_features(alternatives: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Character n-grams of (text, probability) pairs, so that inflected words share evidence."""
    features: dict[str, float] = defaultdict(float)
    for text, probability in alternatives:
        own: dict[str, float] = {}
        for position, word in enumerate(_WORDS.findall(normalize("NFKC", text).casefold())):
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
    labels: Labels, known: Sequence[str], positions: Array, viewpoint: Vector | None, frame: str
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
            seen = _bearings_and_distances(upright(positions[placed] - viewpoint, frame))
            places[placed, 9:] = (seen - seen.mean(axis=0)) / (seen.std(axis=0) + 0.02)
    return np.hstack([np.log1p(scores / _FAINT) / 2, places])


def _bearings_and_distances(offsets: Array) -> Array:
    """Bearings are to the left, for a speaker who faces the mean of the objects."""
    x, y, _ = offsets.mean(axis=0)
    bearings = np.arctan2(offsets @ (-y, x, 0), offsets @ (x, y, 0)) * (np.hypot(x, y) >= 0.05)
    return np.stack([bearings, lengths(offsets)], axis=1)
