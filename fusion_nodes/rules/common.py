"""What every rule shares: its arguments, and the checks on them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import TINY, Array, normalise, peak, total, within
from fusion_nodes.errors import BadInput

_HUGE = 1e300
_TRACE = 1e-60


class Classifiers(NamedTuple):
    """The cues that a model has observables for, as they reported."""

    probabilities: Array  # (C, K)
    observables: Array  # (K, C, 3)
    others: Array  # (K,), the product of the other cues' likelihoods


@dataclass(frozen=True)
class Cues:
    """The evidence for one fusion, in the order that it happened."""

    likelihoods: Array  # (..., C, K), each summing to 1
    reliabilities: Array  # (..., C)
    thetas: Array  # (..., C)
    prior: Array  # (..., K)
    classifiers: Classifiers | None = None

    def discounted(self) -> Array:
        return discount(self.likelihoods, self.reliabilities[..., None])

    def favouring(self) -> "Cues":
        """Without the cues that favour nothing, which Dempster's rule would count as doubt."""
        lead = self.likelihoods.max(axis=-1) * self.likelihoods.shape[-1] - 1
        keep = lead * self.reliabilities > 1e-6
        if keep.all():
            return self
        return Cues(
            self.likelihoods[keep],
            self.reliabilities[keep],
            self.thetas[keep],
            self.prior,
            self.classifiers,
        )


# Gives the probabilities (..., K), and the ignorance that remains.
type Rule = Callable[[Cues], tuple[Array, Any]]


def discount(likelihood: Array, reliability: Any) -> Array:
    """r L + (1 - r) / K: with probability 1 - r, the cue says nothing."""
    return reliability * likelihood + (1 - reliability) / likelihood.shape[-1]


def undiscount(likelihood: Array) -> tuple[Array, Array]:
    """The sharpest likelihood, and the reliability, that `discount` turns into this one."""
    above = likelihood + peak(-likelihood) + TINY
    reliability = np.minimum(total(above), 1.0)
    return normalise(above), reliability[..., 0] if likelihood.ndim > 1 else reliability


def checked_likelihoods(likelihoods: ArrayLike) -> Array:
    """An array (..., C, K), above zero and of a size that four cues in a row cannot underflow.

    A zero becomes a trace, so where the cues rule out everything there is still a result.
    """
    try:
        values = np.asarray(likelihoods, float)
    except ValueError:
        raise BadInput("Every cue needs one likelihood for each hypothesis.") from None
    if values.ndim < 2 or not values.size:
        raise BadInput("Give a list of one or more cues, each with a likelihood per hypothesis.")
    if within(values, _TRACE, 1 / _TRACE):
        return values
    for index in range(values.shape[-2]):
        checked_weights(values[..., index, :], values.shape[-1], f"cue {index}")
    return normalise(values) + _TRACE


def checked_weights(weights: ArrayLike, count: int, name: str) -> Array:
    """One likelihood or prior over `count` hypotheses."""
    values = np.asarray(weights, float)
    if values.shape[-1:] != (count,):
        raise BadInput(f"{name}: give one value for each of {count} hypotheses.")
    if within(values, TINY, _HUGE) or (within(values, 0, _HUGE) and np.all(total(values) > TINY)):
        return values
    raise BadInput(f"{name}: values must be finite, not negative, and not all zero.")


def per_cue(values: ArrayLike, cues: int, low: float, high: float, name: str) -> Array:
    """One number, or one for each cue, shaped to broadcast against the likelihoods."""
    array = np.asarray(values, float)
    if (array.ndim and array.shape[-1] != cues) or not within(array, low, high):
        raise BadInput(f"{name}: give one for each of {cues} cues, from {low:g} to {high:g}.")
    return array[..., None]
