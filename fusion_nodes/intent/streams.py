"""A stream's samples around a request, as one cue."""

from collections.abc import Container, Mapping, Sequence
from itertools import compress
from math import cos
from typing import Any

import numpy as np

from fusion_nodes.arrays import TINY, Array, has_nan, normalise, ones, peak, rows_of, softmax, total
from fusion_nodes.cues.detector import detector_likelihood
from fusion_nodes.cues.direction import corrected, cosines, heavy_tailed
from fusion_nodes.cues.places import up_in
from fusion_nodes.events import Ray, Scores
from fusion_nodes.intent.history import EPSILON, Stream
from fusion_nodes.intent.results import Evidence
from fusion_nodes.intent.stage import Stage
from fusion_nodes.settings.sources import NO_CORRECTION, RaySource, ScoresSource, StreamSource

# Enough for a lone ray on nothing to make "none of these" the likelier reading, and no more.
MISS_ODDS = 12.0
_ARMS_REACH = 1.0  # m; a hand or a person this near a ray's origin is the one who points

# Each sample's share for each hypothesis (samples, K), and for something else (samples,).
# What they leave short of 1 says nothing.
Shares = tuple[Array, Array]


def window(streams: Sequence[Stream], source: StreamSource, start: float, end: float) -> list[Any]:
    """The samples around a span or, failing those, the last one that is not stale."""
    if samples := between(streams, start - source.before, end + source.after):
        return samples
    last = [stream.at(start) for stream in streams]
    recent = [sample for sample in last if 0 <= start - sample.time <= source.max_age + EPSILON]
    return sorted(recent, key=lambda sample: sample.time)[-1:]


def between(streams: Sequence[Stream], start: float, end: float) -> list[Any]:
    return [sample for stream in streams for sample in stream.between(start, end)]


def without_resting(rays: list[Ray], stage: Stage, source: RaySource) -> list[Ray]:
    """An arm rests if it hangs and is on no object.

    In a tilted camera's frame, pointing can hang.
    """
    if not (source.rest and rays and stage.has_positions):
        return rays
    directions = rows_of([ray.direction for ray in rays])
    rests = cosines(np.array(up_in(stage.frame)), directions) < -cos(source.rest)
    if not np.count_nonzero(rests):
        return rays
    on_objects = ray_cosines(*ray_geometry(rays, stage), stage.radii, source) > cos(source.cone)
    return list(compress(rays, ~rests | on_objects.any(axis=1)))


def ray_geometry(rays: Sequence[Ray], stage: Stage) -> tuple[Array, Array]:
    """Directions (rays, 3), and offsets (rays, K, 3) to the objects at each ray's own time."""
    origins, directions = (
        rows_of([ray.origin for ray in rays]),
        rows_of([ray.direction for ray in rays]),
    )
    positions = stage.positions_at([ray.time for ray in rays])
    # The tiny shift gives an object at the ray's own origin some direction.
    return directions, positions - (origins[:, None] + 1e-12)


def _aimed(directions: Array, offsets: Array, source: RaySource) -> Array:
    """With the source's gain and bias, about the middle of the objects that have a position."""
    if source.correction == NO_CORRECTION:
        return directions
    placed = np.nan_to_num(offsets) if has_nan(offsets) else offsets
    return corrected(directions, ones(offsets.shape[-2]) @ placed, *source.correction)


def ray_cosines(directions: Array, offsets: Array, radii: Array, source: RaySource) -> Array:
    """Of the angle from each ray to the edge of each object. NaN where it has no position."""
    some_unplaced = has_nan(offsets)
    directions = _aimed(directions, offsets, source)
    if some_unplaced:
        unplaced = np.isnan(offsets[..., 0])
        offsets = np.where(unplaced[..., None], 1.0, offsets)
    cosine = np.maximum(np.minimum(cosines(directions, offsets), 1.0), -1.0)
    if radii.item(radii.argmax()):
        to_edge = np.arctan2(radii, np.sqrt((offsets * offsets) @ ones(3)))
        cosine = np.cos(np.maximum(np.arccos(cosine) - to_edge, 0))
    return np.where(unplaced, np.nan, cosine) if some_unplaced else cosine


def ray_shares(cosine: Array, source: RaySource, count: Any) -> Shares:
    """An object with no position keeps its share of 1 / count."""
    if has_nan(cosine):
        unplaced = np.isnan(cosine)
        cosine = np.where(unplaced, -1.0, cosine)
        shapes = softmax(np.where(unplaced, -1e9, heavy_tailed(cosine, source.kappa, source.tail)))
        shapes = np.where(unplaced, 1.0, shapes * total(1.0 - unplaced)) / count
    else:
        # No logit is above 0, and the trace keeps a ray that misses everything defined.
        shapes = normalise(np.exp(heavy_tailed(cosine, source.kappa, source.tail)) + TINY)
    hits = 1 / (1 + (np.arccos(peak(cosine)[:, 0]) / source.cone) ** 6)
    misses = 1 - hits
    return shapes * (hits + source.strays * misses if source.strays else hits)[:, None], misses


def shares_of_rays(rays: Sequence[Ray], stage: Stage, source: RaySource) -> Shares:
    """A ray is a miss as far as it fits a chair or a person better than every hypothesis."""
    directions, offsets = ray_geometry(rays, stage)
    cosine = ray_cosines(directions, offsets, stage.radii, source)
    named, misses = ray_shares(cosine, source, len(stage.ids))
    if not (stage.ignored and len(stage.decoys)):
        return named, misses
    directions = _aimed(directions, offsets, source)
    aside = stage.decoys - (rows_of([ray.origin for ray in rays])[:, None] + 1e-12)
    is_own_body = np.linalg.norm(aside, axis=-1) < _ARMS_REACH
    theirs = np.where(is_own_body, -1.0, np.minimum(cosines(directions, aside), 1.0))
    own, rival = (
        heavy_tailed(peak(each), source.kappa, source.tail)
        for each in (np.nan_to_num(cosine, nan=-1.0), theirs)
    )
    kept = np.exp(np.minimum(own - rival, 0.0))
    return named * kept, 1 - (1 - misses) * kept[:, 0]


def score_shares(
    samples: Sequence[Scores],
    source: ScoresSource,
    index: Mapping[str, int],
    elsewhere: Container[str] = (),
) -> Shares:
    """A score for an id that is neither in `index` nor `elsewhere` is a miss."""
    named = np.zeros((len(samples), max(index.values()) + 1))
    misses = np.zeros(len(samples))
    for row, sample in enumerate(samples):
        for name, share in zip(sample.ids, tempered(sample.scores, source).tolist(), strict=True):
            if name in index:
                named[row, index[name]] = share
            elif name not in elsewhere:
                misses[row] += share
    return named, misses


def tempered(scores: Any, source: ScoresSource) -> Array:
    """Probabilities that sum to less than 1 keep that sum: the rest says nothing."""
    values = np.asarray(scores, float)
    likelihood = detector_likelihood(values, None, source.temperature, 0.0, source.scale)
    return (
        likelihood * np.minimum(total(values), 1.0) if source.scale == "probability" else likelihood
    )


def likelihoods_of(named: Array, reliability: float, count: Any) -> Array:
    """r times the shares, and the rest spread evenly."""
    return reliability * named + (1 - reliability * total(named)) / count


def pooled(
    samples: Sequence[Any], source: StreamSource, shares: Shares, emphasis: Array | None = None
) -> Evidence:
    """The mean over the samples: the person meant the target at one of those moments."""
    named, misses = shares
    emphasis = ones(len(samples)) if emphasis is None else emphasis
    summed = emphasis.dot(named) + TINY
    mass, scale = total(summed), source.reliability / total(emphasis)
    times = [sample.time for sample in samples]
    miss = float(emphasis.dot(misses)) * scale
    return Evidence(
        samples[0].source,
        min(times),
        max(times),
        summed / mass,
        mass * scale,
        miss,
        MISS_ODDS,
        source.theta,
    )
