"""Stable ids for detections whose own are absent or useless, and a memory that bridges dropouts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import dist
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, closest_pairs
from fusion_nodes.events import MAX_NAME, NOWHERE, SceneObject
from fusion_nodes.language.text import words_of

MAX_DETECTIONS = 1000  # matching is quadratic

_MEMORY = 3.0  # s for which an object that reappears gets its old id
_MOST_UNSEEN = 200  # tracks that are remembered beyond a frame's own
_SAME_PLACE = 0.2  # of the reach: how far a thing seems to move between frames when it is still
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
        self._repeated: set[str] = set()  # ids that have stood for two things at once

    def clear(self) -> None:
        """Numbering goes on, so that an id never comes to mean another object."""
        self._tracks = {}

    def update(
        self, sightings: Sequence[Sighting], time: float, reach: float, hold: float
    ) -> list[SceneObject]:
        """What was sighted, and what was in the last `hold` seconds."""
        sightings = self._with_useful_ids(sightings)
        memory = max(hold, _MEMORY)
        recent = [each for each in self._tracks.items() if abs(time - each[1].seen) <= memory]
        # A detector that flickers must not make each frame cost more than the last.
        room = min(len(sightings) + _MOST_UNSEEN, MAX_DETECTIONS)
        if len(recent) > room:
            recent = sorted(recent, key=lambda each: each[1].seen)[-room:]
        self._tracks = dict(recent)
        nameless = [each for each in sightings if not each.thing.id]
        ours = [each.sighting for each in self._tracks.values() if each.is_ours]
        matched = closest_pairs(_costs(nameless, ours, reach)) if nameless and ours else {}
        names = (ours[matched[at]].thing.id if at in matched else "" for at in count())
        shown, before = {}, {name: each.sighting for name, each in self._tracks.items()}
        for sighting in sightings:
            name = sighting.thing.id or next(names) or self._new_name(sighting)
            shown[name] = Sighting(sighting.thing._replace(id=name), sighting.box)
            if name not in self._tracks or time >= self._tracks[name].seen:
                self._tracks[name] = _Track(shown[name], time, not sighting.thing.id)
        held = {
            name: each.sighting
            for name, each in self._tracks.items()
            if name not in shown and 0 <= time - each.seen <= hold
        }
        for name in _renamed(held, shown, before, reach) if held else ():
            del held[name], self._tracks[name]
        return [each.thing for each in (held | shown).values()]

    def _with_useful_ids(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """Trackers write "-1" for a thing that they do not follow yet."""
        given = Counter(each.thing.id for each in sightings)
        repeated = {name for name, times in given.items() if times > 1}
        self._repeated = repeated | (
            self._repeated if len(self._repeated) < _MOST_UNSEEN else set()
        )
        return [
            Sighting(thing._replace(id=""), box)
            if thing.id in self._repeated or thing.id == "-1" or len(thing.id) > MAX_NAME
            else Sighting(thing, box)
            for thing, box in sightings
        ]

    def _new_name(self, sighting: Sighting) -> str:
        stem = self._prefix + ("_".join(words_of(_noun(sighting)))[:100] or "object")
        self._numbers[stem] += 1
        return f"{stem}_{self._numbers[stem]}"


def _renamed(
    held: Mapping[str, Sighting],
    shown: Mapping[str, Sighting],
    before: Mapping[str, Sighting],
    reach: float,
) -> list[str]:
    """The unseen ids whose things are in view under another. Held, each would be its own twin."""
    new = [each for name, each in shown.items() if _has_jumped(before.get(name), each, reach)]
    if not new:
        return []
    names = list(held)
    pairs = closest_pairs(_costs(new, list(held.values()), reach * _SAME_PLACE))
    return [names[at] for at in pairs.values()]


def _has_jumped(before: Sighting | None, after: Sighting, reach: float) -> bool:
    if before is None or not (before.thing.position and after.thing.position):
        return before is None
    return dist(before.thing.position, after.thing.position) > reach * _SAME_PLACE


def _costs(sightings: Sequence[Sighting], known: Sequence[Sighting], reach: float) -> Array:
    """Up to 1 where two may be one: in space where both have a position, or else in the image."""
    new, old = (
        np.array([(*(each.thing.position or NOWHERE), *each.box) for each in side])
        for side in (sightings, known)
    )
    apart = new[:, None] - old
    costs = np.linalg.norm(apart[..., :3], axis=-1) / reach
    in_image = np.linalg.norm(apart[..., 3:5], axis=-1) / np.maximum(old[:, 5], 1.0)
    costs = np.nan_to_num(np.where(np.isnan(costs), in_image, costs), nan=1.0)
    nouns = (np.array([_noun(each) for each in side]) for side in (sightings, known))
    return np.where(np.equal.outer(*nouns), costs, costs * _RELABEL_COST + 0.01)


def _noun(sighting: Sighting) -> str:
    labels = sighting.thing.labels
    return max(labels, key=labels.__getitem__, default="")
