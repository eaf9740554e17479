"""Everything in the scene over a span of time, and where each thing has got to since."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import chain
from math import ceil
from typing import NamedTuple

import numpy as np

from fusion_nodes.events import Scene, SceneObject
from fusion_nodes.intent.history import History
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.tracks import Tracks
from fusion_nodes.language.layout import Layout
from fusion_nodes.language.lexicon import Kind, lexicon
from fusion_nodes.language.names import Names
from fusion_nodes.language.text import words_of
from fusion_nodes.settings.sources import SceneSource

SPOT, SPEAKER = "(spot)", "(speaker)"  # the ids of places that have none

_OCCLUSION = 1.0  # s; a thing that is missing for less than this has not gone
_MOST_SIGHTINGS = 4000  # followed in one span, so that a large scene cannot hold up a stop
_STILL_ITS_LABEL = 0.15  # of a thing's best label
_FIXED = (Kind.FURNITURE, Kind.PLACE, Kind.PERSON)


def things_in(history: History, settings: Settings, start: float, end: float) -> "Things":
    """Rays come more often than scenes, so the last answer is usually the next one too."""
    scenes, last = history.scenes_in(settings.scene_ages, start, end), history.last_things
    if not (last and last.settings is settings and last.key == tuple(map(id, scenes))):
        history.last_things, history.last_candidates = Things(history, settings, scenes), {}
    return history.last_things


class Things:
    """Every object in the scenes, so that a dropped detection hides no rival.

    The first `portable` of them may be carried. Ignored objects and named places follow.
    """

    def __init__(self, history: History, settings: Settings, scenes: list[Scene]) -> None:
        self.history, self.settings, self.scenes = history, settings, scenes
        self.key = tuple(map(id, scenes))
        self.frame = settings.frame or (scenes[0].frame if scenes else "")
        self._renamed: dict[int, dict[str, str]] = {}
        self._followed: tuple[float, dict[str, SceneObject]] | None = None
        found, ignored = {}, {}
        for name, own in _by_source(scenes).items():
            if len(own) == 1:
                seen = {each.id: each for each in own[0].objects}
            else:
                tracks = Tracks(_thinned(own))
                seen = tracks.pooled()
                self._renamed |= tracks.renamed
            found.update(seen)
            for key in () if settings.hypotheses else self._ignored(name, seen):
                ignored[key] = found.pop(key)
        # Sorted, so that no tie depends on the order in which a detector lists things.
        portable = self._listed(found) or {key: found[key] for key in sorted(found)}
        self.portable = len(portable)
        others = dict(sorted(ignored.items())) | {each.id: each for each in settings.named_places}
        self.by_key = portable | {key: each for key, each in others.items() if key not in portable}
        self.keys, self.objects = list(self.by_key), list(self.by_key.values())

    @cached_property
    def index(self) -> dict[str, int]:
        return {key: at for at, key in enumerate(self.keys)}

    @cached_property
    def names(self) -> Names:
        return Names(self.objects, self.settings.synonyms)

    @cached_property
    def loose_names(self) -> Names:
        """For a source on which any one word is as good as all."""
        return Names(self.objects, self.settings.synonyms, any_word=True)

    @cached_property
    def layout(self) -> Layout:
        fixed = np.array([kind in _FIXED for kind in self.names.kinds], bool)
        fixed[self.portable :] = True
        rooms = np.array([kind is Kind.PLACE for kind in self.names.kinds], bool)
        rooms[[self.index[each.id] for each in self.settings.named_places]] = True
        return Layout(self.objects, fixed | rooms, rooms, self.frame)

    def keys_in(self, scene: Scene) -> Mapping[str, str]:
        """The ids of a scene that are not their key. One outside the span goes by the nearest."""
        if not any(self._renamed.values()):
            return {}
        own = [
            each
            for each in self.scenes
            if id(each) in self._renamed and each.source == scene.source
        ] or [scene]
        return self._renamed.get(id(min(own, key=lambda each: abs(each.time - scene.time))), {})

    def followed(self, now: float) -> dict[str, SceneObject]:
        """The things that are still in view, by key, with their newest ids and positions."""
        if self._followed and self._followed[0] == now:
            return self._followed[1]
        seen, settings = dict[str, SceneObject](), self.settings
        for name, own in _by_source(self.scenes).items():
            if self.history.is_live(name, settings.scene_ages[name], now):
                later = _thinned(self.history.scenes_after(own[-1], now))
                seen |= Tracks(_thinned(own) + later).pooled((later or own)[-1].time - _OCCLUSION)
        kept = {
            key: seen[key]
            for key, then in zip(self.keys, self.objects, strict=True)
            if key in seen and _is_still_a(then.labels, seen[key].labels)
        }
        places = {each.id: each for each in settings.named_places}
        self._followed = now, places | kept | self._listed(kept)
        return self._followed[1]

    def _listed(self, found: Mapping[str, SceneObject]) -> dict[str, SceneObject]:
        """The fixed hypotheses, with whatever the scene adds to them."""
        fixed = self.settings.fixed_positions
        seen = (found.get(name, SceneObject(name, {})) for name in self.settings.hypotheses)
        return {
            each.id: each._replace(
                labels={**each.labels, each.id: 1.0}, position=fixed.get(each.id, each.position)
            )
            for each in seen
        }

    def _ignored(self, source: str, seen: Mapping[str, SceneObject]) -> list[str]:
        labels = frozenset(chain.from_iterable([each.labels for each in seen.values()]))
        unwanted = _ignored_among(labels, self.settings.of_kind(SceneSource)[source].ignore)
        return [key for key, each in seen.items() if _is_mainly(each, unwanted)] if unwanted else []


class Choice(NamedTuple):
    """A thing as it was when it was meant. One that no scene holds, such as a spot, has no key."""

    thing: SceneObject
    things: Things
    key: str = ""

    @property
    def name(self) -> str:
        """As a person would say it."""
        at = self.things.index.get(self.key)
        return "thing" if at is None else " ".join(filter(None, self.things.names.spoken(at)))

    @property
    def label(self) -> str:
        """The detector's best label that is not a colour."""
        labels, colours = self.thing.labels if self.key else {}, lexicon().colours
        return max(labels, key=lambda label: (label not in colours, labels[label]), default="")

    def at(self, now: float) -> SceneObject | None:
        return self.things.followed(now).get(self.key) if self.key else self.thing

    def id_at(self, now: float) -> str:
        """Its newest id, or its last if it is out of sight."""
        return (self.at(now) or self.thing).id

    def index_among(self, earlier: Things) -> int | None:
        """Where the same thing is among those of an earlier span."""
        if earlier is self.things or not self.things.scenes:
            return earlier.index.get(self.key)
        since = earlier.followed(self.things.scenes[-1].time)
        key = next((key for key, each in since.items() if each.id == self.thing.id), self.thing.id)
        return earlier.index.get(key)

    def index_in(self, things: Things) -> int | None:
        """Where the same thing is among those of a later span."""
        if things is self.things or not things.scenes:
            return things.index.get(self.key)
        thing = self.at(things.scenes[-1].time) if self.key else None
        found = (at for at, each in enumerate(things.objects) if thing and each.id == thing.id)
        return next(found, None)


def _thinned(scenes: list[Scene]) -> list[Scene]:
    """Evenly, keeping the last."""
    sightings = sum(len(each.objects) + 1 for each in scenes)
    return scenes[:: -ceil(sightings / _MOST_SIGHTINGS)][::-1] if scenes else []


def _by_source(scenes: list[Scene]) -> dict[str, list[Scene]]:
    """The source with the newest scene comes last, and wins where two use one id."""
    order = reversed(dict.fromkeys(scene.source for scene in reversed(scenes)))
    return {name: [scene for scene in scenes if scene.source == name] for name in order}


def _is_still_a(then: Mapping[str, float], now: Mapping[str, float]) -> bool:
    """A tracker may give a thing's id to another that takes its place."""
    if then.keys() == now.keys() and len(then) < 2:
        return True
    colours = lexicon().colours
    was, nouns = (
        {label: score for label, score in labels.items() if label not in colours}
        for labels in (then, now)
    )
    if not (was and nouns):
        return True
    return nouns.get(max(was, key=was.__getitem__), 0.0) >= _STILL_ITS_LABEL * max(nouns.values())


def _is_mainly(thing: SceneObject, labels: frozenset[str]) -> bool:
    """By its best label and any nearly as good, so that a cup which might be a chair stays."""
    if labels.isdisjoint(thing.labels):
        return False
    return 2 * max(thing.labels.get(label, 0.0) for label in labels) >= max(thing.labels.values())


@lru_cache(maxsize=256)
def _ignored_among(labels: frozenset[str], ignore: tuple[str, ...]) -> frozenset[str]:
    unwanted = {"".join(words_of(label)) for label in ignore}
    return frozenset(label for label in labels if "".join(words_of(label)) in unwanted)
