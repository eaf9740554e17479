"""What goes on between turns: the running posterior, waiting for answers, and dwell."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from fusion_nodes.intent import gestures
from fusion_nodes.intent.actions import action_probabilities
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.conversation import open_in
from fusion_nodes.intent.life_cycle import LifeCycle
from fusion_nodes.intent.plan import TARGET, Slot
from fusion_nodes.intent.planner import Planner
from fusion_nodes.intent.request import Request, State
from fusion_nodes.intent.results import Posterior
from fusion_nodes.intent.timeline import MAX_SPAN, Segment, Turn
from fusion_nodes.intent.voices import Voice

_HEARTBEAT_AT_WORK = 0.25  # s; a robot takes silence for our death
_WATCH_PERIOD = 0.1  # s between looks for dwell and for pointed answers
_TRANSCRIBING = 2.0  # s after a sound in which its words may still come


class Running:
    def __init__(self, life: LifeCycle) -> None:
        self._life = life
        self.is_stale = False  # something has come since the last posterior
        self._published = self._watched = -inf
        self._shown: dict[Turn, Posterior] = {}  # of open turns, until a cue from their time comes
        self._dwelt: dict[str, str] = {}

    @property
    def due(self) -> float:
        return min(self._next_posterior, self._next_watch)

    @property
    def rate_limit_ends(self) -> float:
        return self._published + 1 / self._life.settings().posterior.rate

    def note_cue(self, time: float) -> None:
        self.is_stale = True
        if self._shown:
            after, lag = self._life.settings().reach
            self._shown = {
                turn: posterior
                for turn, posterior in self._shown.items()
                if time > max(turn.end + after, turn.start + lag)
            }

    def posteriors(self, now: float, skipped: set[str]) -> list[Posterior]:
        """While a turn is open its posterior is shown; otherwise that of the present moment."""
        if now < self._next_posterior:
            return []
        self._published, self.is_stale = now, False
        turns = {turn.person: turn for turn in self._life.timeline.pending}
        self._shown = {turn: self._shown[turn] for turn in turns.values() if turn in self._shown}
        # One at a time, so that many speakers cannot hold up a stop.
        if unread := [each for each in turns.values() if each not in self._shown]:
            self._shown[unread[0]], self.is_stale = self._about(unread[0], now), len(unread) > 1
        idle = [person for person in self._life.people.present(now) if person not in turns]
        found = [self._from_streams(Turn(person, now, now), now) for person in idle]
        found += [replace(each, time=now) for each in self._shown.values()]
        return [each for each in found if each.person not in skipped]

    def watch(self, now: float, voices: Iterable[Voice]) -> None:
        if now < self._next_watch:
            return
        self._watched, conversations = now, self._life.conversations
        speaking, asking = self._life.timeline.pending, conversations.requests(State.ASKING)
        sounded = max((each.spans[-1][1] for each in voices if each.spans), default=-inf)
        for request in asking:
            is_heard = any(
                conversations.asker_of(each) is request or request in open_in(each)
                for each in speaking
            )
            if (question := request.question) and not is_heard:
                is_quiet = now >= min(sounded + _TRANSCRIBING, question.deadline + MAX_SPAN)
                if is_quiet or sounded < question.asked:
                    self._await_answer(request, question, now)
        if self._life.settings().commit.dwell:
            busy = {each.person for each in speaking} | {each.person for each in asking}
            self._dwelt = {
                person: self._dwell(person, person in busy, now)
                for person in self._life.people.present(now)
            }

    @property
    def _next_posterior(self) -> float:
        publishing = self._life.settings().posterior
        pause = publishing.heartbeat
        if self._life.is_busy(self._published):
            pause = min(pause, _HEARTBEAT_AT_WORK)
        return self._published + (min(1 / publishing.rate, pause) if self.is_stale else pause)

    @property
    def _next_watch(self) -> float:
        life = self._life
        watching = life.settings().commit.dwell or life.conversations.requests(State.ASKING)
        return self._watched + _WATCH_PERIOD if watching else inf

    def _about(self, turn: Turn, now: float) -> Posterior:
        plan, context = self._life.plan(turn, now)
        slot = context.question.slot if context.question else Slot(0, TARGET)
        posterior = (plan[slot].posterior or plan[Slot(0, TARGET)].posterior) if plan else None
        if posterior is None or posterior.turn is not turn:
            posterior = self._from_streams(turn, now)
        posterior.request_id = self._life.conversations.request_for(turn).id if plan else 0
        return posterior

    def _from_streams(self, turn: Turn, now: float) -> Posterior:
        situation = self._life.situation(turn)
        return Belief(situation, situation.portable).posterior(now, action_probabilities(situation))

    def _await_answer(self, request: Request, question: Question, now: float) -> None:
        life = self._life
        pointing = gestures.pointing_since(life.situation(Turn(request.person, now, now)), question)
        is_spoken_over = any(
            life.people.may_be_one(request.person, it.person) for it in life.timeline.pending
        )
        if pointing and now >= pointing[1] and not is_spoken_over:
            span = pointing[0]
            if plan := gestures.pointed_answer(life.situation(span), question, now):
                # It joins the timeline, so that words which went with it are still read with it.
                gesture = Segment(request.person, span.start, span.end, now, is_gesture=True)
                request.include(life.timeline.add_taken(gesture))
                life.decide(request, plan, replace(request.context, question=question), now)
                return
        if now >= question.deadline and not (pointing and now < pointing[1]):
            life.lapse(request, ("unanswered", "No answer came."), now)

    def _dwell(self, person: str, is_busy: bool, now: float) -> str:
        """One COMMIT for each visit to a thing, and none if the person speaks during it.

        Gives the thing whose visit has had its turn.
        """
        life = self._life
        turn = Turn(person, now - life.settings().commit.dwell, now)
        situation, visited = life.situation(turn), self._dwelt.get(person, "")
        if not gestures.dwells(situation):
            return ""
        plan = Planner(situation, Context(), now).draft
        posterior = plan[Slot(0, TARGET)].posterior
        if not (posterior and posterior.confidence > 0.5):
            return ""
        if posterior.best == visited or is_busy or turn.start <= life.timeline.stopped:
            return posterior.best
        if plan.unsettled:
            return ""
        life.decide(life.conversations.request_for(turn), plan, Context(), now)
        return posterior.best
