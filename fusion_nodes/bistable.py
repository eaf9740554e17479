"""Dwell times in bistable perception (Atmanspacher, Filk and Römer 2004). Times are in seconds.

In the quantum Zeno model a percept is looked at every dt, and switches each time with probability
sin^2(g dt). The baselines are the exponential and the gamma law. Zeno differs from the exponential
in how the mean depends on dt, so only data at several dt can tell them apart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.optimize import minimize, minimize_scalar

from fusion_nodes.arrays import Array
from fusion_nodes.errors import BadInput


@dataclass(frozen=True)
class DwellFit:
    model: str
    parameters: dict[str, float]
    log_likelihood: float

    @property
    def aic(self) -> float:
        return 2 * len(self.parameters) - 2 * self.log_likelihood


def zeno_mean_dwell(g: float, dt: ArrayLike) -> Array:
    """dt / sin^2(g dt): the more often a percept is looked at, the longer it stays."""
    return np.asarray(dt) / np.sin(g * np.asarray(dt)) ** 2


def sample_zeno(g: float, dt: float, count: int, seed: int = 0) -> Array:
    return dt * np.random.default_rng(seed).geometric(np.sin(g * dt) ** 2, count).astype(float)


def fit_zeno(dwells: ArrayLike, dt: ArrayLike) -> DwellFit:
    """`dt` is one interval, or one for each dwell. g is sought below pi / (2 max dt)."""
    looks, steps = _looks(dwells, dt)

    def loss(g: float) -> float:
        return -stats.geom.logpmf(looks, np.sin(g * steps) ** 2).sum()

    found = minimize_scalar(loss, bounds=(1e-9, pi / 2 / steps.max()), options={"xatol": 1e-9})
    return DwellFit("zeno", {"g": float(found.x)}, -float(found.fun))


def fit_exponential(dwells: ArrayLike, dt: ArrayLike) -> DwellFit:
    return _fit_binned("exponential", dwells, dt, lambda mean: {"scale": mean}, stats.expon)


def fit_gamma(dwells: ArrayLike, dt: ArrayLike) -> DwellFit:
    def law(shape: float, scale: float) -> object:
        return stats.gamma(shape, scale=scale)

    return _fit_binned("gamma", dwells, dt, lambda mean: {"shape": 1.0, "scale": mean}, law)


def compare_dwell_models(dwells: ArrayLike, dt: ArrayLike) -> list[DwellFit]:
    """All three, best first by AIC."""
    return sorted(
        (fit(dwells, dt) for fit in (fit_zeno, fit_exponential, fit_gamma)),
        key=lambda each: each.aic,
    )


def _fit_binned(
    name: str,
    dwells: ArrayLike,
    dt: ArrayLike,
    guess: Callable[[float], dict[str, float]],
    law: Callable[..., stats.rv_continuous],
) -> DwellFit:
    """A switch is seen at the next look, so the likelihood is of that interval, as Zeno's is."""
    looks, steps = _looks(dwells, dt)
    start = guess(float((looks * steps).mean()))

    def loss(logs: Array) -> float:
        survival = law(**dict(zip(start, np.exp(logs), strict=True))).sf
        return -np.log(survival((looks - 1) * steps) - survival(looks * steps) + 1e-300).sum()

    found = minimize(loss, np.log(list(start.values())), method="Nelder-Mead")
    return DwellFit(
        name, dict(zip(start, np.exp(found.x).tolist(), strict=True)), -float(found.fun)
    )


def _looks(dwells: ArrayLike, dt: ArrayLike) -> tuple[Array, Array]:
    times, steps = np.asarray(dwells, float), np.asarray(dt, float)
    if times.ndim != 1 or len(times) < 2 or steps.shape not in ((), times.shape):
        raise BadInput("Give two or more dwell times, and one dt or one for each.")
    if not (np.isfinite(times + steps) & (times > 0) & (steps > 0)).all():
        raise BadInput("Dwell times and dt must be finite, and above 0.")
    return np.maximum(np.ceil(times / steps - 1e-6), 1), np.broadcast_to(steps, times.shape)
