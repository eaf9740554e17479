"""The life of every request: from turns, stops and outcomes to decisions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from math import inf

from fusion_nodes.events import Outcome, SceneObject, Status
from fusion_nodes.intent import doubts
from fusion_nodes.intent.answers import correction_of, plan_for
from fusion_nodes.intent.authority import Asker, Authority, Standing
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.conversation import Conversation
from fusion_nodes.intent.decisions import decisions_on
from fusion_nodes.intent.people import People
from fusion_nodes.intent.plan import Plan
from fusion_nodes.intent.request import FINISHED, Request, State
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.intent.settings import STOP, Settings
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import Choice
from fusion_nodes.intent.timeline import Timeline, Turn

OBJECTION_TIME = 20.0  # s after a COMMIT in which one counts, if the robot reports nothing

_GESTURE_LAG = 0.5  # s by which pointing outlasts its words
_NOBODY = Standing()
_LATE = 20.0  # s; no transcript is accepted later than this after it was said
_MOST_RUNNING = 200  # tasks of one person that were started and never reported as ended


class LifeCycle:
    """Each decision that it puts in `outbox` is one move in `request.TRANSITIONS`."""

    def __init__(
        self,
        settings: Callable[[], Settings],
        situation: Callable[[Turn], Situation],
        timeline: Timeline,
        people: People,
        ids: Iterator[int] | None = None,
    ) -> None:
        self._settings, self._situation = settings, situation
        self._timeline, self._people, self.ids = timeline, people, ids or count(1)
        self.authority = Authority()
        self.outbox: list[Result] = []
        self._conversations: dict[str, Conversation] = defaultdict(Conversation)
        self._holding: Choice | None = None

    def requests(self, *states: State) -> list[Request]:
        own = (each for it in self._conversations.values() for each in it.requests)
        return sorted((each for each in own if each.state in states), key=lambda each: each.id)

    @property
    def is_asking(self) -> bool:
        return any(each.question for it in self._conversations.values() for each in it.requests)

    def plan(self, turn: Turn, now: float) -> tuple[Plan | None, Context]:
        situation = self._situation(turn)
        context = self._context(turn, situation)
        return plan_for(situation, context, now) if turn.may_ask else None, context

    def request_for(self, turn: Turn) -> Request:
        """The one that it answers or carries on, or else a new one."""
        request = self._asker_of(turn) or next(iter(self._open_in(turn)), None)
        if request is None:
            request = Request(next(self.ids), turn.person, [turn])
            self._conversations[turn.person].requests.append(request)
        for segment in turn.segments if request.state is State.HEARD else ():
            segment.request = request
        return request

    def review(self, now: float) -> None:
        """Ends whatever the timeline no longer supports. Call it after each arrival."""
        self._timeline.regroup()
        for turn in self._timeline.pending:
            for request in dict.fromkeys(each.request for each in turn.segments if each.taken):
                is_changed = request and not self._absorbs(request, turn, now)
                if is_changed and request.state is State.COMMITTED:
                    self._retract(request, turn, now)
        self._timeline.regroup()
        for request in self.requests(State.ASKING, State.COMMITTED):
            for segment in self._timeline.objections(
                request.turns, request.person, request.counts_until
            ):
                turn = self._timeline.turn_with(segment)
                if request.state is State.COMMITTED:
                    self._retract(request, turn, now)
                elif request.is_open and not (turn.is_pending and self._asker_of(turn) is request):
                    self.lapse(request, "withdrawn", "The request was taken back.", now)

    def take(self, turn: Turn, now: float, overdue: bool = False) -> bool:
        """Decides a turn that is complete. Gives whether it asked or answered anything."""
        (plan, context), carried_on = self.plan(turn, now), self._open_in(turn)
        request = self.request_for(turn) if plan else None
        turn.mark_taken()
        for each in carried_on:
            if each is not request:
                self.lapse(each, *self._hindrance(each, [turn]) or _WITHDRAWN, now)
        if request and plan:
            shared = set(turn.segments)
            request.turns = [it for it in request.turns if shared.isdisjoint(it.segments)] + [turn]
            self.decide(request, plan, context, now, overdue)
        elif (asker := self._asker_of(turn)) and asker.question:
            # Pointing that went with these words was no answer either.
            asker.question.checked = max(asker.question.checked, turn.end + _GESTURE_LAG)
        return plan is not None

    def decide(
        self, request: Request, plan: Plan, context: Context, now: float, overdue: bool = False
    ) -> None:
        turn, asked = request.turns[-1], request.question
        for segment in turn.segments:
            segment.request = request
        self._move_to(request, turn.person or request.person)
        request.plan, request.context = plan, context
        self._conversations[request.person].latest, request.decided = request, now
        if hindrance := self._hindrance(request, request.turns) or (overdue and _OVERDUE):
            self.lapse(request, *hindrance, now)
            return
        results, slot = decisions_on(plan, now), plan.unsettled
        standing = self._standing(request.turns, now)
        attempt = (
            asked.attempt + 1 if asked and (asked.slot == slot or not _fills(plan, asked)) else 1
        )
        last = results[-1]
        assert isinstance(last, Decision)
        if standing.refusal:
            results = [*_first_posteriors(results), Decision(Kind.REJECT, *standing.refusal)]
        elif last.kind == Kind.CLARIFY and attempt > self._settings().clarify.attempts:
            reason = "The answers did not settle what is meant."
            results[-1] = replace(
                last, kind=Kind.REJECT, reason_code="unresolved", reason=reason, candidates=()
            )
        self._publish(request, results, now, standing, plan.transcript)
        if request.state is State.ASKING and slot:
            for older in self._conversations[request.person].requests:
                if older.state is State.ASKING and older is not request:
                    self.lapse(older, "overtaken", "A newer request came.", now)
            deadline = now + self._settings().clarify.timeout
            request.question = Question(plan, slot, now, deadline, attempt)
        elif request.state is State.COMMITTED:
            request.counts_until = now + OBJECTION_TIME
            self._conversations[request.person].remember(request, now)

    def stop(
        self, turn: Turn, now: float, transcript: str, why: tuple[str, str] | None = None
    ) -> None:
        """Ends every task. With no `why`, so does every request from before the last stop."""
        before = [
            each
            for each in self.requests(State.HEARD, State.ASKING)
            if why is None and each.turns[0].start <= self._timeline.stopped
        ]
        own = next((each for each in before if each.person == turn.person), None)
        decision = Decision(Kind.STOP, *why or _STOPPED_NOW, STOP, confidence=1.0)
        request = own or Request(next(self.ids), turn.person, [])
        request.turns = [*request.turns, turn]
        self._publish(request, [decision], now, self._standing([turn], now), transcript)
        for each in self.requests(State.COMMITTED):
            each.undergo(Kind.STOP)
        for each in before:
            for segment in each.turns[0].segments:
                self._timeline.turn_with(segment).mark_taken()
            if each is not own:
                self.lapse(each, *_STOPPED, now)

    def lapse(self, request: Request, code: str, reason: str, now: float) -> None:
        self._publish(request, [Decision(Kind.LAPSED, code, reason)], now)

    def lapse_all(self, code: str, reason: str, now: float) -> None:
        self._timeline.regroup()
        for turn in self._timeline.pending:
            if self.plan(turn, now)[0]:
                self.request_for(turn)
        for request in self.requests(State.HEARD, State.ASKING):
            self.lapse(request, code, reason, now)

    def carry_over(self, old: "LifeCycle", now: float) -> None:
        """After a reset the robot may still be at work, so an objection must still stop it."""
        self.outbox = old.outbox
        for request in old.requests(State.COMMITTED):
            request.turns = [Turn(request.person, now, now)]
            request.counts_until = now + OBJECTION_TIME
            self._conversations[request.person].requests.append(request)

    def report(self, outcome: Outcome, now: float) -> None:
        here = self._situation(Turn("", now, now)).things
        request = next(
            (it for it in self.requests(State.COMMITTED) if it.id == outcome.request_id), None
        )
        deeds = request.plan.deeds if request and request.plan else []

        def choice(name: str) -> Choice | None:
            known = [each.target for each in deeds] + [self._holding]
            seen = (
                Choice(here.objects[here.index[name]], here, name) if name in here.index else None
            )
            same = (it for it in known if it and (it.at(now) or it.thing).id == name)
            return seen or next(same, Choice(SceneObject(name, {}), here)) if name else None

        self._holding = choice(outcome.holding)
        if request is None or not 0 <= outcome.step < len(deeds):
            return
        conversation = self._conversations[request.person]
        conversation.remember(request, now, outcome.step)
        request.decided = now
        if outcome.status == Status.STARTED:
            request.counts_until = inf
        elif outcome.status == Status.DONE and outcome.step < len(deeds) - 1:
            request.counts_until = now + OBJECTION_TIME
        else:
            request.undergo(FINISHED)
        if meant := choice(outcome.meant):
            conversation.correct(meant)

    def forget(self, now: float) -> None:
        for person, conversation in list(self._conversations.items()):
            running = [each for each in conversation.requests if each.state is State.COMMITTED]
            for age, request in enumerate(reversed(running)):
                if now > request.counts_until + _LATE or age >= _MOST_RUNNING:
                    request.undergo(FINISHED)
            conversation.prune()
            if (
                conversation.last_active
                < now - max(self._settings().request.memory, OBJECTION_TIME) - _LATE
            ):
                del self._conversations[person]

    def _context(self, turn: Turn, situation: Situation) -> Context:
        own = self._conversations.get(turn.person)
        last = own.task(turn.start - self._settings().request.memory) if own else None
        for request in self._open_in(turn):
            if request.state is State.ASKING:  # its last turn has grown, and is read again
                return (
                    request.context
                    if _overlap(request.turns[-1], turn)
                    else Context(None, last, self._holding)
                )
        asker = self._asker_of(turn)
        question = asker.question if asker else None
        if not question and (earlier := self._corrected(turn)) and earlier.plan:
            question = correction_of(earlier.plan, situation)
        return Context(question, last, self._holding)

    def _corrected(self, turn: Turn) -> Request | None:
        """The last request that these words may be putting right."""
        recent = [
            request
            for conversation in self._conversations.values()
            if (request := conversation.latest)
            and self._may_be_by(turn, request)
            and request.turns[0].start <= turn.end
            and not _overlap(request.turns[0], turn)
            and turn.start
            <= (
                request.counts_until
                if request.counts_until < inf or request.state is State.COMMITTED
                else request.decided + OBJECTION_TIME
            )
        ]
        return max(recent, key=lambda each: each.decided, default=None)

    def _asker_of(self, turn: Turn) -> Request | None:
        """The request whose question it may answer. An answer begins after its question."""
        asking = [
            each
            for each in self.requests(State.ASKING)
            if each.question
            and each.question.asked <= turn.start <= each.question.deadline
            and self._may_be_by(turn, each)
        ]
        own = [each for each in asking if each.person == turn.person] or asking
        return own[0] if len(own) == 1 and turn.may_ask else None

    def _may_be_by(self, turn: Turn, request: Request) -> bool:
        return self._people.may_be_one(request.person, turn.person)

    def _open_in(self, turn: Turn) -> list[Request]:
        own = dict.fromkeys(each.request for each in turn.segments)
        return [each for each in own if each and each.is_open]

    def _absorbs(self, request: Request, turn: Turn, now: float) -> bool:
        """A turn that has grown, and still asks for the same, needs no new decision."""
        earlier = [each for each in request.turns if _overlap(each, turn)]
        if len(earlier) != 1 or request.state is State.HEARD or not turn.may_ask:
            return False
        situation = self._situation(turn)
        same = doubts.gist(situation) == doubts.gist(self._situation(earlier[0]))
        if not same and request.state is State.COMMITTED and earlier[0] is request.turns[-1]:
            plan = plan_for(situation, request.context, now)
            same = bool(plan and request.plan and plan.does_the_same_as(request.plan))
        if same and (request.state is State.ENDED or not self._standing([turn], now).refusal):
            request.turns[request.turns.index(earlier[0])] = turn
            turn.mark_taken()
            for segment in turn.segments:
                segment.request = request
            return True
        return False

    def _hindrance(self, request: Request, turns: list[Turn]) -> tuple[str, str] | None:
        if turns[0].start <= self._timeline.stopped:
            return _STOPPED
        return _WITHDRAWN if self._timeline.objections(turns, request.person, inf) else None

    def _retract(self, request: Request, turn: Turn, now: float) -> None:
        said = " / ".join(each.text for each in turn.utterances)
        self.stop(turn, now, said, ("retracted", "What was committed has been taken back."))

    def _standing(self, turns: list[Turn], now: float) -> Standing:
        """Each turn of a request must be by someone who may command."""
        standings = [
            self.authority.standing(
                self._settings().authorise,
                Asker(
                    turn.person,
                    turn.start,
                    turn.end,
                    bool(turn.utterances),
                    turn.is_attributed,
                    self._people.in_a_crowd(turn),
                ),
                now,
            )
            for turn in turns
        ]
        return next((each for each in standings if each.refusal), standings[-1])

    def _move_to(self, request: Request, person: str) -> None:
        if person != request.person:
            self._conversations[request.person].requests.remove(request)
            self._conversations[person].requests.append(request)
            request.person = person

    def _publish(
        self,
        request: Request,
        results: list[Result],
        now: float,
        standing: Standing = _NOBODY,
        transcript: str = "",
    ) -> None:
        settings, frame = self._settings(), ""
        for each in results:
            each.time, each.person, each.request_id = now, request.person, request.id
            if isinstance(each, Posterior):
                frame = each.frame
                continue
            kind = each.kind
            lasts = settings.clarify.timeout if kind == Kind.CLARIFY else settings.commit.valid_for
            each.frame, each.valid_until, each.transcript = frame, now + lasts, transcript
            each.request_time = request.turns[-1].start
            each.identity, each.identity_confidence = standing.identity, standing.confidence
        request.undergo(kind)
        self.outbox += results


_STOPPED_NOW = "stop", "A stop was asked for."
_STOPPED = "stopped", "A stop came first."
_WITHDRAWN = "withdrawn", "The request was taken back."
_OVERDUE = "overdue", "The request is too old to act on."


def _overlap(first: Turn, second: Turn) -> bool:
    return not set(first.segments).isdisjoint(second.segments)


def _fills(plan: Plan, question: Question) -> bool:
    return plan[question.slot].kind == Kind.COMMIT


def _first_posteriors(results: list[Result]) -> list[Result]:
    return results[: next(at for at, each in enumerate(results) if isinstance(each, Decision))]
