"""Words that arrive once their request has closed. They may complete it, or take it back."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from fusion_nodes.cues.grammar import Reading
from fusion_nodes.intent import policy
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.history import EPSILON
from fusion_nodes.intent.requests import Part, Question, Request
from fusion_nodes.intent.results import Decision, Kind

_OBJECTION = 3.0  # s after a COMMIT in which "no" is about it


class _Closed(NamedTuple):
    request: Request
    question: Question | None
    decision: Decision | None


class Afterthoughts:
    def __init__(self, belief_of: Callable[[Request, Question | None], Belief]) -> None:
        self._belief_of = belief_of
        self._unfinished: dict[str, _Closed] = {}  # talk, or a request that led to a question
        self._committed: dict[str, _Closed] = {}

    def note(self, belief: Belief, decision: Decision | None) -> None:
        request = belief.request
        self._unfinished.pop(request.person, None)
        if decision is None or decision.kind == Kind.CLARIFY:
            self._unfinished[request.person] = _Closed(request, None, decision)
        elif decision.kind == Kind.COMMIT:
            self._committed[request.person] = _Closed(request, belief.question, decision)

    def context(self, person: str, part: Part, reading: Reading) -> list[Part]:
        """The segments that it carries on from, such as "don't" before "give me the bowl"."""
        closed = self._unfinished.get(person)
        if not (closed and _carries_on(part, closed.request)):
            return []
        if closed.decision and not reading.says_something:
            return []  # "please" is no reason to ask again
        del self._unfinished[person]
        return [replace(each, request_id=0) for each in closed.request.parts]

    def retracts(self, person: str, part: Part, reading: Reading, now: float) -> bool:
        """Whether it objects to this person's last COMMIT, or would have changed it."""
        if person not in self._committed or not reading.says_something:
            return False
        request, question, decision = self._committed[person]
        assert decision
        if _carries_on(part, request) and request.parts:
            belief = self._belief_of(replace(request, parts=[*request.parts, part]), question)
            again = policy.is_request(belief) and policy.decide(belief, belief.posterior(now), now)
            return not again or _deed(again) != _deed(decision)
        since = request.end + EPSILON if request.parts else request.start
        return reading.takes_back and part.end > since and part.start <= decision.time + _OBJECTION

    def forget_before(self, time: float) -> None:
        for closed in (self._unfinished, self._committed):
            for person in [name for name, each in closed.items() if each.request.end < time]:
                del closed[person]


def _carries_on(part: Part, request: Request) -> bool:
    return part.start <= request.end + part.gap and part.end > request.end + EPSILON


def _deed(decision: Decision) -> tuple[Kind, str, str]:
    return decision.kind, decision.action, decision.target
