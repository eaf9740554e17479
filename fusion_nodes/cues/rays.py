"""The cue model of gaze and pointing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from math import cos, hypot
from typing import Any

import numpy as np

from fusion_nodes.arrays import (
    TINY,
    Array,
    has_nan,
    normalise,
    ones,
    peak,
    rows_of,
    softmax,
    total,
)
from fusion_nodes.cues.direction import corrected, cosines, heavy_tailed
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.cues.model import Hypotheses, Shares, StreamModel
from fusion_nodes.events import Ray
from fusion_nodes.language.layout import up_in
from fusion_nodes.settings.sources import NO_CORRECTION, RaySource

_ARMS_REACH = 1.0  # m; a hand or a person this near a ray's origin is the one who points


def ray_geometry(rays: Sequence[Ray], hypotheses: Hypotheses) -> tuple[Array, Array]:
    """Directions (rays, 3), and offsets (rays, K, 3) to the objects at each ray's own time."""
    origins = rows_of([ray.origin for ray in rays])
    positions = hypotheses.positions_at([ray.time for ray in rays])
    # The tiny shift gives an object at the ray's own origin some direction.
    return rows_of([ray.direction for ray in rays]), positions - (origins[:, None] + 1e-12)


@dataclass
class RayModel(StreamModel[RaySource]):
    lateness: float = 0.0  # log weight of the last sample against the middle one

    def evidence(
        self, samples: Sequence[Any], hypotheses: Hypotheses, shares: Shares, emphasis: Array | None
    ) -> Evidence:
        if self.lateness and emphasis is None:
            times = np.array([each.time for each in samples])
            emphasis = np.exp(2 * self.lateness * (times - times.mean()) / (np.ptp(times) + TINY))
        return super().evidence(samples, hypotheses, shares, emphasis)

    def usable(self, samples: list[Ray], hypotheses: Hypotheses) -> list[Ray]:
        """Without other frames, or an arm that hangs and is on no object.

        In a tilted camera's frame, pointing can hang.
        """
        frame = hypotheses.frame
        rays = [ray for ray in samples if ray.frame in (frame, "")] if frame else samples
        if not (self.source.rest and rays and hypotheses.has_positions):
            return rays
        hanging = self.hanging(rays, frame)
        if not any(hanging):
            return rays
        cosine = self.cosines(*ray_geometry(rays, hypotheses), hypotheses.radii)
        is_on_a_thing = (cosine > cos(self.source.cone)).any(axis=1)
        return list(compress(rays, ~np.array(hanging) | is_on_a_thing))

    def hanging(self, rays: Sequence[Ray], frame: str) -> list[bool]:
        (a, b, c), limit = up_in(frame), -cos(self.source.rest)
        directions = (ray.direction for ray in rays)
        return [a * x + b * y + c * z < limit * hypot(x, y, z) for x, y, z in directions]

    def shares(self, samples: Sequence[Ray], hypotheses: Hypotheses) -> Shares:
        """A ray is a miss as far as it fits a chair or a person better than every hypothesis."""
        source, (directions, offsets) = self.source, ray_geometry(samples, hypotheses)
        cosine = self.cosines(directions, offsets, hypotheses.radii)
        if hypotheses.hidden is not None:
            cosine = np.where(hypotheses.hidden, -1.0, cosine)
        named, misses = self.shares_at(cosine, len(hypotheses.ids))
        if not len(hypotheses.decoys):
            return named, misses
        aside = hypotheses.decoys - (rows_of([ray.origin for ray in samples])[:, None] + 1e-12)
        is_own_body = np.linalg.norm(aside, axis=-1) < _ARMS_REACH
        theirs = np.minimum(cosines(self.aimed(directions, offsets), aside), 1.0)
        own, rival = (
            heavy_tailed(peak(each), source.kappa, source.tail)
            for each in (np.nan_to_num(cosine, nan=-1.0), np.where(is_own_body, -1.0, theirs))
        )
        kept = np.exp(np.minimum(own - rival, 0.0))
        return named * kept, 1 - (1 - misses) * kept[:, 0]

    def aimed(self, directions: Array, offsets: Array) -> Array:
        """With the gain and the bias, about the middle of the objects that have a position."""
        if self.source.correction == NO_CORRECTION:
            return directions
        placed = np.nan_to_num(offsets) if has_nan(offsets) else offsets
        return corrected(directions, ones(offsets.shape[-2]) @ placed, *self.source.correction)

    def cosines(self, directions: Array, offsets: Array, radii: Array) -> Array:
        """Of the angle from each ray to the edge of each object. NaN where it has no position."""
        some_unplaced = has_nan(offsets)
        directions = self.aimed(directions, offsets)
        if some_unplaced:
            unplaced = np.isnan(offsets[..., 0])
            offsets = np.where(unplaced[..., None], 1.0, offsets)
        cosine = np.maximum(np.minimum(cosines(directions, offsets), 1.0), -1.0)
        if radii.item(radii.argmax()):
            to_edge = np.arctan2(radii, np.sqrt((offsets * offsets) @ ones(3)))
            cosine = np.cos(np.maximum(np.arccos(cosine) - to_edge, 0))
        return np.where(unplaced, np.nan, cosine) if some_unplaced else cosine

    def shares_at(self, cosine: Array, count: Any) -> Shares:
        """An object with no position keeps its share of 1 / count."""
        source = self.source
        if has_nan(cosine):
            unplaced = np.isnan(cosine)
            cosine = np.where(unplaced, -1.0, cosine)
            logits = np.where(unplaced, -1e9, heavy_tailed(cosine, source.kappa, source.tail))
            shapes = np.where(unplaced, 1.0, softmax(logits) * total(1.0 - unplaced)) / count
        else:
            # No logit is above 0, and the trace keeps a ray that misses everything defined.
            shapes = normalise(np.exp(heavy_tailed(cosine, source.kappa, source.tail)) + TINY)
        hits = 1 / (1 + (np.arccos(peak(cosine)[:, 0]) / source.cone) ** 6)
        misses = 1 - hits
        return shapes * (hits + source.strays * misses if source.strays else hits)[:, None], misses
