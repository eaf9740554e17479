"""Scores from a detector or a classifier."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import TINY, Array, normalise, peak, within
from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_PROBABILITY
from fusion_nodes.settings.sources import SCORE_SCALES

_HUGE = 1e300


def detector_likelihood(
    scores: Mapping[str, float] | ArrayLike,
    hypotheses: Sequence[str] | None = None,
    temperature: float = 1.0,
    floor: float = 1e-3,
    scale: str = "probability",
) -> Array:
    """L = norm(s^(1/T) + floor) for probabilities, norm(exp((z - max z) / T) + floor) for logits.

    `scores` has shape (..., K), or maps hypotheses to scores; one that is left out has no
    support. Below T = 0.5 the best score stops shrinking towards the floor, so that a lower
    temperature stays sharper.
    """
    if not (0 < temperature < inf and 0 <= floor < inf):
        raise BadInput("detector: temperature must be above 0, and floor at least 0.")
    if isinstance(scores, Mapping):
        names = scores if hypotheses is None else hypotheses
        absent = repeat(0.0 if scale == "probability" else -_HUGE)
        values = np.fromiter(map(scores.get, names, absent), float, len(names))
    else:
        values = np.asarray(scores, float)
        if hypotheses is not None and values.shape[-1:] != (len(hypotheses),):
            raise BadInput(f"detector: give one score for each of {len(hypotheses)} hypotheses.")
    check_scores(values, scale, "detector")

    if scale == "logit":
        values = np.exp((values - peak(values)) / temperature)
    elif temperature < 0.5:
        best = peak(values) + TINY
        values = best**2 * (values / best) ** (1 / temperature)
    elif temperature != 1:
        values = values ** (1 / temperature)
    return normalise(values + (floor + TINY))


def check_scores(values: Array, scale: str, cue: str) -> None:
    """Refuses scores that cannot be on the scale."""
    if scale == "probability" and within(values, 0, MAX_PROBABILITY):
        return
    if scale not in SCORE_SCALES:
        raise BadInput(f"{cue}: the scale '{scale}' is not one of {', '.join(SCORE_SCALES)}.")
    if not within(values, -_HUGE, _HUGE):
        raise BadInput(f"{cue}: give one or more scores, none of them NaN or infinite.")
    if scale == "probability":
        raise BadInput(
            f"{cue}: scores from {values.min():g} to {values.max():g} are not probabilities. "
            "For logits, set its scale to 'logit'."
        )
