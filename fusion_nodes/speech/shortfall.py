"""Noticing that blocks of sound were lost on their way, though they carry no numbers."""

from math import inf

_MISSING = 0.1  # s, which is less than a "not"
_CATCHING_UP = 0.3  # s within which blocks that were only held up have all come
_DRIFT = 0.005  # by which a sound card's clock may be slower than ours


class Shortfall:
    def __init__(self) -> None:
        self._due = self._late_since = inf

    def is_found(self, duration: float, now: float) -> bool:
        """Give it each block as it comes. True once for each lasting gap."""
        self._due = min(self._due + duration * (1 + _DRIFT), now)
        self._late_since = min(self._late_since, now) if now - self._due > _MISSING else inf
        if now - self._late_since < _CATCHING_UP:
            return False
        self._due, self._late_since = now, inf
        return True
