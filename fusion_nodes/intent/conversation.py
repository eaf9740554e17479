"""One person's requests, and what "it" and "the other one" mean to them."""

from dataclasses import dataclass, field, replace
from math import inf

from fusion_nodes.intent.context import Task
from fusion_nodes.intent.request import Request, State
from fusion_nodes.intent.things import Choice


@dataclass
class Conversation:
    requests: list[Request] = field(default_factory=list)  # those that have not ended
    latest: Request | None = None  # the last that was decided, which a correction is about
    _task: Task | None = None

    def task(self, since: float) -> Task | None:
        """The last one, unless it has faded."""
        return self._task if self._task and self._task.time >= since else None

    def remember(self, request: Request, now: float, step: int = -1) -> None:
        if request.plan:
            self._task = Task(request.plan, request.plan.deeds[step], now)

    def correct(self, meant: Choice) -> None:
        """The robot has found out which thing was meant."""
        if self._task:
            self._task = replace(self._task, deed=self._task.deed._replace(target=meant))

    def prune(self) -> None:
        self.requests = [each for each in self.requests if each.state is not State.ENDED]

    @property
    def last_active(self) -> float:
        if self.requests:
            return inf
        return max(
            self._task.time if self._task else -inf, self.latest.decided if self.latest else -inf
        )
