"""How one person's rays differ from the shared model, and how that is learnt a request at a time.

The differences have a Gaussian belief, which starts at zero. Each request whose target is known
moves it by one Gauss-Newton step on that request's log loss, as in an extended Kalman filter. So no
request need be kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import exp

import numpy as np

from fusion_nodes.arrays import Array, Mask, softmax
from fusion_nodes.cues.rays import RayModel

type Key = tuple[str, str]  # a source and a habit

KNOT = "knot"

# How much people differ. Gains, sharpness and weight are logarithms, and biases are in radians.
_SPREADS = {
    "bias": 0.1,
    "gain": 0.2,
    "pitch_bias": 0.04,
    "pitch_gain": 0.1,
    "kappa": 0.6,
    "weight": 0.3,
    "lateness": 0.7,
    KNOT: 0.1,
}
_BOUND, _LONGEST_STEP = 3.0, 0.5  # spreads, in all and for one request
_WRONG_LABELS = 0.1  # share that is expected
_DRIFT = 0.003  # of the first doubt that comes back with each request, since people change


def keys_for(models: Mapping[str, RayModel]) -> tuple[Key, ...]:
    """A fitted model has knots in time, and any other a lateness."""
    keys: list[Key] = []
    for name, model in models.items():
        timing = model.fitted.timing.get(name)
        when = [f"{KNOT} {at}" for at in range(len(timing.weights))] if timing else ["lateness"]
        scalars = "bias", "gain", "pitch_bias", "pitch_gain", "kappa", "weight"
        keys += [(name, habit) for habit in (*scalars, *when)]
    return tuple(keys)


def spread_of(key: Key) -> float:
    return _SPREADS[key[1].partition(" ")[0]]


@dataclass(frozen=True, eq=False)
class Habits:
    """The mean and the covariance are in units of each habit's spread."""

    keys: tuple[Key, ...] = ()
    mean: Array = field(default_factory=lambda: np.zeros(0))
    covariance: Array = field(default_factory=lambda: np.zeros((0, 0)))

    @classmethod
    def unknown(cls, keys: tuple[Key, ...]) -> "Habits":
        return cls(keys, np.zeros(len(keys)), np.eye(len(keys)))

    @cached_property
    def changes(self) -> dict[str, dict[str, float]]:
        """By source, and then by habit."""
        changes: dict[str, dict[str, float]] = {}
        for key, value in zip(self.keys, self.mean.clip(-_BOUND, _BOUND).tolist(), strict=True):
            changes.setdefault(key[0], {})[key[1]] = value * spread_of(key)
        return changes

    def taught(self, logits: Array, slopes: Array, meant: Mask) -> "Habits":
        """`slopes` are the logits' derivatives, shape (habits, things). One of `meant` was."""
        chances, count = softmax(logits), len(self.keys)
        chance = float(chances @ meant) + 1e-12
        # A label that the cues all but rule out is more likely a slip, and counts for less.
        trust = chance / (chance + _WRONG_LABELS / (1 - _WRONG_LABELS) * meant.mean())
        centred = slopes - (slopes @ chances)[:, None]
        before = (1 - _DRIFT) * self.covariance + _DRIFT * np.eye(count)
        covariance = np.linalg.inv(np.linalg.inv(before) + trust * (centred * chances) @ centred.T)
        step = trust * covariance @ centred @ (chances * meant / chance)
        step *= min(1.0, _LONGEST_STEP / (np.abs(step).max() + 1e-12))
        return Habits(self.keys, (self.mean + step).clip(-_BOUND, _BOUND), covariance)


def adapted(model: RayModel, changes: Mapping[str, float]) -> RayModel:
    source, fitted = model.source, model.fitted
    shifted = {name: getattr(source, name) + changes[name] for name in ("bias", "pitch_bias")}
    scaled = {
        name: getattr(source, name) * exp(changes[name])
        for name in ("gain", "pitch_gain", "kappa", "weight")
    }
    if timing := fitted.timing.get(model.name):
        weights = [each + changes[f"{KNOT} {at}"] for at, each in enumerate(timing.weights)]
        fitted = replace(fitted, timing={model.name: replace(timing, weights=weights)})
    source = replace(source, **shifted, **scaled)
    return RayModel(model.name, source, fitted, changes.get("lateness", 0.0))
