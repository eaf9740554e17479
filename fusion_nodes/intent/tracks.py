"""Following things from scene to scene by place and labels, whatever ids a detector gives."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import dist, inf

import numpy as np

from fusion_nodes.arrays import closest_pairs, rows_of
from fusion_nodes.events import NOWHERE, Scene, SceneObject

_STILL = 0.03  # m; an id that has moved less is on the same thing
_REACH = 0.15  # m that a thing may be from where it was, when its id changes
_ALIKE = 0.6  # of their labels that two sightings of one thing share
_MOST_PAIRED = 300  # among more things than this that have all moved, ids are trusted


class Tracks:
    """One source's things, each under a key: the id that it first had."""

    def __init__(self, scenes: Iterable[Scene]) -> None:
        self._sightings: dict[str, list[tuple[float, SceneObject]]] = {}
        self._keys: dict[str, str] = {}  # by the id of the last sighting
        self.renamed: dict[int, dict[str, str]] = {}  # by scene, the ids that are not their key
        for scene in scenes:
            self._add(scene)

    def pooled(self, since: float = -inf) -> dict[str, SceneObject]:
        """Each thing as last seen, with mean label scores, so that one frame cannot rename it."""
        pooled = {}
        for key, sightings in self._sightings.items():
            if recent := [thing for time, thing in sightings if time >= since]:
                sums: dict[str, float] = defaultdict(float)
                for thing in recent:
                    for label, score in thing.labels.items():
                        sums[label] += score / len(recent)
                pooled[key] = recent[-1]._replace(labels=dict(sums))
        return pooled

    def _add(self, scene: Scene) -> None:
        keys, unsure = {}, []
        for thing in scene.objects:
            key = self._keys.get(thing.id)
            if key is not None and _is_still(self._last(key), thing):
                keys[thing.id] = key
            else:
                unsure.append(thing)
        if unsure:
            taken = set(keys.values())
            keys |= self._paired(unsure, [key for key in self._sightings if key not in taken])
        renamed = self.renamed[id(scene)] = {}
        for thing in scene.objects:
            key = keys.get(thing.id) or self._new_key(thing.id)
            if key in self._sightings and self._keys.get(was := self._last(key).id) == key:
                del self._keys[was]
            self._keys[thing.id] = key
            self._sightings.setdefault(key, []).append((scene.time, thing))
            if key != thing.id:
                renamed[thing.id] = key

    def _paired(self, things: list[SceneObject], keys: list[str]) -> dict[str, str]:
        if not keys or max(len(things), len(keys)) > _MOST_PAIRED:
            return {each.id: self._keys[each.id] for each in things if each.id in self._keys}
        known = [self._last(key) for key in keys]
        new, old = (rows_of([each.position or NOWHERE for each in own]) for own in (things, known))
        costs = np.nan_to_num(np.linalg.norm(new[:, None] - old, axis=-1) / _REACH, nan=1.0)
        same_id = np.array([each.id for each in things])[:, None] == [each.id for each in known]
        for row, column in np.argwhere(same_id | (costs <= 1)).tolist():
            alike, cost = _overlap(things[row].labels, known[column].labels), costs[row, column]
            if same_id[row, column] and (alike >= _ALIKE or cost <= 1):
                costs[row, column] = min(cost / 2, 0.99)
            elif alike < _ALIKE:
                costs[row, column] = inf
        return {things[row].id: keys[column] for row, column in closest_pairs(costs).items()}

    def _last(self, key: str) -> SceneObject:
        return self._sightings[key][-1][1]

    def _new_key(self, name: str) -> str:
        return self._new_key(name + "'") if name in self._sightings else name


def _is_still(before: SceneObject, after: SceneObject) -> bool:
    if before.position is None or after.position is None:
        return True
    return dist(before.position, after.position) < _STILL


def _overlap(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    if first.keys() == second.keys() and len(first) < 2:
        return float(bool(first))
    sums = sum(first.values()) + 1e-9, sum(second.values()) + 1e-9
    return sum(min(first[each] / sums[0], second.get(each, 0.0) / sums[1]) for each in first)
