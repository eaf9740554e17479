"""Places that are not things: where a pointing ray meets a surface, and "next to the bowl"."""

from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, rows_of
from fusion_nodes.cues.rays import RayModel, ray_geometry
from fusion_nodes.events import SceneObject, Vector
from fusion_nodes.intent.belief import Window
from fusion_nodes.intent.candidates import candidates_of
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import SPOT, Choice
from fusion_nodes.language.command import Side, Where
from fusion_nodes.language.layout import lengths, up_in, upright
from fusion_nodes.settings.sources import RaySource

_ON_A_THING = 2.2  # over sqrt(kappa): about the ray's median error
_STEADY = 0.12  # rad within which most of a gesture must stay
_SURFACE = 0.75  # m around a thing in which it is taken to stand on the surface that is meant
_FARTHEST = 8.0  # m
_GAP = 0.1  # m left between a thing and the one that it is put next to

_BESIDE = {Where.LEFT: 1, Where.RIGHT: -1, Where.BEHIND: 1, Where.FRONT: -1}
_AT = (Where.TO, Where.ON, Where.IN, Where.ABOVE)


class _Aim(NamedTuple):
    """Where one source's rays rested."""

    origin: Array
    direction: Array
    is_free: bool  # it is on no thing
    source: RaySource


def pointed_spot(
    situation: Situation, window: Window | None, aside: set[int], on_the_floor: bool
) -> SceneObject | None:
    """Where steady pointing meets a surface, if it is on no thing. `aside` belong to other slots.

    A look at the same place places it better, since the eyes are steadier and higher than the arm.
    """
    models = (it for it in situation.models.values() if isinstance(it, RayModel))
    aims = [aim for model in models if (aim := _aim(model, situation, window, aside))]
    arm = next((each for each in aims if each.source.answers), None)
    if arm is None:
        return None
    spots = [(aim, _surface(situation, aim, on_the_floor)) for aim in aims]
    agreeing = [
        (aim, spot)
        for aim, spot in spots
        if spot is not None and _angle(arm.direction, spot - arm.origin) < _margin(arm.source) * 1.5
    ]
    if not agreeing:
        return None
    aim, spot = max(agreeing, key=lambda pair: pair[0].source.kappa)
    return SceneObject(SPOT, {"there": 1.0}, _vector(spot)) if aim.is_free else None


def _aim(
    model: RayModel, situation: Situation, window: Window | None, aside: set[int]
) -> _Aim | None:
    """None unless most of the rays stay together."""
    everything, rays = (
        candidates_of(situation.things, portable=False),
        situation.samples_of(model.name),
    )
    if not rays:
        return None
    weights = window.emphasis(rays, model.source) if window else np.ones(len(rays))
    directions, free = rows_of([ray.direction for ray in rays]), np.ones(len(rays), bool)
    if everything.has_positions:
        directions, offsets = ray_geometry(rays, everything)
        radii = np.where(situation.things.layout.fixed, 0.0, everything.radii)
        cosine = np.nan_to_num(model.cosines(directions, offsets, radii), nan=-1.0)
        on = (cosine > np.cos(_margin(model.source))) & ~everything.holders
        weights = weights * ~(on.any(axis=1) & np.isin(cosine.argmax(axis=1), list(aside)))
        directions, free = model.aimed(directions, offsets), ~on.any(axis=1)
    directions = directions / lengths(directions)[:, None]
    together = (directions @ directions.T > np.cos(_STEADY)) * weights
    own = together[int(together.sum(axis=1).argmax())]
    if not own.sum() > weights.sum() / 2 > 0:
        return None
    origin, direction = own @ rows_of([ray.origin for ray in rays]) / own.sum(), own @ directions
    return _Aim(origin, direction / lengths(direction), own @ free > own.sum() / 2, model.source)


def _margin(source: RaySource) -> float:
    return _ON_A_THING / (source.kappa + 1) ** 0.5


def _angle(unit: Array, other: Array) -> float:
    return float(np.arccos(np.clip(unit @ other / (lengths(other) + 1e-9), -1, 1)))


def _surface(situation: Situation, aim: _Aim, on_the_floor: bool) -> Array | None:
    """The level of a thing near the ray's end or, failing that, the floor."""
    layout, frame = situation.things.layout, situation.things.frame
    start, step = upright(aim.origin, frame), upright(aim.direction, frame)
    if step[2] > -0.05:
        return None
    standing = layout.placed & ~layout.fixed & (not on_the_floor)
    points, radii = layout.points[standing], layout.radii[standing]
    reaches = (points[:, 2] - radii - start[2]) / step[2]
    apart = lengths((start + reaches[:, None] * step - points)[:, :2])
    near = (reaches > 0) & (apart < _SURFACE)
    if near.any():
        reach = reaches[near][apart[near].argmin()]
    else:
        reach = -start[2] / step[2] if up_in(frame)[2] else 0.0
    return aim.origin + reach * aim.direction if 0.2 < reach < _FARTHEST else None


def shift_for(
    situation: Situation, placing: Where, place: Choice, target: Choice | None
) -> Vector | None:
    """From a destination's centre to where the target is to go. None if that is not known."""
    if placing in _AT or not place.key:
        return 0.0, 0.0, 0.0
    things, matcher = situation.things, situation.matcher()
    at, up = things.index[place.key], np.array(up_in(things.frame))
    if place.thing.position is None:
        return None
    centre, sides = np.array(place.thing.position), situation.sides
    if placing is Where.NEXT_TO:
        towards = (target and target.thing.position) or matcher.viewers.robot or (0.0, 0.0, 0.0)
        ways = [np.array(towards) - centre]
    elif placing in _BESIDE:
        viewers = {Side.SPEAKER: matcher.viewers.speaker, Side.ROBOT: matcher.viewers.robot}
        eyes = [each for side, each in viewers.items() if sides in ("ask", side.name.lower())]
        if None in eyes:
            return None
        ways = [_BESIDE[placing] * (centre - each) for each in eyes]
        if placing in (Where.LEFT, Where.RIGHT):
            ways = [np.cross(up, way) for way in ways]
    else:
        return None
    ways = [flat / (lengths(flat) + 1e-9) for way in ways for flat in [way - up * (way @ up)]]
    if ways[0] @ ways[-1] < 0.5:
        return None
    clear = things.layout.radii[at] + (target.thing.size / 2 if target else 0.0) + _GAP
    return _vector(ways[0] * clear)


def _vector(array: Array) -> Vector:
    x, y, z = array.tolist()
    return x, y, z
