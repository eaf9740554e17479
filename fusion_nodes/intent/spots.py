"""Places that are not things: where a pointing ray meets a surface, and "next to the bowl"."""

import numpy as np

from fusion_nodes.arrays import Array, rows_of
from fusion_nodes.cues.direction import cosines
from fusion_nodes.cues.rays import RayModel, ray_geometry
from fusion_nodes.events import SceneObject, Vector
from fusion_nodes.intent.belief import Window
from fusion_nodes.intent.candidates import candidates_of
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import SPOT, Choice
from fusion_nodes.language.command import Side, Where
from fusion_nodes.language.layout import lengths, up_in, upright

_ON_A_THING = 2.2  # over sqrt(kappa): about the ray's median error
_STEADY = 0.1  # rad within which most of a gesture must stay
_SURFACE = 0.75  # m around a thing in which it is taken to stand on the surface that is meant
_FARTHEST = 8.0  # m
_GAP = 0.1  # m left between a thing and the one that it is put next to

_BESIDE = {Where.LEFT: 1, Where.RIGHT: -1, Where.BEHIND: 1, Where.FRONT: -1}
_AT = (Where.TO, Where.ON, Where.IN, Where.ABOVE)


def pointed_spot(
    situation: Situation, window: Window | None, aside: set[int], on_the_floor: bool
) -> SceneObject | None:
    """Where steady pointing meets a surface, if it is on no thing. `aside` are not surfaces."""
    everything = candidates_of(situation.things, portable=False)
    for name, model in situation.settings.stream_models.items():
        if not (isinstance(model, RayModel) and model.source.answers):
            continue
        if not (rays := situation.samples_of(name)):
            continue
        origins = rows_of([ray.origin for ray in rays])
        weights = window.emphasis(rays, model.source) if window else np.ones(len(rays))
        directions, free = rows_of([ray.direction for ray in rays]), np.ones(len(rays), bool)
        if everything.has_positions:
            directions, offsets = ray_geometry(rays, everything)
            radii = np.where(situation.things.layout.fixed, 0.0, everything.radii)
            on = model.cosines(directions, offsets, radii)
            on = np.nan_to_num(on, nan=-1.0) > np.cos(_ON_A_THING / (model.source.kappa + 1) ** 0.5)
            others = [at for at in aside if at >= 0]
            weights = weights * ~on[:, others].any(axis=1)
            directions, free = model.aimed(directions, offsets), ~on.any(axis=1)
        directions = directions / lengths(directions)[:, None]
        together = (cosines(directions, directions[None]) > np.cos(_STEADY)) * weights
        own = together[int(together.sum(axis=1).argmax())]
        if own.sum() > weights.sum() / 2 > 0 and own @ free > own.sum() / 2:
            origin, direction = own @ origins / own.sum(), own @ directions
            if (spot := _surface(situation, origin, direction, on_the_floor)) is not None:
                return SceneObject(SPOT, {"there": 1.0}, _vector(spot))
    return None


def _surface(
    situation: Situation, origin: Array, direction: Array, on_the_floor: bool
) -> Array | None:
    """The level of a thing near the ray's end or, failing that, the floor."""
    layout, frame = situation.things.layout, situation.things.frame
    start, step = upright(origin, frame), upright(direction / lengths(direction), frame)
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
    return origin + reach * direction / lengths(direction) if 0.2 < reach < _FARTHEST else None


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
    centre, sides = np.array(place.thing.position), situation.settings.sides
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
