"""Where things are, and how they look from where someone stands."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, Indices, Mask, rows_of
from fusion_nodes.events import NOWHERE, SceneObject, Vector

_FURNITURE_RADIUS = 0.3  # m, where the detector gives no size
_MID_VIEW, _CLOSE_BY = 0.1, 0.9  # m to the side, and away, at which a thing stands out half as much
_OUT_OF_VIEW = 0.02
_TOUCHING = 0.01  # m


def up_in(frame: str) -> Vector:
    """By REP 103, z is up, except in a camera's optical frame, where y is down."""
    return (0.0, -1.0, 0.0) if "optical" in frame else (0.0, 0.0, 1.0)


def upright(points: Any, frame: str) -> Array:
    """The points on axes whose z is up."""
    points = np.asarray(points, float)
    return points if up_in(frame)[2] else points[..., [2, 0, 1]] * (1, -1, -1)


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


class Layout:
    """The things of a scene, with z up. A thing with no position is at NaN."""

    def __init__(
        self, things: Sequence[SceneObject], fixed: Mask, rooms: Mask, frame: str = ""
    ) -> None:
        """`fixed` marks furniture, people and rooms."""
        self.frame, self.fixed, self.rooms = frame, fixed, rooms
        self.points = upright(rows_of([each.position or NOWHERE for each in things]), frame)
        self.placed: Mask = ~np.isnan(self.points[:, 0])
        self._room = np.full(len(things), np.nan)
        self.sizes = np.array([each.size for each in things])
        self.radii = np.where(fixed & (self.sizes == 0), _FURNITURE_RADIUS, self.sizes / 2)

    @cached_property
    def middle(self) -> Array:
        """Halfway across the things that can be carried, which is where people face."""
        loose = self.placed & ~self.fixed
        points = self.points[loose if loose.any() else self.placed]
        return (points.mean(axis=0) + (points.min(axis=0) + points.max(axis=0)) / 2) / 2

    def offsets(self, subjects: Indices, landmarks: Indices) -> Array:
        """Shape (subjects, landmarks, 3). Furniture's own height says little, so it is left out."""
        offsets = self.points[subjects, None] - self.points[landmarks]
        offsets[self.fixed[subjects, None] | self.fixed[landmarks], 2] = 0.0
        return offsets

    def distances(self, subjects: Indices, landmarks: Indices) -> Array:
        """Never less than a landmark's own radius, and infinite from a thing to itself."""
        apart = np.hypot(lengths(self.offsets(subjects, landmarks)), self.radii[landmarks])
        return np.where(subjects[:, None] == landmarks, np.inf, apart + _TOUCHING)

    def elbow_room(self, things: Indices) -> Array:
        """How far each is from its nearest neighbour."""
        if len(new := things[np.isnan(self._room[things])]):
            apart = self.distances(np.flatnonzero(self.placed), new)
            self._room[new] = apart.min(axis=0, initial=np.inf)
        return self._room[things]


class View:
    """The layout as seen by someone who faces the middle of it, unless their heading is known."""

    def __init__(self, layout: Layout, eyes: Vector, heading: Vector | None = None) -> None:
        self._layout, self.eyes = layout, upright(eyes, layout.frame)
        ahead = (layout.middle - self.eyes) * (1, 1, 0)
        if heading and ahead @ heading > 0:
            ahead = np.array(heading)
        self.has_sides = bool(lengths(ahead) > 0.05)  # not if they are all around
        self.ahead = ahead / (lengths(ahead) + 1e-9)
        self.left = np.array([-self.ahead[1], self.ahead[0], 0.0])

    def leftness(self, things: Indices) -> Array:
        return (self._layout.points[things] - self.eyes) @ self.left

    def prominence(self, things: Indices) -> Array:
        """From 1 for a near thing in the middle of the view, down to a floor."""
        aside, away = self.leftness(things) / _MID_VIEW, self.distances(things) / _CLOSE_BY
        return np.nan_to_num(1 / ((1 + aside**2) * (1 + away**4)), nan=0.5) + _OUT_OF_VIEW

    def distances(self, things: Indices) -> Array:
        return lengths((self._layout.points[things] - self.eyes)[:, :2])
