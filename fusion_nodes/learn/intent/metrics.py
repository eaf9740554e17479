"""Scoring predictions on held-out trials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.arrays import Array

_BINS = 10
_RESAMPLES = 500
_LEAST = 1e-6  # probability; keeps one hard vote from making the log loss infinite


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


@dataclass
class Predictions:
    chosen: Sequence[str]
    meant: Sequence[str]
    confidence: Array  # the probability of the chosen hypothesis
    of_target: Array

    @cached_property
    def right(self) -> Array:
        return (np.array(self.chosen) == np.array(self.meant)).astype(float)

    def estimates(self, groups: Sequence[str]) -> dict[str, Estimate]:
        """With 95% bootstrap intervals, resampling people where there are five or more."""
        names, units = np.unique(groups, return_inverse=True)
        count = len(names)
        if count < 5:
            count, units = len(groups), np.arange(len(groups))
        random = np.random.default_rng(0)
        draws = (
            np.bincount(random.integers(count, size=count), minlength=count)[units]
            for _ in range(_RESAMPLES)
        )
        metrics: dict[str, Callable[[Array], Any]] = {
            "accuracy": lambda weights: weights @ self.right,
            "f1": self._macro_f1,
            "log_loss": lambda weights: weights @ self._losses,
            "calibration_error": self._calibration_error,
        }
        rows = [
            [metric(each / each.sum()) for metric in metrics.values()]
            for each in (np.ones(len(groups)), *draws)
        ]
        lows, highs = np.percentile(rows[1:], [2.5, 97.5], axis=0)
        return {
            name: Estimate(*map(float, each))
            for name, *each in zip(metrics, rows[0], lows, highs, strict=True)
        }

    def reliability(self) -> tuple[Array, Array]:
        """Mean confidence and accuracy, in each tenth of confidence that holds ten trials."""
        counts = np.bincount(self._bins)
        confidence, right = (
            np.bincount(self._bins, each)[counts >= 10] for each in (self.confidence, self.right)
        )
        return confidence / counts[counts >= 10], right / counts[counts >= 10]

    def errors_by_commit_rate(self) -> tuple[Array, Array]:
        """Committing on the surest trials first."""
        commits = np.arange(1.0, len(self.right) + 1)
        wrong = np.cumsum(1 - self.right[np.argsort(-self.confidence, kind="stable")])
        return commits / commits[-1], wrong / commits

    @cached_property
    def _losses(self) -> Array:
        return -np.log(np.maximum(self.of_target, _LEAST))

    @cached_property
    def _bins(self) -> np.typing.NDArray[np.int_]:
        return np.minimum(self.confidence * _BINS, _BINS - 1).astype(int)

    @cached_property
    def _classes(self) -> np.typing.NDArray[np.int_]:
        return np.unique([*self.chosen, *self.meant], return_inverse=True)[1].reshape(2, -1)

    def _calibration_error(self, weights: Array) -> float:
        return float(
            np.abs(np.bincount(self._bins, weights * (self.confidence - self.right))).sum()
        )

    def _macro_f1(self, weights: Array) -> float:
        size = self._classes.max() + 1
        chosen, meant = (np.bincount(each, weights, size) for each in self._classes)
        hits, used = np.bincount(self._classes[1], weights * self.right, size), chosen + meant > 0
        return float((2 * hits[used] / (chosen + meant)[used]).mean())
