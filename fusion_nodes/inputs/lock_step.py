"""Holding messages back until every source in a group has one for the same moment."""

from collections.abc import Callable, Sequence
from functools import partial

from fusion_nodes.inputs.bus import Bus

_PATIENCE = 1.0  # s; beyond it a silent member would only block the others


class LockStep:
    def __init__(self, bus: Bus, members: Sequence[str], slop: float | None) -> None:
        self.members = list(members)
        self._create = partial(bus.synchroniser, len(members), slop, self._release)
        self.clear()

    def clear(self) -> None:
        self._add = self._create()
        self._heard: dict[str, float] = {}
        self._now = 0.0

    def offer(
        self, source: str, stamp: float, deliver: Callable[[float], None], now: float
    ) -> None:
        self._heard = self._heard or dict.fromkeys(self.members, now)
        self._heard[source] = self._now = now
        if now - min(self._heard.values()) > _PATIENCE or not stamp > 0:
            deliver(now)
        else:
            self._add(self.members.index(source), stamp, deliver)

    def _release(self, group: Sequence[Callable[[float], None]]) -> None:
        for deliver in group:
            deliver(self._now)
