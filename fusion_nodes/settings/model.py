"""The tables that `fusion fit` learns. Scalars are ordinary settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import Array

KNOT_SPACING = 0.4  # s
PLACE_FEATURES = 11  # columns of a word table, after those of the labels


@dataclass(frozen=True)
class Timing:
    """How much a stream matters at evenly spaced lags from the start of a request."""

    first: float
    weights: Sequence[float]

    @property
    def lags(self) -> Array:
        return self.first + KNOT_SPACING * np.arange(len(self.weights), dtype=float)

    @property
    def span(self) -> tuple[float, float]:
        return self.first - KNOT_SPACING, self.first + KNOT_SPACING * len(self.weights)

    def shares(self, lags: Array) -> Array:
        """Shape (knots, samples): each knot averages the samples near it, whatever their rate."""
        nearness = np.maximum(1 - np.abs(lags - self.lags[:, None]) / KNOT_SPACING, 0)
        return nearness / np.maximum(nearness.sum(axis=1, keepdims=True), 0.5)


@dataclass(frozen=True)
class Associations:
    """What each feature of a cue adds to the log-likelihood of each feature of an object."""

    columns: Sequence[str]
    rows: Mapping[str, Sequence[float]]

    def weigh(self, features: Mapping[str, float]) -> Array:
        index, matrix = self._indexed
        known = [name for name in features if name in index]
        return (
            np.array([features[name] for name in known]) @ matrix[[index[name] for name in known]]
        )

    @cached_property
    def _indexed(self) -> tuple[dict[str, int], Array]:
        return {name: at for at, name in enumerate(self.rows)}, np.array(list(self.rows.values()))


@dataclass(frozen=True)
class Model:
    prior: Mapping[str, float] = field(default_factory=dict)  # log weights, by id
    timing: Mapping[str, Timing] = field(default_factory=dict)
    confusions: Mapping[str, Associations] = field(default_factory=dict)  # scores to ids
    words: Mapping[str, Associations] = field(default_factory=dict)  # n-grams to labels and places
    # The POVM rule's Bloch vectors, by source and then by hypothesis.
    observables: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)
