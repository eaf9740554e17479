"""Gaze and pointing directions."""

from collections.abc import Mapping, Sequence
from math import inf, pi
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import TINY, Array, inner, normalise, ones, softmax, within
from fusion_nodes.errors import BadInput


def direction_likelihood(
    direction: ArrayLike,
    targets: Mapping[str, ArrayLike] | Any,
    hypotheses: Sequence[str] | None = None,
    kappa: float = 5.0,
    floor: float = 1e-3,
) -> Array:
    """The von Mises-Fisher likelihood, L = norm(exp(kappa (cos angle - 1)) + floor).

    `direction` has shape (..., D). `targets` has shape (..., K, D), or maps hypotheses to
    vectors. All start at the person's eye or hand.
    """
    if not (0 <= kappa < inf and 0 <= floor < inf):
        raise BadInput("direction: kappa and floor must be finite, and at least 0.")
    try:
        if hasattr(targets, "keys"):
            targets = list(map(targets.__getitem__, targets if hypotheses is None else hypotheses))
        aim, offsets = np.asarray(direction, float), np.asarray(targets, float)
        fits = aim.shape[-1] == offsets.shape[-1] and offsets.ndim > 1
    except (KeyError, IndexError, ValueError):
        fits = False
    if not fits:
        raise BadInput("direction: give each hypothesis a target vector as long as the direction.")
    logits = (cosines(aim, offsets) - 1.0) * kappa
    return normalise(np.exp(logits) + floor) if floor else softmax(logits)


def cosines(direction: Array, targets: Array) -> Array:
    """Of the angles between directions (..., D) and their targets (..., K, D)."""
    squares = ((targets * targets) @ ones(targets.shape[-1])) * inner(direction, direction)
    if not within(squares, TINY, 1e300):
        raise BadInput("direction: the direction and each target must be finite and not zero.")
    if direction.ndim == 1:
        return targets.dot(direction) / np.sqrt(squares)
    return (targets @ direction[..., None])[..., 0] / np.sqrt(squares)


def heavy_tailed(cosine: Array, kappa: float, tail: float) -> Array:
    """The log-likelihood -tail log(1 + kappa (1 - cos) / tail) of a ray.

    It is von Mises-Fisher's near the target, and everywhere as `tail` grows.
    """
    return -tail * np.log1p((1.0 - cosine) * (kappa / tail))


def corrected(
    directions: Array, ahead: Array, gains: tuple[float, float], biases: tuple[float, float]
) -> Array:
    """Yaw and pitch, measured from `ahead` about the z axis, times a gain plus a bias.

    People turn their heads and arms less than the whole way.
    """
    both = np.stack([directions, ahead])
    yaws = np.arctan2(both[..., 1], both[..., 0])
    pitches = np.arctan2(both[..., 2], np.hypot(both[..., 0], both[..., 1]))
    # Clipped, so that a look far to the side does not come round to the objects again.
    yaw = (
        yaws[1]
        + np.clip(gains[0] * ((yaws[0] - yaws[1] + pi) % (2 * pi) - pi), -pi, pi)
        + biases[0]
    )
    pitch = np.clip(pitches[1] + gains[1] * (pitches[0] - pitches[1]) + biases[1], -pi / 2, pi / 2)
    level = np.cos(pitch)
    return np.stack([level * np.cos(yaw), level * np.sin(yaw), np.sin(pitch)], axis=-1)
