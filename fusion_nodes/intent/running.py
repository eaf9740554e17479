"""What goes on between turns: the running posterior, waiting for answers, and dwell."""

from collections.abc import Callable
from math import inf

from fusion_nodes.intent import gestures
from fusion_nodes.intent.actions import action_probabilities
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.conversation import open_in
from fusion_nodes.intent.life_cycle import LifeCycle
from fusion_nodes.intent.people import People
from fusion_nodes.intent.plan import TARGET, Slot
from fusion_nodes.intent.planner import Planner
from fusion_nodes.intent.request import Request, State
from fusion_nodes.intent.results import Posterior
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.timeline import Timeline, Turn

_WATCH_PERIOD = 0.1  # s between looks for dwell and for pointed answers


class Running:
    def __init__(
        self,
        settings: Callable[[], Settings],
        situation: Callable[[Turn], Situation],
        timeline: Timeline,
        people: People,
        life: LifeCycle,
    ) -> None:
        self._settings, self._situation = settings, situation
        self._timeline, self._people, self._life = timeline, people, life
        self.is_stale = False  # a cue has come since the last posterior
        self._published = self._watched = -inf
        self._dwelt: dict[str, str] = {}

    @property
    def due(self) -> float:
        return min(self._next_posterior, self._next_watch)

    @property
    def rate_limit_ends(self) -> float:
        return self._published + 1 / self._settings().posterior.rate

    def posteriors(self, now: float, skipped: set[str]) -> list[Posterior]:
        """While a turn is open its posterior is shown; otherwise that of the present moment."""
        if now < self._next_posterior:
            return []
        self._published, self.is_stale = now, False
        turns = {person: Turn(person, now, now) for person in self._people.present(now)}
        turns |= {turn.person: turn for turn in self._timeline.pending}
        return [
            self._posterior(turn, now) for person, turn in turns.items() if person not in skipped
        ]

    def watch(self, now: float) -> None:
        if now < self._next_watch:
            return
        self._watched = now
        speaking, asking = self._timeline.pending, self._life.conversations.requests(State.ASKING)
        for request in asking:
            may_answer = (self._life.conversations.asker_of(it) is request for it in speaking)
            is_grown = any(request in open_in(each) for each in speaking)
            if request.question and not (is_grown or any(may_answer)):
                self._await_answer(request, request.question, now)
        if self._settings().commit.dwell:
            busy = {each.person for each in speaking} | {each.person for each in asking}
            idle = sorted(set(self._people.present(now)) - busy)
            self._dwelt = {person: self._dwell(person, now) for person in idle}

    @property
    def _next_posterior(self) -> float:
        publishing = self._settings().posterior
        pause = publishing.heartbeat
        return self._published + (min(1 / publishing.rate, pause) if self.is_stale else pause)

    @property
    def _next_watch(self) -> float:
        watching = self._settings().commit.dwell or self._life.conversations.requests(State.ASKING)
        return self._watched + _WATCH_PERIOD if watching else inf

    def _posterior(self, turn: Turn, now: float) -> Posterior:
        if not turn.segments:
            return self._from_streams(turn, now)
        plan, context = self._life.plan(turn, now)
        slot = context.question.slot if context.question else Slot(0, TARGET)
        posterior = (plan[slot].posterior or plan[Slot(0, TARGET)].posterior) if plan else None
        if posterior is None or posterior.turn is not turn:
            posterior = self._from_streams(turn, now)
        posterior.request_id = self._life.conversations.request_for(turn).id if plan else 0
        return posterior

    def _from_streams(self, turn: Turn, now: float) -> Posterior:
        situation = self._situation(turn)
        return Belief(situation, situation.portable).posterior(now, action_probabilities(situation))

    def _await_answer(self, request: Request, question: Question, now: float) -> None:
        since = self._situation(Turn(request.person, now, now))
        pointing = gestures.pointing_since(since, question)
        if pointing and now >= pointing[1]:
            turn = pointing[0]
            if plan := gestures.pointed_answer(self._situation(turn), question, now):
                request.include(turn)
                self._life.decide(request, plan, Context(question), now)
                return
        if now >= question.deadline and not (pointing and now < pointing[1]):
            self._life.lapse(request, ("unanswered", "No answer came."), now)

    def _dwell(self, person: str, now: float) -> str:
        """One COMMIT for each visit to a thing. Gives the thing whose visit has had its one."""
        turn = Turn(person, now - self._settings().commit.dwell, now)
        situation, visited = self._situation(turn), self._dwelt.get(person, "")
        if not gestures.dwells(situation):
            return ""
        plan = Planner(situation, Context(), now).draft
        posterior = plan[Slot(0, TARGET)].posterior
        if not (posterior and posterior.confidence > 0.5):
            return ""
        if posterior.best == visited:
            return visited
        if plan.unsettled or turn.start <= self._timeline.stopped:
            return ""
        self._life.decide(self._life.conversations.request_for(turn), plan, Context(), now)
        return posterior.best
