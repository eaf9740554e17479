"""The hypotheses at a moment, or over the span of a request."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from fusion_nodes.arrays import TINY, Array, ones, softmax
from fusion_nodes.cues.keywords import words_of
from fusion_nodes.cues.vocabulary import FIRM_SHARE, Labels, best_scores
from fusion_nodes.events import NOWHERE, Scene, SceneObject
from fusion_nodes.intent.history import History
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import SceneSource

_DROPOUT = 0.3  # s; an object that is missing for less than this has not gone


class Stage:
    """Every object seen from `start` to `end`, so that a dropped detection hides no rival."""

    def __init__(self, history: History, settings: Settings, start: float, end: float) -> None:
        self._settings = settings
        self._streams = [
            (history.scenes[name], source)
            for name, source in settings.of_kind(SceneSource).items()
            if name in history.scenes
        ]
        scenes = self._scenes(start, end)
        self.frame = settings.frame or next((scene.frame for scene, _ in scenes), "")
        self._scenes_shown = [scene for scene, _ in scenes]
        found = self._objects(scenes)
        # Sorted, so that no tie depends on the order in which a detector lists things.
        self.ids: Sequence[str] = settings.hypotheses or sorted(found)
        self.objects = [self._described(name, found) for name in self.ids]

    @cached_property
    def labels(self) -> Labels:
        return [each.labels or {each.id: 1.0} for each in self.objects]

    @cached_property
    def existence(self) -> Array:
        return best_scores(self.labels) + 1e-6

    @cached_property
    def prior(self) -> Array:
        """How much more often than average each is meant."""
        logs = self._settings.fitted.prior
        if not (logs and self.ids):
            return ones(len(self.ids))
        return softmax(np.array([logs.get(name, 0.0) for name in self.ids])) * len(self.ids) + TINY

    @cached_property
    def positions(self) -> Array:
        return np.array([each.position or NOWHERE for each in self.objects]).reshape(-1, 3)

    @cached_property
    def has_positions(self) -> bool:
        return any(each.position for each in self.objects)

    @cached_property
    def radii(self) -> Array:
        return np.array([each.size for each in self.objects]) / 2

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.ids)}

    def positions_at(self, times: Sequence[float]) -> Array:
        """Shape (times, K, 3), or (K, 3) if nothing moved."""
        frames = [[stream.at(time) for stream, _ in self._streams] for time in times]
        arrays: dict[tuple[int, ...], Array] = {tuple(map(id, self._scenes_shown)): self.positions}
        keys = [tuple(map(id, scenes)) for scenes in frames]
        for key, scenes in zip(keys, frames, strict=True):
            if key not in arrays:
                arrays[key] = self._moved(scenes)
        return arrays[keys[0]] if len(set(keys)) == 1 else np.array([arrays[key] for key in keys])

    def present(self, now: float) -> dict[str, SceneObject]:
        """The hypotheses that are still there, with their newest positions."""
        newest = max((stream.times[-1] for stream, _ in self._streams), default=now)
        found = self._objects(self._scenes(now, now))
        if found or self._scenes(now, now):
            found = (
                self._objects(self._scenes(min(newest, now) - _DROPOUT, now, held=False)) | found
            )
        fixed = self._settings.hypotheses
        return {name: self._described(name, found) for name in self.ids if fixed or name in found}

    def _scenes(
        self, start: float, end: float, held: bool = True
    ) -> list[tuple[Scene, SceneSource]]:
        """Oldest first. `held` includes the scene that was in force at the start."""
        scenes = []
        for stream, source in self._streams:
            own = stream.between(start, end) if end > start else []
            first = stream.at(start)
            if held and abs(first.time - start) <= source.max_age and not (own and own[0] is first):
                own.insert(0, first)
            scenes += [(scene, source) for scene in own]
        return sorted(scenes, key=lambda pair: pair[0].time)

    def _objects(self, scenes: list[tuple[Scene, SceneSource]]) -> dict[str, SceneObject]:
        found: dict[str, SceneObject] = {}
        sources: dict[str, SceneSource] = {}
        for scene, source in scenes:
            named = {each.id: each for each in scene.objects}
            found.update(named)
            sources.update(dict.fromkeys(named, source))
        return {
            name: each
            for name, each in found.items()
            if self._settings.hypotheses or not _is_ignored(each, sources[name].ignore)
        }

    def _described(self, name: str, found: dict[str, SceneObject]) -> SceneObject:
        if not self._settings.hypotheses:
            return found[name]
        seen = found.get(name, SceneObject(name, {}))
        position = self._settings.fixed_positions.get(name, seen.position)
        return SceneObject(name, {**seen.labels, name: 1.0}, position, seen.size)

    def _moved(self, scenes: list[Scene]) -> Array:
        fixed = self._settings.fixed_positions
        then = {each.id: each.position for scene in scenes for each in scene.objects} | fixed
        rows = [then.get(each.id) or each.position or NOWHERE for each in self.objects]
        return np.array(rows).reshape(-1, 3)


def _is_ignored(thing: SceneObject, ignore: tuple[str, ...]) -> bool:
    """Judged by the best label and any nearly as good, so a cup that might be a chair stays."""
    ignored = _ignored_among(tuple(thing.labels), ignore)
    if not ignored:
        return False
    return max(thing.labels[label] for label in ignored) >= 2 * FIRM_SHARE * max(
        thing.labels.values()
    )


@lru_cache(maxsize=4096)
def _ignored_among(labels: tuple[str, ...], ignore: tuple[str, ...]) -> list[str]:
    unwanted = {"".join(words_of(label)) for label in ignore}
    return [label for label in labels if "".join(words_of(label)) in unwanted]
