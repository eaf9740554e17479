"""How well things fit a relation such as "next to the bowl" or "second from the left"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, Indices
from fusion_nodes.language.command import Relation, Where
from fusion_nodes.language.layout import Layout, View, lengths

_MOST_RIVALS = 64  # things beyond these are never the leftmost or the third nearest
_MOST_ENDS = 24  # landmarks tried at each end of "between"
_POSITION_NOISE = 0.005  # m
_EXTREME_BLUR, _LOOSE_BLUR = 0.025, 0.12  # of the spread, for "leftmost" and for "on the left"
_NEARNESS = 4.0  # power by which "next to" fades with distance
_BEARING = 3.0  # concentration of "left of" about its axis
_ON_A_THING = 0.12  # m from its centre, within which one thing may be on or in another
_SPREAD = 3.0  # radii of a piece of furniture, at which a thing is half as likely to be on it
_REGION_BLUR = 0.08  # of the spread, at the edge of "the left"
_CROWD = 3  # things that one is "among"
_BESIDE = 1.0  # m; farther than this, no thing is next to another

_UP = np.array([0.0, 0.0, 1.0])
_NEEDS_VIEW = (Where.LEFT, Where.RIGHT, Where.FRONT, Where.BEHIND)
_DIRECTIONS = (*_NEEDS_VIEW, Where.ABOVE, Where.BELOW)
_SUPPORTS = (Where.ON, Where.IN, Where.FROM)
_DISTANCES = (Where.NEAREST, Where.FARTHEST)


class Landmark(NamedTuple):
    things: Indices
    weights: Array  # the best is 1
    several: int = 1  # "next to two blue blocks"


def needs_view(relation: Relation, has_landmarks: bool) -> bool:
    return relation.where in _NEEDS_VIEW or (
        not has_landmarks and relation.where in (*_DISTANCES, Where.NEXT_TO)
    )


def ranks(relation: Relation, has_landmarks: bool) -> bool:
    """Whether it compares things with each other, and so is applied after the other relations."""
    return relation.where in _DISTANCES or relation.inside or not has_landmarks


def is_sharp(relation: Relation) -> bool:
    """ "Leftmost" and "second nearest" pick one thing. "On the left" may hold of several."""
    return relation.extreme or relation.rank != 1


class Geometry:
    """Each method gives a fit from 0 to 1 for each subject, or None if it cannot be judged."""

    def __init__(self, layout: Layout, subjects: Indices, view: View | None) -> None:
        self._layout, self._subjects, self._view = layout, subjects, view

    def fit(
        self, relation: Relation, landmarks: Sequence[Landmark], rivals: Array, chooses: bool
    ) -> Array | None:
        """`rivals` says how far each subject is in the running. Unless this is the relation that
        `chooses`, "on the left" only narrows them to that side.
        """
        where = relation.where
        if where in _NEEDS_VIEW and not (self._view and self._view.has_sides):
            return None
        if ranks(relation, bool(landmarks)):
            extent = self._extent(relation, landmarks, rivals)
            if extent is None:
                return None
            if chooses or is_sharp(relation):
                return _ranked(extent, rivals, relation.rank, is_sharp(relation))
            return _region(extent, rivals)
        if where is Where.BETWEEN:
            return self._between(landmarks[0], landmarks[-1])
        fits = [self._of(where, each) for each in landmarks]
        return np.prod(fits, axis=0) ** (1 / len(fits))

    def _of(self, where: Where, landmark: Landmark) -> Array:
        if where in _SUPPORTS:
            pairs = self._supported(landmark.things)
        elif where is Where.WITH:
            pairs = np.maximum(self._stacked(landmark.things), self._near(landmark.things) / 5)
        elif where in _DIRECTIONS:
            pairs = self._towards(where, landmark.things)
        else:
            pairs = self._near(landmark.things)
        pairs = pairs * landmark.weights
        count = min(
            max(landmark.several or 2, _CROWD * (where is Where.AMONG)), len(landmark.things)
        )
        if count == 1:
            return pairs.max(axis=1)
        return np.sort(pairs, axis=1)[:, -count:].prod(axis=1) ** (1 / count)

    def _closeness(self, landmarks: Indices) -> Array:
        """1 for a landmark's nearest neighbour, so that it holds on a table and in a house."""
        layout = self._layout
        room = np.minimum(layout.elbow_room(landmarks), _BESIDE + 2 * layout.radii[landmarks])
        return np.minimum(room / layout.distances(self._subjects, landmarks), 1.0)

    def _near(self, landmarks: Indices) -> Array:
        return self._closeness(landmarks) ** _NEARNESS

    def _towards(self, where: Where, landmarks: Indices) -> Array:
        offsets = self._layout.offsets(self._subjects, landmarks)
        cosine = offsets @ self._axis(where) / (lengths(offsets) + _POSITION_NOISE)
        return np.exp(_BEARING * (cosine - 1)) * self._closeness(landmarks) ** (_NEARNESS / 2)

    def _axis(self, where: Where) -> Array:
        sign = 1 if where in (Where.LEFT, Where.BEHIND, Where.ABOVE) else -1
        if where in (Where.ABOVE, Where.BELOW):
            heights = self._layout.points[self._layout.placed & ~self._layout.fixed, 2]
            # On one flat surface, "above" is as in a picture of it.
            is_flat = self._view and len(heights) and np.ptp(heights) < _POSITION_NOISE
            return sign * (self._view.ahead if is_flat and self._view else _UP)
        assert self._view
        return sign * (self._view.left if where in (Where.LEFT, Where.RIGHT) else self._view.ahead)

    def _stacked(self, landmarks: Indices) -> Array:
        layout, subjects = self._layout, self._subjects
        apart = lengths(layout.offsets(subjects, landmarks)[..., :2])
        reach = np.maximum(layout.radii[subjects, None], layout.radii[landmarks]) + _ON_A_THING
        return (subjects[:, None] != landmarks) / (1 + (apart / reach) ** 4)

    def _supported(self, landmarks: Indices) -> Array:
        """Furniture is known only by its centre, so a thing is on the piece that is nearest."""
        layout = self._layout
        is_fixed = layout.fixed[landmarks]
        if not is_fixed.any():
            return self._stacked(landmarks)
        own = layout.distances(self._subjects, landmarks)
        own, shares = np.minimum(own, 1e9), np.ones_like(own)
        for among in (layout.rooms, layout.fixed & ~layout.rooms):
            rivals, are_of_them = np.flatnonzero(among & layout.placed), among[landmarks]
            if are_of_them.any():
                nearest = layout.distances(self._subjects, rivals).min(axis=1, keepdims=True)
                shares[:, are_of_them] = np.minimum(nearest, 1e3) / own[:, are_of_them]
        within = 1 / (1 + (own / (_SPREAD * layout.radii[landmarks] + _ON_A_THING)) ** 2)
        fits = shares**_NEARNESS * np.where(layout.rooms[landmarks], 1.0, within)
        return np.where(is_fixed, fits, self._stacked(landmarks))

    def _between(self, first: Landmark, second: Landmark) -> Array:
        """By how little a path from one end to the other grows if it passes the subject."""
        layout, ends = self._layout, []
        for landmark in (first, second):
            best = np.argsort(-landmark.weights, kind="stable")[:_MOST_ENDS]
            ends.append((landmark.things[best], landmark.weights[best]))
        (starts, start_weights), (stops, stop_weights) = ends
        out, back = (layout.distances(self._subjects, each) for each in (starts, stops))
        paths = out[:, :, None] + back[:, None]
        direct = np.nan_to_num(layout.distances(starts, stops), posinf=0.0)
        near = self._closeness(starts)[:, :, None] * self._closeness(stops)[:, None]
        fits = np.minimum(direct / paths, 1.0) ** 8 * near**0.75
        return (fits * start_weights[:, None] * stop_weights).max(axis=(1, 2))

    def _extent(
        self, relation: Relation, landmarks: Sequence[Landmark], rivals: Array
    ) -> Array | None:
        """How far each subject lies in the direction of the relation."""
        layout, subjects, view = self._layout, self._subjects, self._view
        where = relation.where
        if where is Where.FRONT and view and relation.side:  # "in front of you"
            return -view.distances(subjects) - np.abs(view.leftness(subjects))
        if where in (*_DISTANCES, Where.NEXT_TO):
            if landmarks:
                apart = np.mean([self._distance_to(each) for each in landmarks], axis=0)
            elif view:
                apart = view.distances(subjects)
            else:
                return None
            return apart if where is Where.FARTHEST else -apart
        if where in _DIRECTIONS:
            return layout.points[subjects] @ self._axis(where)
        if where in (Where.MIDDLE, Where.EDGE, Where.CORNER):
            own = np.average(layout.points[subjects], axis=0, weights=rivals + 1e-9)
            outward = lengths((layout.points[subjects] - own)[:, :2])
            return -outward if where is Where.MIDDLE else outward
        if where in (Where.ALONE, Where.AMONG) and len(subjects) <= _MOST_RIVALS:
            room = np.nan_to_num(layout.elbow_room(subjects), posinf=0.0)
            return room if where is Where.ALONE else -room
        if where in (Where.BIG, Where.SMALL) and layout.sizes[subjects].all():
            return layout.sizes[subjects] * (1 if where is Where.BIG else -1)
        return None

    def _distance_to(self, landmark: Landmark) -> Array:
        """To the nearest of the things that it may be, of which the likelier count as nearer."""
        apart = self._layout.distances(self._subjects, landmark.things) / landmark.weights**0.5
        nearest = apart.min(axis=1)
        return np.where(np.isinf(nearest), nearest[np.isfinite(nearest)].max(initial=0), nearest)


def _region(extent: Array, rivals: Array) -> Array:
    """Near 1 for the half of the rivals' range that lies that way."""
    running = extent[rivals > 0.02] if rivals.any() else extent
    blur = _POSITION_NOISE + _REGION_BLUR * np.ptp(running)
    lead = np.clip((extent - (running.min() + running.max()) / 2) / blur, -30, 30)
    return 1 / (1 + np.exp(-lead))


def _ranked(extent: Array, rivals: Array, rank: int, is_sharp: bool) -> Array:
    """The probability that exactly rank - 1 rivals seem to lie farther than each subject."""
    if rank < 0:
        extent, rank = -extent, -rank
    running = np.flatnonzero(rivals > 0.02)
    spread = np.ptp(extent[running]) if len(running) else 0.0
    blur = _POSITION_NOISE + spread * (_EXTREME_BLUR if is_sharp else _LOOSE_BLUR)
    if len(running) > _MOST_RIVALS:
        running = running[np.argsort(-extent[running], kind="stable")[:_MOST_RIVALS]]
    lead = np.clip((extent[running] - extent[:, None]) / blur, -30, 30)
    beats = rivals[running] / (1 + np.exp(-lead))
    beats[running, np.arange(len(running))] = 0.0
    if rank == 1:
        return (1 - beats).prod(axis=1)
    beaten_by = np.zeros((min(rank, len(running) + 2), len(extent)))
    beaten_by[0] = 1.0
    for chance in beats.T:
        beaten_by[1:] = beaten_by[1:] * (1 - chance) + beaten_by[:-1] * chance
        beaten_by[0] *= 1 - chance
    return beaten_by[-1]
