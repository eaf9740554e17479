"""The user's Perform server, as the performer sees it."""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Any
from uuid import uuid4

from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from unique_identifier_msgs.msg import UUID

from fusion_msgs.action import Perform
from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME, MAX_TEXT, Outcome, Status
from fusion_nodes.intent.results import Decision
from fusion_nodes.outputs.performer import Progress
from fusion_nodes.ros.runtime import MESSAGES, SteppedNode

_PROBE_PERIOD, _DEAD = 0.25, 2.0  # s; DDS itself takes 20 s to notice a process that was killed
_RESEND = 1.0  # s after which a probe is taken for lost, as it is when a server restarts
_GONE = CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID


class PerformClient:
    def __init__(self, node: SteppedNode, name: str) -> None:
        self._now = node.now
        try:
            self._client = ActionClient(node, Perform, name)
        except ValueError:
            raise BadInput(
                f"perform: '{name}' cannot be an action. Use letters, digits, _ and /."
            ) from None

    def is_ready(self) -> bool:
        return self._client.server_is_ready()

    def send(self, decision: Decision) -> "_Goal":
        return _Goal(self._client, decision, lambda: self._now() > decision.valid_until)


def _new_id() -> Any:
    return UUID(uuid=list(uuid4().bytes))


class _Goal:
    def __init__(self, client: Any, decision: Decision, is_late: Callable[[], bool]) -> None:
        self._is_late = is_late
        self.outcome = Outcome(decision.request_id, Status.FAILED)
        self._client, self._id, self._is_cancelled = client, _new_id(), False
        goal = Perform.Goal(decision=MESSAGES.decision(decision))
        self._acceptance = client.send_goal_async(goal, goal_uuid=self._id)
        self._result: Any = None
        self._probe: Any = None
        self._next_probe = self._answered = inf

    def cancel(self) -> None:
        self._is_cancelled = True
        self._send_probe()

    def progress(self) -> Progress:
        if self._result is None and self._acceptance.done():
            if not self._acceptance.result().accepted:
                return Progress.REFUSED
            self._result = self._acceptance.result().get_result_async()
            self._next_probe = monotonic() + _PROBE_PERIOD
            if self._is_cancelled:  # the first may have overtaken the goal
                self._send_probe()
        if self._result is not None and self._result.done():
            self.outcome = _outcome_of(self._result.result())
            return Progress.ENDED
        if not self._client.server_is_ready() or self._is_dead():
            self.cancel()  # in case it is only frozen
            return Progress.LOST
        return Progress.SENT if self._result is None else Progress.RUNNING

    def _is_dead(self) -> bool:
        """Only a server that has shown that it answers while it works is judged by its silence."""
        is_accepted = self._result is not None
        if self._probe is not None and self._probe.done():
            is_unknown = self._is_cancelled and self._probe.result().return_code == _GONE
            if is_unknown and (is_accepted or self._is_late()):  # or else it may be on its way
                return True
            self._probe, self._answered = None, monotonic() if is_accepted else inf
        if monotonic() >= self._next_probe + (0 if self._probe is None else _RESEND):
            self._send_probe()
        return monotonic() - self._answered > _DEAD

    def _send_probe(self) -> None:
        """A request to cancel this goal or, as a sign of life, one that does not exist."""
        if self._probe is not None:
            self._probe.cancel()
        name = self._id if self._is_cancelled else _new_id()
        self._probe = ClientGoalHandle(self._client, name, None).cancel_goal_async()
        self._next_probe = monotonic() + _PROBE_PERIOD


def _outcome_of(response: Any) -> Outcome:
    """A server may leave the Outcome empty, and just succeed or abort."""
    given = response.result.outcome
    status = Status.DONE if response.status == GoalStatus.STATUS_SUCCEEDED else Status.FAILED
    if given.status in (Status.FAILED, Status.WRONG):
        status = Status(given.status)
    names = given.meant[:MAX_NAME], given.holding[:MAX_NAME]
    return Outcome(given.request_id, status, given.step, *names, given.reason[:MAX_TEXT])
