"""The hypotheses at a moment, or over the span of a request."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from fusion_nodes.arrays import TINY, Array, ones, rows_of, softmax
from fusion_nodes.cues.keywords import words_of
from fusion_nodes.cues.vocabulary import Labels, best_scores
from fusion_nodes.events import NOWHERE, Scene, SceneObject
from fusion_nodes.intent.history import History
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import SceneSource

_DROPOUT = 0.3  # s; an object that is missing for less than this has not gone
_HOLDS = 0.5  # m from the centre of furniture or a person, within which a thing is on or with it


def stage_of(history: History, settings: Settings, start: float, end: float) -> "Stage":
    """Rays come more often than scenes, so the last stage is usually the next one too."""
    scenes, last = _scenes(history, settings, start, end), history.last_stage
    if not (last and last.settings is settings and last.key == tuple(map(id, scenes))):
        history.last_stage = Stage(history, settings, scenes)
    return history.last_stage


class Stage:
    """Every object in the scenes, so that a dropped detection hides no rival."""

    def __init__(self, history: History, settings: Settings, scenes: list[Scene]) -> None:
        self.settings, self._history, self._scenes = settings, history, scenes
        self.key = tuple(map(id, scenes))
        self.frame = settings.frame or (scenes[0].frame if scenes else "")
        found, self.ignored = self._objects(scenes)
        # Sorted, so that no tie depends on the order in which a detector lists things.
        self.ids: Sequence[str] = settings.hypotheses or sorted(found)
        self.objects = self._described(self.ids, found)

    @cached_property
    def labels(self) -> Labels:
        return [each.labels or {each.id: 1.0} for each in self.objects]

    @cached_property
    def existence(self) -> Array:
        return best_scores(self.labels) + 1e-6

    @cached_property
    def prior(self) -> Array:
        """How much more often than average each is meant."""
        logs = self.settings.fitted.prior
        if not (logs and self.ids):
            return ones(len(self.ids))
        return softmax(np.array([logs.get(name, 0.0) for name in self.ids])) * len(self.ids) + TINY

    @cached_property
    def positions(self) -> Array:
        return rows_of([each.position or NOWHERE for each in self.objects])

    @cached_property
    def has_positions(self) -> bool:
        return any(each.position for each in self.objects)

    @cached_property
    def radii(self) -> Array:
        return np.array([each.size for each in self.objects]) / 2

    @cached_property
    def decoys(self) -> Array:
        """Where the ignored objects are, but for any that holds a hypothesis, as a table does."""
        placed = [each for each in self.ignored if each.position]
        centres = rows_of([each.position for each in placed])
        reaches = np.array([max(each.size / 2, _HOLDS) for each in placed])
        apart = np.linalg.norm(centres[:, None] - self.positions, axis=-1)
        return centres[~(apart <= reaches[:, None]).any(axis=1)]

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.ids)}

    def positions_at(self, times: Sequence[float]) -> Array:
        """Shape (times, K, 3), or (K, 3) if nothing moved."""
        positions = self.positions
        for stream in self._history.scenes.values():
            if self.key != (id(stream.at(min(times))),) or self.key != (id(stream.at(max(times))),):
                then = np.array([self._placed(stream.at(time)) for time in times])
                positions = np.where(np.isnan(then), positions, then)
        return positions

    def present(self, now: float) -> dict[str, SceneObject]:
        """The hypotheses that are still there, with their newest positions."""
        scenes = _scenes(self._history, self.settings, now, now)
        if scenes:
            since = scenes[-1].time - _DROPOUT
            scenes = [
                each
                for each in _scenes(self._history, self.settings, since, now)
                if each.time >= since
            ] + scenes
        found, _ = self._objects(scenes)
        names = [name for name in self.ids if self.settings.hypotheses or name in found]
        return dict(zip(names, self._described(names, found), strict=True))

    def _objects(self, scenes: list[Scene]) -> tuple[dict[str, SceneObject], list[SceneObject]]:
        """The hypotheses by id, and the objects that are ignored."""
        found: dict[str, SceneObject] = {}
        ignored: list[SceneObject] = []
        sources = self.settings.of_kind(SceneSource)
        for name in reversed(dict.fromkeys(scene.source for scene in reversed(scenes))):
            own = _pooled([scene for scene in scenes if scene.source == name])
            found.update(own)
            if not self.settings.hypotheses:
                labels = frozenset(chain.from_iterable([each.labels for each in own.values()]))
                if unwanted := _ignored_among(labels, sources[name].ignore):
                    ignored += [
                        found.pop(each.id) for each in own.values() if _is_mainly(each, unwanted)
                    ]
        return found, ignored

    def _described(self, names: Sequence[str], found: dict[str, SceneObject]) -> list[SceneObject]:
        if not self.settings.hypotheses:
            return [found[name] for name in names]
        seen, fixed = (
            (found.get(name, SceneObject(name, {})) for name in names),
            self.settings.fixed_positions,
        )
        return [
            each._replace(
                labels={**each.labels, each.id: 1.0}, position=fixed.get(each.id, each.position)
            )
            for each in seen
        ]

    def _placed(self, scene: Scene) -> Array:
        """Where a scene has these hypotheses, or NaN.

        It is kept with the scene, for the next rays.
        """
        fixed = self.settings.fixed_positions
        if scene.memo is None or scene.memo[:2] != (self.ids, fixed):
            then = {each.id: each.position for each in scene.objects} | fixed
            scene.memo = self.ids, fixed, rows_of([then.get(name) or NOWHERE for name in self.ids])
        return scene.memo[2]


def _scenes(history: History, settings: Settings, start: float, end: float) -> list[Scene]:
    """Oldest first, from the one that was in force at the start."""
    scenes = []
    for name, source in settings.of_kind(SceneSource).items():
        if stream := history.scenes.get(name):
            own, first = stream.between(start, end) if end > start else [], stream.at(start)
            if abs(first.time - start) <= source.max_age and not (own and own[0] is first):
                scenes.append(first)
            scenes += own
    return sorted(scenes, key=lambda scene: scene.time) if len(scenes) > 1 else scenes


def _pooled(scenes: list[Scene]) -> dict[str, SceneObject]:
    """Each object as last seen, with its mean label scores, so that one frame cannot rename it."""
    if len(scenes) == 1:
        return {each.id: each for each in scenes[0].objects}
    sightings: dict[str, list[SceneObject]] = defaultdict(list)
    for scene in scenes:
        for each in scene.objects:
            sightings[each.id].append(each)
    pooled = {}
    for name, own in sightings.items():
        sums: dict[str, float] = defaultdict(float)
        for each in own:
            for label, score in each.labels.items():
                sums[label] += score
        pooled[name] = own[-1]._replace(labels={key: sums[key] / len(own) for key in sums})
    return pooled


def _is_mainly(thing: SceneObject, labels: frozenset[str]) -> bool:
    """By its best label and any nearly as good, so that a cup which might be a chair stays."""
    if labels.isdisjoint(thing.labels):
        return False
    return 2 * max(thing.labels.get(label, 0.0) for label in labels) >= max(thing.labels.values())


@lru_cache(maxsize=256)
def _ignored_among(labels: frozenset[str], ignore: tuple[str, ...]) -> frozenset[str]:
    unwanted = {"".join(words_of(label)) for label in ignore}
    return frozenset(label for label in labels if "".join(words_of(label)) in unwanted)
