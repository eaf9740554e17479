"""How one source is doing."""

from dataclasses import dataclass, field
from math import inf

_KINDS = 10
_NO_DIGITS = dict.fromkeys(range(ord("0"), ord("9") + 1))
_RATE_SPAN = 1.0  # s
_RECENT = 10.0  # s for which a problem is still reported


@dataclass
class Health:
    received: int = 0
    dropped: int = 0
    heard: float = -inf  # when the last message arrived
    skew: float = 0.0  # its arrival minus its stamp
    problem: str = ""
    troubled: float = -inf  # when that problem last occurred
    problems: dict[str, str] = field(default_factory=dict)  # the last of each kind
    _rate: float = 0.0
    _counted: tuple[float, int] = (-inf, 0)

    def arrive(self, now: float) -> None:
        self.received += 1
        self.heard = now

    def drop(self, problem: str, now: float) -> None:
        self.dropped += 1
        self.note(problem, now)

    def shed(self, count: int, now: float) -> None:
        self.received += count
        self.dropped += count
        self.note("Messages come faster than they can be read, or are damaged. Publish fewer.", now)

    def note(self, problem: str, now: float) -> None:
        self.problem, self.troubled = problem, now
        if len(self.problems) < _KINDS:
            self.problems[problem[-25:].translate(_NO_DIGITS)] = problem

    def recent_problem(self, now: float) -> str:
        return self.problem if 0 <= now - self.troubled < _RECENT else ""

    def rate(self, now: float) -> float:
        """Messages per second since it was last asked."""
        since, received = self._counted
        if not 0 <= now - since < _RATE_SPAN / 2:
            self._rate = (self.received - received) / (now - since) if now > since else 0.0
            self._counted = now, self.received
        return self._rate

    def __str__(self) -> str:
        return f"{self.received} received, {self.dropped} dropped. {self.problem}".strip()
