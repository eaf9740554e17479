"""A stream's samples around a request, as one cue."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from fusion_nodes.arrays import TINY, Array, ones, softmax, total
from fusion_nodes.cues.detector import detector_likelihood
from fusion_nodes.cues.direction import cosines, heavy_tailed
from fusion_nodes.events import Ray, Scores
from fusion_nodes.intent.history import EPSILON, Stream
from fusion_nodes.intent.results import Evidence
from fusion_nodes.intent.stage import Stage
from fusion_nodes.settings.sources import RaySource, ScoresSource, StreamSource

# Enough for a lone ray on nothing to make "none of these" the likelier reading, and no more.
MISS_ODDS = 12.0


def window(streams: Sequence[Stream], source: StreamSource, start: float, end: float) -> list[Any]:
    """The samples around a span or, failing those, the last one that is not stale."""
    samples = [
        sample
        for stream in streams
        for sample in stream.between(start - source.before, end + source.after)
    ]
    if samples:
        return samples
    last = [stream.at(start) for stream in streams]
    recent = [sample for sample in last if 0 <= start - sample.time <= source.max_age + EPSILON]
    return sorted(recent, key=lambda sample: sample.time)[-1:]


def ray_evidence(rays: Sequence[Ray], source: RaySource, stage: Stage) -> Evidence | None:
    """Each ray is scored against the scene at its own time."""
    known = ~np.isnan(stage.positions[:, 0])
    placed = int(np.count_nonzero(known))
    if not placed:
        return None
    positions, radii = stage.positions_at([ray.time for ray in rays]), stage.radii
    if placed < len(known):
        positions, radii = positions[..., known, :], radii[known]
    angles = ray_angles(rays, positions, radii)
    shapes = softmax(heavy_tailed(np.cos(angles), source.kappa, source.tail))
    hits = on_target(angles, source.cone)
    if placed < len(known):
        padded = np.full((len(rays), len(known)), 1 / len(known))
        padded[:, known] = shapes * (placed / len(known))
        shapes = padded
    return _pooled(rays, source, shapes * hits[:, None], 1 - hits)


def ray_angles(rays: Sequence[Ray], positions: Array, radii: Array) -> Array:
    """From each ray to the edge of each object, shape (rays, objects)."""
    ends = np.array([(*ray.origin, *ray.direction) for ray in rays])
    # The tiny shift gives an object at the ray's own origin some direction.
    offsets = positions - (ends[:, None, :3] + 1e-12)
    angles = np.arccos(cosines(ends[:, 3:], offsets).clip(-1, 1))
    if radii.any():
        distances = np.sqrt((offsets * offsets).dot(ones(3)))
        angles = np.maximum(angles - np.arctan2(radii, distances), 0)
    return angles


def on_target(angles: Array, cone: float) -> Array:
    """For each ray: near 1 within the cone of any object, and near 0 beyond."""
    return 1 / (1 + (angles.min(axis=-1) / cone) ** 6)


def score_evidence(
    samples: Sequence[Scores],
    source: ScoresSource,
    index: Mapping[str, int],
    elsewhere: Container[str] = (),
) -> Evidence | None:
    """A score for an id that is neither in `index` nor `elsewhere` is a miss."""
    named = np.zeros((len(samples), max(index.values()) + 1))
    misses = np.zeros(len(samples))
    for row, sample in enumerate(samples):
        for name, share in zip(sample.ids, shares(sample, source).tolist(), strict=True):
            if name in index:
                named[row, index[name]] = share
            elif name not in elsewhere:
                misses[row] += share
    return _pooled(samples, source, named, misses) if named.any() or misses.any() else None


def shares(sample: Scores, source: ScoresSource) -> Array:
    """Probabilities that sum to less than 1 keep that sum: the rest says nothing."""
    likelihood = detector_likelihood(sample.scores, None, source.temperature, 0.0, source.scale)
    return (
        likelihood * min(sum(sample.scores), 1.0) if source.scale == "probability" else likelihood
    )


def _pooled(samples: Sequence[Any], source: StreamSource, named: Array, misses: Array) -> Evidence:
    """The mean over the samples: the person meant the target at one of those moments."""
    summed = ones(len(samples)).dot(named) + TINY
    mass = float(total(summed))
    scale = source.reliability / len(samples)
    times = [sample.time for sample in samples]
    miss = float(total(misses)) * scale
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
