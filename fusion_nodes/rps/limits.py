"""The last step before an output: finite, clamped, smoothed and rate-limited."""

from collections.abc import Mapping
from math import exp, isfinite

from fusion_nodes.rps.settings import Limits


class Limiter:
    def __init__(self, start: Mapping[str, float]) -> None:
        self.values = dict(start)

    def follow(
        self, goals: Mapping[str, float] | None, limits: Mapping[str, Limits], elapsed: float
    ) -> None:
        """With no goals, velocities go to zero at once and positions hold."""
        for name, value in self.values.items():
            own = limits[name]
            if goals is None or not isfinite(goals[name]):
                self.values[name] = 0.0 if own.kind == "velocity" else value
                continue
            move = min(max(goals[name], own.min), own.max) - value
            if own.smoothing:
                move *= 1 - exp(-elapsed / own.smoothing)
            most = own.max_rate * elapsed
            self.values[name] = value + min(max(move, -most), most)

    def clamp(self, limits: Mapping[str, Limits]) -> None:
        """A velocity may always be zero."""
        for name, value in self.values.items():
            if value or limits[name].kind != "velocity":
                self.values[name] = min(max(value, limits[name].min), limits[name].max)
