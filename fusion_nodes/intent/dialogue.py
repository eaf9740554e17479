"""Closing requests: one decision each, or a question and then a decision."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from fusion_nodes.events import Event, Speech
from fusion_nodes.intent import policy
from fusion_nodes.intent.authority import Authority
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.requests import Question, Request
from fusion_nodes.intent.results import Decision, Kind, Result
from fusion_nodes.settings.intent import STOP, Settings

_HELD = 0.6  # a ray that gave an object this much was already pointing at it


class Dialogue:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._ids = count(1)
        self.authority = Authority()
        self.questions: dict[str, Question] = {}

    def number(self, request: Request) -> int:
        """The request's id, given now if it has none. An answer has its question's."""
        if question := self.questions.get(request.person):
            return question.request_id
        request_id = request.id or next(self._ids)
        for part in request.parts:
            part.request_id = request_id
        return request_id

    def close(self, belief: Belief, now: float, only_to_commit: bool = False) -> list[Result]:
        """The final posterior and the decision. With `only_to_commit`, those or nothing."""
        request, question = belief.request, belief.question
        posterior = belief.posterior(now)
        decision = policy.decide(belief, posterior, now)
        if only_to_commit and decision.kind != Kind.COMMIT:
            return []
        standing = self.authority.standing(
            self._settings().authorise, request, belief.in_a_crowd, now
        )
        if standing.refusal:
            decision = Decision(Kind.REJECT, *standing.refusal, transcript=decision.transcript)
        decision.identity, decision.identity_confidence = standing.identity, standing.confidence
        posterior.request_id = self.number(request)
        self.questions.pop(request.person, None)
        attempt = question.attempt + 1 if question else 1
        if decision.kind == Kind.CLARIFY and attempt > self._settings().clarify.attempts:
            reason = "The answers did not settle which thing is meant."
            decision = replace(
                decision, kind=Kind.REJECT, reason_code="unresolved", reason=reason, candidates=()
            )
        decision = self._stamped(decision, request.person, posterior.request_id, request.start, now)
        decision.frame = posterior.frame
        if decision.kind == Kind.CLARIFY:
            self.questions[request.person] = self._question(
                belief, decision, posterior.best, attempt
            )
        return [posterior, decision]

    def lapse(self, request: Request, code: str, reason: str, now: float) -> Decision:
        """Ends a request, and any question to the same person, with no action."""
        request_id = self.number(request)
        self.questions.pop(request.person, None)
        decision = Decision(Kind.LAPSED, code, reason)
        return self._stamped(decision, request.person, request_id, request.start, now)

    def stop(
        self,
        request: Request,
        event: Event,
        now: float,
        code: str = "stop",
        reason: str = "A stop was asked for.",
    ) -> Decision:
        transcript = event.transcripts[0] if isinstance(event, Speech) else ""
        request_id = self.number(request)
        self.questions.pop(request.person, None)
        decision = Decision(Kind.STOP, code, reason, STOP, confidence=1.0, transcript=transcript)
        standing = self.authority.standing(self._settings().authorise, request, False, now)
        decision.identity, decision.identity_confidence = standing.identity, standing.confidence
        return self._stamped(decision, request.person, request_id, request.start, now)

    def _stamped(
        self, decision: Decision, person: str, request_id: int, began: float, now: float
    ) -> Decision:
        settings = self._settings()
        lasts = (
            settings.clarify.timeout if decision.kind == Kind.CLARIFY else settings.commit.valid_for
        )
        decision.time, decision.valid_until = now, now + lasts
        decision.person, decision.request_id, decision.request_time = person, request_id, began
        return decision

    def _question(self, belief: Belief, decision: Decision, best: str, attempt: int) -> Question:
        candidates, ids = decision.candidates, belief.stage.ids
        about_action = decision.reason_code == "ambiguous_action"
        pool = [*policy.described(belief), *candidates]
        if about_action:
            pool = [best]
        elif len(set(pool)) == 1 and not policy.described(belief):
            pool = []  # the words allowed anything, so "no, the left one" may be any object
        return Question(
            decision.request_id,
            asked=decision.time,
            deadline=decision.valid_until,
            attempt=attempt,
            pool=pool,
            offered=candidates[0] if len(candidates) == 1 else "",
            action=decision.action,
            about_action=about_action,
            held={
                (cue.source, ids[int(cue.shape.argmax())])
                for cue in belief.stream_cues
                if cue.shape.max() * cue.weight > _HELD
            },
            checked=decision.time,
        )
