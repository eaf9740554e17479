"""Fitting the quantum rule's incompatibility angles, with intervals."""

from collections.abc import Callable, Mapping, Sequence
from math import pi
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from fusion_nodes.arrays import Array, ones
from fusion_nodes.errors import BadInput
from fusion_nodes.rules.common import checked_likelihoods, checked_weights
from fusion_nodes.rules.quantum import Operators

_GRID = np.linspace(0, pi / 2, 13)
_PLAUSIBLE = 1.92  # of log-likelihood below the best, for a 95% interval
_WIDEST = 0.5  # rad; a wider interval leaves the angle undetermined


class Angle(NamedTuple):
    theta: float
    low: float
    high: float

    @property
    def determined(self) -> bool:
        return self.high - self.low <= _WIDEST

    def __str__(self) -> str:
        mark = "" if self.determined else ", not determined"
        return f"{self.theta:.2f} rad ({self.low:.2f} to {self.high:.2f}{mark})"


def fit_incompatibility(
    intents: Sequence[str],
    cue_likelihoods: Mapping[str, ArrayLike],
    trials: Sequence[tuple[Sequence[str], str]],
    prior: ArrayLike | None = None,
) -> dict[str, Angle]:
    """The angles in [0, pi/2] under which the chosen intents are likeliest, with 95% intervals.

    A trial is (the cues in their order, the intent chosen). A cue's likelihood has shape (K,), or
    (trials, K) if it differs from trial to trial.
    """
    names, count = list(cue_likelihoods), len(intents)
    given = [checked_weights(cue_likelihoods[name], count, f"cue '{name}'") for name in names]
    if (
        not trials
        or not names
        or any(each.shape[:-1] not in ((), (len(trials),)) for each in given)
    ):
        raise BadInput("Give one or more trials, and each cue one likelihood, or one per trial.")
    cue_index, intent_index = (
        {name: at for at, name in enumerate(each)} for each in (names, intents)
    )
    length = max(1, *(len(order) for order, _ in trials))
    try:
        # A flat cue does nothing, so it fills the places of cues that a trial lacks.
        rows = np.array(
            [
                [
                    intent_index[chosen],
                    *(cue_index[name] for name in order),
                    *[len(names)] * (length - len(order)),
                ]
                for order, chosen in trials
            ]
        )
    except KeyError as error:
        raise BadInput(f"A trial names {error}, which is not a known cue or intent.") from None
    repeats: Any = np.ones(len(rows))
    if all(each.ndim == 1 for each in given):
        rows, repeats = np.unique(rows, axis=0, return_counts=True)
    table = np.stack(
        [np.broadcast_to(each, (len(rows), count)) for each in (*given, ones(count))], axis=1
    )
    orders, chosen, every = rows[:, 1:], rows[:, 0], np.arange(len(rows))
    operators = Operators(checked_likelihoods(table[every[:, None], orders]))
    state = ones(count) if prior is None else np.sqrt(checked_weights(prior, count, "prior"))

    def loss(thetas: Array) -> Array:
        angles = np.concatenate([thetas, thetas[..., :1]], axis=-1)[..., orders, None]
        return -np.log(operators.apply(angles, state)[..., every, chosen] + 1e-300) @ repeats

    return dict(
        zip(names, search_angles(loss, len(names), 3 if len(rows) > 200 else 25), strict=True)
    )


def search_angles(loss: Callable[[Array], Array], count: int, descents: int = 3) -> list[Angle]:
    """`loss` gives the negative log-likelihood of each row of angles. It has local minima."""
    starts = np.random.default_rng(0).uniform(0, pi / 2, (max(10 * count, 4 * descents), count))
    starts[0] = 0.1
    optima = [_descend(loss, start) for start in starts[np.argsort(loss(starts))[:descents]]]
    best, least = min(optima, key=lambda each: each[1])

    # Each interval joins the curvature's, a scan along that angle, and any rival optimum.
    scans = np.tile(best, (count, len(_GRID), 1))
    scans[np.arange(count), :, np.arange(count)] = _GRID
    plausible = loss(scans.reshape(-1, count)).reshape(count, -1) <= least + _PLAUSIBLE
    rivals = np.array([thetas for thetas, value in optima if value <= least + _PLAUSIBLE])
    margins = 1.96 * _deviations(loss, best)
    angles = []
    for at, theta in enumerate(best.tolist()):
        points = np.clip(
            [theta - margins[at], theta + margins[at], *_GRID[plausible[at]], *rivals[:, at]],
            0,
            pi / 2,
        )
        angles.append(Angle(theta, float(points.min()), float(points.max())))
    return angles


def _descend(loss: Callable[[Array], Array], start: Array) -> tuple[Array, float]:
    nudges = np.vstack([np.zeros(len(start)), np.eye(len(start)) * 1e-6])
    scale = float(loss(start[None])[0]) + 1

    def with_slope(thetas: Array) -> tuple[float, Array]:
        values = loss(thetas + nudges) / scale
        return values[0], (values[1:] - values[0]) / 1e-6

    found: Any = minimize(
        with_slope,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, pi / 2)] * len(start),
        options={"ftol": 1e-6},
    )
    return found.x, float(found.fun) * scale


def _deviations(loss: Callable[[Array], Array], best: Array) -> Array:
    """Standard deviations from the Hessian. A flat direction gives a wide one."""
    step, count = 0.01, len(best)
    moves = np.vstack([np.zeros(count), np.eye(count) * step])
    values = loss((best - step + moves[:, None] + moves).reshape(-1, count)).reshape(count + 1, -1)
    hessian = (values[1:, 1:] - values[1:, :1] - values[:1, 1:] + values[0, 0]) / step**2
    curvatures, axes = np.linalg.eigh(hessian)
    return np.sqrt((axes**2 / np.maximum(np.abs(curvatures), 1.0)).sum(axis=1))
