""" "Left", "right", "nearest" and "farthest", as the speaker sees them."""

from dataclasses import dataclass

import numpy as np

from fusion_nodes.arrays import Array, Mask

# Objects that differ by about this much are hard to tell apart by these words.
_BEARING_BLUR = 0.015  # rad
_DISTANCE_BLUR = 0.02  # m


@dataclass(frozen=True)
class Viewpoint:
    speaker: Array
    positions: Array  # (K, 3), NaN where not known
    up: tuple[float, float, float] = (0.0, 0.0, 1.0)

    def weigh(self, place: str, among: Mask) -> Array:
        """1 for the object most in that place, and for any with no position; less for the rest."""
        weights = among.astype(float)
        ranked = among & ~np.isnan(self.positions[:, 0])
        if ranked.any():
            bearings, distances = self.bearings_and_distances(ranked)
            is_sideways = place in ("left", "right")
            extent = bearings / _BEARING_BLUR if is_sideways else distances / _DISTANCE_BLUR
            if place in ("right", "nearest"):
                extent = -extent
            weights[ranked] = np.exp(extent - extent.max())
        return weights

    def bearings_and_distances(self, among: Mask) -> tuple[Array, Array]:
        offsets = self.positions[among] - self.speaker
        return self._bearings(offsets), np.linalg.norm(offsets, axis=1)

    def _bearings(self, offsets: Array) -> Array:
        """Angles to the left, for a speaker who faces the middle of the objects."""
        up = np.array(self.up)
        middle = offsets.mean(axis=0)
        ahead = middle - up * (middle @ up)
        if np.linalg.norm(ahead) < 0.05:  # they are all around the speaker
            return np.zeros(len(offsets))
        return np.arctan2(offsets @ np.cross(up, ahead), offsets @ ahead)


def up_in(frame: str) -> tuple[float, float, float]:
    """By REP 103, z is up, except in a camera's optical frame, where y is down."""
    return (0.0, -1.0, 0.0) if "optical" in frame else (0.0, 0.0, 1.0)
