"""Stable ids for detections that come with none, and a memory that bridges dropouts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import closest_pairs
from fusion_nodes.events import NOWHERE, SceneObject, check_scene
from fusion_nodes.language.text import words_of

MAX_DETECTIONS = 1000  # matching is quadratic

_MEMORY = 3.0  # s for which an object that reappears gets its old id
_MOST_UNSEEN = 200  # tracks that are remembered beyond a frame's own
_RELABEL_COST = 4.0  # a detection whose label has changed must be this much closer


class Sighting(NamedTuple):
    thing: SceneObject  # its id is empty if the detector gave none
    box: tuple[float, float, float] = NOWHERE  # centre and size in the image, in pixels


@dataclass
class _Track:
    sighting: Sighting
    seen: float
    is_ours: bool


class Tracker:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._tracks: dict[str, _Track] = {}
        self._numbers: Counter[str] = Counter()

    def clear(self) -> None:
        """Numbering goes on, so that an id never comes to mean another object."""
        self._tracks = {}

    def update(
        self, sightings: Sequence[Sighting], time: float, reach: float, hold: float
    ) -> list[SceneObject]:
        """What was sighted, and what was in the last `hold` seconds."""
        check_scene(
            [each.thing._replace(id=each.thing.id or f"#{at}") for at, each in enumerate(sightings)]
        )
        memory = max(hold, _MEMORY)
        recent = [each for each in self._tracks.items() if abs(time - each[1].seen) <= memory]
        # A detector that flickers must not make each frame cost more than the last.
        room = min(len(sightings) + _MOST_UNSEEN, MAX_DETECTIONS)
        if len(recent) > room:
            recent = sorted(recent, key=lambda each: each[1].seen)[-room:]
        self._tracks = dict(recent)
        nameless = [each for each in sightings if not each.thing.id]
        names = iter(self._match(nameless, reach))
        shown = {}
        for sighting in sightings:
            name = sighting.thing.id or next(names) or self._new_name(sighting)
            shown[name] = sighting.thing._replace(id=name)
            if name not in self._tracks or time >= self._tracks[name].seen:
                self._tracks[name] = _Track(
                    Sighting(shown[name], sighting.box), time, not sighting.thing.id
                )
        held = {
            name: each.sighting.thing
            for name, each in self._tracks.items()
            if 0 <= time - each.seen <= hold
        }
        return list((held | shown).values())

    def _match(self, sightings: Sequence[Sighting], reach: float) -> list[str]:
        """Closest pairs first: in space where both have a position, or else in the image."""
        known = [each.sighting for each in self._tracks.values() if each.is_ours]
        names = [""] * len(sightings)
        if not known or not sightings:
            return names
        new, old = (
            np.array([(*(each.thing.position or NOWHERE), *each.box) for each in side])
            for side in (sightings, known)
        )
        apart = new[:, None] - old
        costs = np.linalg.norm(apart[..., :3], axis=-1) / reach
        in_image = np.linalg.norm(apart[..., 3:5], axis=-1) / np.maximum(old[:, 5], 1.0)
        costs = np.nan_to_num(np.where(np.isnan(costs), in_image, costs), nan=1.0)
        same = np.array([_noun(each) for each in sightings])[:, None] == np.array(
            [_noun(each) for each in known]
        )
        costs = np.where(same, costs, costs * _RELABEL_COST + 0.01)
        for row, column in closest_pairs(costs).items():
            names[row] = known[column].thing.id
        return names

    def _new_name(self, sighting: Sighting) -> str:
        stem = self._prefix + ("_".join(words_of(_noun(sighting)))[:100] or "object")
        self._numbers[stem] += 1
        return f"{stem}_{self._numbers[stem]}"


def _noun(sighting: Sighting) -> str:
    labels = sighting.thing.labels
    return max(labels, key=labels.__getitem__, default="")
