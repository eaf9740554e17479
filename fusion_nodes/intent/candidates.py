"""The things that one slot of a request may mean, as arrays."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import TINY, Array, Mask, ones, rows_of, softmax
from fusion_nodes.events import NOWHERE, Scene, SceneObject
from fusion_nodes.intent.things import Choice, Things

_HOLDS = 0.5  # m from the centre of furniture or a person, within which a thing is on or with it


def candidates_of(things: Things, portable: bool = True) -> "Candidates":
    """Those that can be carried, or else everything."""
    count = things.portable if portable else len(things.keys)
    # Kept with the history and not with the things, since a cycle would wait for the collector.
    memo = things.history.last_candidates if things is things.history.last_things else {}
    if count not in memo:
        memo[count] = Candidates(things, things.keys[:count], things.objects[:count])
    return memo[count]


def lone_candidate(things: Things, thing: SceneObject) -> "Candidates":
    """Something that no scene holds: a spot, a person, or what is in the robot's hand."""
    return Candidates(things, [thing.id], [thing], in_scene=False)


class Candidates:
    def __init__(
        self, things: Things, ids: Sequence[str], objects: list[SceneObject], in_scene: bool = True
    ) -> None:
        self.things, self.ids, self.objects, self.in_scene = things, ids, objects, in_scene
        self.frame = things.frame
        self.hidden: Mask | None = None

    def choice(self, index: int) -> Choice:
        return Choice(self.objects[index], self.things, self.ids[index] if self.in_scene else "")

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.ids)}

    @cached_property
    def labels(self) -> Sequence[Mapping[str, float]]:
        return [each.labels or {each.id: 1.0} for each in self.objects]

    @cached_property
    def existence(self) -> Array:
        return np.array([max(own.values()) for own in self.labels]) + 1e-6

    @cached_property
    def prior(self) -> Array:
        """How much more often than average each is meant."""
        logs = self.things.settings.fitted.prior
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
    def decoys(self) -> Sequence[Array] | Array:
        """Where the other objects are, but for any that holds a candidate, as a table does."""
        things, count = self.things, len(self.ids)
        if not self.in_scene or count == len(things.keys):
            return ()
        everything = candidates_of(things, portable=False)
        is_seen = [each not in things.settings.named_places for each in things.objects]
        free = is_seen & ~everything.holders & ~np.isnan(everything.positions[:, 0])
        return everything.positions[count:][free[count:]]

    @cached_property
    def holders(self) -> Mask:
        """The ignored objects that have something portable on or with them, as a table does."""
        count, holders = self.things.portable, np.zeros(len(self.ids), bool)
        apart = np.linalg.norm(self.positions[count:, None] - self.positions[:count], axis=-1)
        holders[count:] = (apart <= np.maximum(self.radii[count:], _HOLDS)[:, None]).any(axis=1)
        return holders

    def hiding(self, hidden: Mask) -> "Candidates":
        """The same, with some that no ray is taken to be on."""
        twin = copy(self)
        twin.hidden = hidden
        return twin

    def as_they_were(self) -> "Candidates":
        """Fixed where the request found them, however the robot has moved them since."""
        _ = self.decoys
        twin = copy(self)
        twin.in_scene = False
        return twin

    def positions_at(self, times: Sequence[float]) -> Array:
        """Shape (times, K, 3), or (K, 3) if nothing moved."""
        positions, key = self.positions, self.things.key
        for stream in self.things.history.scenes.values() if self.in_scene else ():
            if key != (id(stream.at(min(times))),) or key != (id(stream.at(max(times))),):
                then = np.array([self._placed(stream.at(time)) for time in times])
                positions = np.where(np.isnan(then), positions, then)
        return positions

    def _placed(self, scene: Scene) -> Array:
        """Where a scene has these candidates, or NaN. It is kept there, for the next rays."""
        fixed, keys = self.things.settings.fixed_positions, self.things.keys_in(scene)
        if scene.memo is None or scene.memo[:3] != (self.ids, fixed, keys):
            then = {keys.get(each.id, each.id): each.position for each in scene.objects} | fixed
            placed = rows_of([then.get(name) or NOWHERE for name in self.ids])
            scene.memo = self.ids, fixed, keys, placed
        return scene.memo[3]
