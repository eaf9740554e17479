"""Takes committed steps to the robot one at a time, and says how each went."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf
from typing import Protocol

from fusion_nodes.events import Outcome, Status
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.intent.settings import Settings
from fusion_nodes.language.steps import HANDLING

_ANSWER = 2.0  # s in which a server must appear, accept a goal, or confirm that it has stopped
_POLL = 0.05  # s

_ABSENT = "The robot is not there to do it."
_SILENT = "The robot did not answer."
_REFUSED = "The robot refused to do it."
_LOST = "I lost contact with the robot."
_SLOW = "It took too long, so I stopped it."
_STOPPED = "It was called off."
_UNCONFIRMED = "The robot has not confirmed that it stopped."
_FAILED = "The robot could not do it."


class Progress(Enum):
    SENT = auto()
    RUNNING = auto()
    REFUSED = auto()
    LOST = auto()  # the server has died, or no longer knows of the goal
    ENDED = auto()


class Goal(Protocol):
    outcome: Outcome  # once it has ENDED

    def progress(self) -> Progress: ...

    def cancel(self) -> None:
        """From now on, it keeps asking for that until the goal is over."""


class Server(Protocol):
    def is_ready(self) -> bool: ...

    def send(self, decision: Decision) -> Goal: ...


@dataclass
class _Step:
    decision: Decision
    goal: Goal
    deadline: float
    is_started: bool = False
    is_cancelled: bool = False
    is_reported: bool = False


class Performer:
    """Give it every decision, and call `advance` after each message, and by `due`."""

    def __init__(
        self,
        server: Server,
        settings: Callable[[], Settings],
        refresh: Callable[[Decision, float], Decision],
    ) -> None:
        """`refresh` gives a later step the newest poses of its things."""
        self._server, self._settings, self._refresh = server, settings, refresh
        self._waiting: deque[Decision] = deque()
        self._step: _Step | None = None  # the one goal that the robot may be at work on
        self._turn_came = self._now = -inf  # when the first of the waiting steps became due
        self._holding = ""
        self._picked_up = 0, ""  # the request and the thing, for a robot that reports no holding
        self._outcomes: list[Outcome] = []

    @property
    def due(self) -> float:
        return self._now + _POLL if self._step or self._waiting else inf

    @property
    def is_at_work(self) -> bool:
        return bool(self._waiting or (self._step and not self._step.is_cancelled))

    def take(self, decision: Decision, now: float) -> None:
        if decision.kind == Kind.COMMIT:
            self._turn_came = self._turn_came if self._waiting else now
            self._waiting.append(decision)
        elif decision.kind == Kind.STOP:
            if self._step and not self._step.is_cancelled:
                self._cancel(self._step, now)
                self._drop(self._step.decision)
            while self._waiting:
                self._fail(self._waiting[0], _STOPPED)

    def advance(self, now: float) -> list[Outcome]:
        if now < self._now:  # the clock has jumped back, so what was waited for is overdue
            self._turn_came = -inf
            if self._step:
                self._step.deadline = min(
                    self._step.deadline, now + self._step.deadline - self._now
                )
        self._now = now
        if self._step:
            self._follow(self._step, now)
        if self._waiting and not (self._step and not self._step.is_cancelled):
            self._send_next(now)
        outcomes, self._outcomes = self._outcomes, []
        return outcomes

    def _follow(self, step: _Step, now: float) -> None:
        progress = step.goal.progress()
        if progress is Progress.RUNNING and not (step.is_started or step.is_cancelled):
            step.is_started, step.deadline = True, now + self._settings().perform_timeout
            self._report(step.decision, Status.STARTED)
        if progress is Progress.ENDED:
            outcome = step.goal.outcome
            self._holding, done = outcome.holding, step.decision
            if done.action in HANDLING:
                self._picked_up = done.request_id, done.target * (done.action == "pick_up")
            reason = outcome.reason or (_STOPPED if step.is_cancelled else _FAILED)
            self._end(step, outcome.status, reason * (outcome.status != Status.DONE), outcome.meant)
        elif progress in (Progress.REFUSED, Progress.LOST):
            self._end(step, Status.FAILED, _REFUSED if progress is Progress.REFUSED else _LOST)
        elif now >= step.deadline:
            reason = _UNCONFIRMED if step.is_cancelled else _SLOW if step.is_started else _SILENT
            self._cancel(step, inf)
            self._end(step, Status.FAILED, reason)
            return  # it may still be moving, so it stays in the way of the next goal
        else:
            return
        self._step, self._turn_came = None, now

    def _send_next(self, now: float) -> None:
        decided = decision = self._waiting[0]
        if decision.step:  # its time to start is counted from the end of the step before
            valid_until = self._turn_came + self._settings().commit.valid_for
            decision = replace(self._refresh(decision, now), valid_until=valid_until)
        unseen = self._unseen(decided, decision)  # the arm may hide it for a moment
        if now >= min(self._turn_came + _ANSWER, decision.valid_until):
            self._fail(decision, _UNCONFIRMED if self._step else unseen or _ABSENT)
            self._turn_came = now
        elif self._step is None and not unseen and self._server.is_ready():
            self._waiting.popleft()
            self._step = _Step(decision, self._server.send(decision), now + _ANSWER)

    def _unseen(self, decided: Decision, fresh: Decision) -> str:
        is_held = (
            fresh.target == self._holding or (fresh.request_id, fresh.target) == self._picked_up
        )
        if decided.position and not (fresh.position or is_held):
            return f"I can no longer see the {fresh.target_label or 'thing'}."
        if decided.destination_position and not fresh.destination_position:
            return "I can no longer see where it goes."
        return ""

    def _cancel(self, step: _Step, now: float) -> None:
        step.goal.cancel()
        step.is_cancelled, step.deadline = True, now + _ANSWER

    def _end(self, step: _Step, status: Status, reason: str, meant: str = "") -> None:
        if not step.is_reported:
            step.is_reported = True
            self._report(step.decision, status, reason, meant)
            if status != Status.DONE:
                self._drop(step.decision)

    def _fail(self, decision: Decision, reason: str) -> None:
        self._report(decision, Status.FAILED, reason)
        self._drop(decision)

    def _drop(self, task: Decision) -> None:
        self._waiting = deque(it for it in self._waiting if it.request_id != task.request_id)

    def _report(self, step: Decision, status: Status, reason: str = "", meant: str = "") -> None:
        self._outcomes.append(
            Outcome(step.request_id, status, step.step, meant, self._holding, reason)
        )
