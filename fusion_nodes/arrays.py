"""Operations along the last axis of arrays with any leading shape.

Vectors here are short, so call overhead is the whole cost: `dot` with ones is several times
quicker than `sum`, and `argmin` than `min`.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import chain
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]

TINY = 1e-300  # added before a logarithm, so that zero stays finite


@lru_cache(maxsize=256)
def ones(length: int) -> Array:
    vector = np.ones(length)
    vector.flags.writeable = False
    return vector


def total(values: NDArray[Any]) -> Any:
    """The sum, shaped to broadcast against `values`."""
    if values.ndim == 1:
        return float(values.dot(ones(len(values))))
    if values.ndim == 2:
        return values.dot(ones(values.shape[1]))[:, None]
    # Only a matrix goes to BLAS.
    sums = values.reshape(-1, values.shape[-1]).dot(ones(values.shape[-1]))
    return sums.reshape(*values.shape[:-1], 1)


def inner(first: Array, second: Array) -> Any:
    """The scalar product, shaped like `total`."""
    return float(first.dot(second)) if first.ndim == second.ndim == 1 else total(first * second)


def peak(values: Array) -> Any:
    """The maximum, shaped to broadcast against `values`."""
    if values.ndim == 1:
        return values.item(values.argmax())
    if values.size > 50 * values.shape[-1] ** 2:  # numpy is slow to reduce many short rows
        return reduce(np.maximum, np.moveaxis(values, -1, 0))[..., None]
    return np.maximum.reduce(values, -1, keepdims=True)


def within(values: Array, low: float, high: float) -> bool:
    """Whether there are values, all from low to high. NaN never is."""
    return (
        values.size > 0
        and low <= values.item(values.argmin())
        and values.item(values.argmax()) <= high
    )


def has_nan(values: Array) -> bool:
    return isnan(values.item(values.argmax()))


def rows_of(vectors: Sequence[Any]) -> Array:
    """Vectors of three numbers as an array (N, 3)."""
    return np.fromiter(chain.from_iterable(vectors), float, 3 * len(vectors)).reshape(-1, 3)


def normalise(values: Array) -> Array:
    return values / total(values)


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - peak(logits))
    return weights / total(weights)


def entropy(probabilities: Array) -> Array:
    """In bits."""
    return np.abs(
        (probabilities * np.log2(probabilities + TINY)).dot(ones(probabilities.shape[-1]))
    )


def closest_pairs(costs: Array) -> dict[int, int]:
    """A column for each row that has one at a cost of 1 or less, cheapest first, none twice."""
    rows, columns = np.nonzero(costs <= 1)
    order = np.argsort(costs[rows, columns], kind="stable")[: 8 * max(costs.shape)]
    pairs: dict[int, int] = {}
    taken = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return pairs
