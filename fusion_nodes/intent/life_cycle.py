"""The life of every request: from turns and stops to decisions."""

from collections.abc import Callable, Iterable
from math import inf

from fusion_nodes.events import Outcome
from fusion_nodes.intent import doubts
from fusion_nodes.intent.answers import plan_for
from fusion_nodes.intent.authority import Asker, Authority, Standing
from fusion_nodes.intent.broken_off import may_finish_a_sentence
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.conversation import Conversations, open_in
from fusion_nodes.intent.decisions import decisions_on
from fusion_nodes.intent.lessons import Lesson, answered, reported, taken_back
from fusion_nodes.intent.people import People
from fusion_nodes.intent.plan import DESTINATION, GO_AHEAD, Plan
from fusion_nodes.intent.planner import Planner, with_doubt
from fusion_nodes.intent.profiles import Profiles, Pupil
from fusion_nodes.intent.request import OBJECTION_TIME, Request, State
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.intent.settings import STOP, Settings
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import Things
from fusion_nodes.intent.timeline import Segment, Timeline, Turn

type Why = tuple[str, str]  # a code and a reason

# A robot may say these aloud and hear itself, so none holds a stop word.
_STOP = "stop", "I was told to keep still."
_RETRACTED = "retracted", "What was committed has been taken back."
_STOPPED = "stopped", "It was called off before I began."
_WITHDRAWN = "withdrawn", "The request was taken back."
_OVERTAKEN = "overtaken", "A newer request came."
_OVERDUE = "overdue", "The request is too old to act on."
_UNRESOLVED = "unresolved", "The answers did not settle what is meant."
_BUSY = "busy", "I am still busy. Ask again when I have finished."
_NOBODY = Standing()
_GESTURE_LAG = 0.5  # s by which pointing outlasts its words


class LifeCycle:
    """Each decision that it puts in `outbox` is one move in `request.TRANSITIONS`."""

    def __init__(
        self,
        settings: Callable[[], Settings],
        situation: Callable[[Turn], Situation],
        timeline: Timeline,
        people: People,
        conversations: Conversations,
        profiles: Profiles,
    ) -> None:
        self._profiles = profiles
        self.settings, self.situation = settings, situation
        self.timeline, self.people, self.conversations = timeline, people, conversations
        self.authority = Authority()
        self.outbox: list[Result] = []

    def plan(self, turn: Turn, now: float) -> tuple[Plan | None, Context]:
        situation = self.situation(turn)
        context = self.conversations.context_of(situation)
        plan = plan_for(situation, context, now) if turn.may_ask else None
        is_undoubted = plan and plan[GO_AHEAD].kind == Kind.COMMIT
        if plan and is_undoubted and may_finish_a_sentence(turn, self.timeline):
            plan = with_doubt(plan, doubts.UNREAD)
        return plan, context

    def review(self, now: float) -> None:
        """Ends whatever the timeline no longer supports. Call it after each arrival."""
        timeline = self.timeline
        timeline.regroup()
        changed: dict[Request, list[Turn]] = {}  # the turns that a request's own have become
        for turn in timeline.pending:
            for request in {each.request: None for each in turn.segments if each.taken}:
                if request and any(turn.overlaps(own) for own in request.turns):
                    changed.setdefault(request, []).append(turn)
        for request, turns in changed.items():
            is_supported = any(self._absorbs(request, turn, now) for turn in turns)
            if request.state is State.COMMITTED and not is_supported:
                self._retract(request, turns[-1], now)
        for request in self.conversations.requests(State.ASKING, State.COMMITTED):
            for segment in self._objections(request, request.turns):
                turn = timeline.turn_with(segment)
                may_answer = turn.is_pending and self.conversations.asker_of(turn) is request
                if request.state is State.COMMITTED:
                    self._retract(request, turn, now)
                elif request.is_open and not may_answer:
                    self.lapse(request, _WITHDRAWN, now)
            last = request.turns[-1]
            if request.state is State.COMMITTED and may_finish_a_sentence(last, timeline):
                self._retract(request, last, now)  # the first half came late

    def take(self, turn: Turn, now: float, overdue: bool = False) -> bool:
        """Decides a turn that is complete. Gives whether it asked or answered anything."""
        (plan, context), carried_on = self.plan(turn, now), open_in(turn)
        request = self.conversations.request_for(turn) if plan else None
        turn.mark_taken()
        for each in carried_on:
            if each is not request:
                self.lapse(each, self._hindrance(each, [turn]) or _WITHDRAWN, now)
        if request and plan:
            request.include(turn)
            self.decide(request, plan, context, now, overdue)
            return True
        situation = self.situation(turn)
        if turn.may_ask and doubts.may_be_a_request(situation):  # too unsure to act on, not to stop
            draft = Planner(situation, context, now).draft
            if self.conversations.is_countermanded_by(draft, now):
                self._halt(None, turn, _RETRACTED, now, draft.transcript)
        self.conversations.change_subject(situation)
        if (asker := self.conversations.asker_of(turn)) and asker.question:
            # Pointing that went with these words was no answer either.
            asker.question.checked = max(asker.question.checked, turn.end + _GESTURE_LAG)
        return False

    def decide(
        self, request: Request, plan: Plan, context: Context, now: float, overdue: bool = False
    ) -> None:
        request.plan, request.context = plan, context
        self.conversations.note(request, now)
        if why := self._hindrance(request, request.turns) or (overdue and _OVERDUE):
            self.lapse(request, why, now)
            return
        if self.conversations.is_countermanded_by(plan, now):
            self._halt(None, request.turns[-1], _RETRACTED, now, plan.transcript)
            if plan[GO_AHEAD].kind == Kind.COMMIT:  # it may have been meant for afterwards
                request.plan = plan = with_doubt(plan, doubts.MAYBE_TALK)
        asked, slot, clarify = request.question, plan.unsettled, self.settings().clarify
        is_asked_again = asked and plan[asked.slot].kind != Kind.COMMIT
        attempt = asked.attempt + 1 if asked and is_asked_again else 1
        results, standing = (
            decisions_on(plan, context.holding, now),
            self._standing(request.turns, now),
        )
        if standing.refusal:
            results = _refused(results, standing.refusal)
        elif self.is_busy(now) and not (slot and plan[slot].kind == Kind.REJECT):
            results = _refused(results, _BUSY)
        elif slot and plan[slot].kind == Kind.CLARIFY and attempt > clarify.attempts:
            results = _refused(results, _UNRESOLVED)
        self._publish(request, results, now, standing, plan.transcript)
        if request.state is State.ASKING and slot:
            for older in self.conversations.requests(State.ASKING):
                if older.person == request.person and older is not request:
                    self.lapse(older, _OVERTAKEN, now)
            request.question = Question(plan, slot, now, now + clarify.timeout, attempt)
            for segment in request.turns[-1].segments if slot.role == DESTINATION else ():
                segment.asked_where = min(segment.asked_where, now)
        elif request.state is State.COMMITTED:
            request.counts_until = now + OBJECTION_TIME
            self.conversations.remember(request, now)
            request.pupil = self.pupil_of(request.turns[0], now)
            if context.question and request.pupil == self.pupil_of(request.turns[-1], now):
                self._teach(request, answered(plan))

    def report(self, outcome: Outcome, here: Things, now: float) -> None:
        for request in self.conversations.requests(State.COMMITTED):
            if request.id == outcome.request_id and request.plan:
                self._teach(request, reported(request.plan, outcome, here))
        self.conversations.report(outcome, here, now)

    def pupil_of(self, turn: Turn, now: float) -> Pupil:
        """Identity is judged over a request's span, so between requests there is only a track."""
        identity = self._standing([turn], now).identity if turn.segments else ""
        return Pupil(identity or turn.person, bool(identity))

    def _teach(self, request: Request, lessons: Iterable[Lesson | None]) -> None:
        for lesson in lessons if self.settings().profiles.learn else ():
            self._profiles.teach(request.pupil, lesson)

    def stop(self, turn: Turn, now: float, transcript: str) -> None:
        """Ends every task, and every request from before the last stop."""
        unfinished = self.conversations.requests(State.HEARD, State.ASKING)
        before = [each for each in unfinished if each.turns[0].start <= self.timeline.stopped]
        own = next((each for each in before if each.person == turn.person), None)
        self._halt(own, turn, _STOP, now, transcript)
        for request in before:
            for segment in request.turns[0].segments:
                self.timeline.turn_with(segment).mark_taken()
            if request is not own:
                self.lapse(request, _STOPPED, now)

    def lapse(self, request: Request, why: Why, now: float) -> None:
        self._publish(request, [Decision(Kind.LAPSED, *why)], now)

    def lapse_all(self, why: Why, now: float) -> None:
        for turn in self.timeline.pending:
            if self.plan(turn, now)[0]:
                self.conversations.request_for(turn)
        for request in self.conversations.requests(State.HEARD, State.ASKING):
            self.lapse(request, why, now)

    def halt_all(self, why: Why, now: float) -> None:
        self.lapse_all(why, now)
        if any(each.counts_until > now for each in self.conversations.requests(State.COMMITTED)):
            self._halt(None, Turn("", now, now), why, now, "")

    def carry_over(self, old: "LifeCycle", now: float, jumped: bool) -> None:
        """After a reset the robot may still be at work, so an objection must still stop it."""
        self.outbox = old.outbox
        for request in old.conversations.requests(State.COMMITTED):
            if jumped:  # the old times mean nothing now
                request.turns = [Turn(request.person, now, now)]
                request.counts_until = inf if request.started else now + OBJECTION_TIME
            self.conversations.add(request)

    def is_busy(self, now: float) -> bool:
        """Queued, a request would be acted on long afterwards, in a scene that has changed."""
        tasks = self.conversations.requests(State.COMMITTED) if self.settings().perform else ()
        return any(each.plan and not each.is_over and each.counts_until > now for each in tasks)

    def _absorbs(self, request: Request, turn: Turn, now: float) -> bool:
        """A turn that has grown, and still asks for the same, needs no new decision."""
        earlier = [each for each in request.turns if each.overlaps(turn)]
        is_alone = set(open_in(turn)) <= {request} and len(earlier) == 1
        if not (is_alone and turn.may_ask) or request.state is State.HEARD:
            return False
        same = self._gist(turn) == self._gist(earlier[0])
        if not same and request.state is State.COMMITTED and earlier[0] is request.turns[-1]:
            plan = plan_for(self.situation(turn), request.context, now)
            same = bool(plan and request.plan and plan.does_the_same_as(request.plan))
        if same:
            request.include(turn)
            turn.mark_taken()
        return same

    def _gist(self, turn: Turn) -> object:
        return doubts.gist(self.situation(turn)), may_finish_a_sentence(turn, self.timeline)

    def _hindrance(self, request: Request, turns: list[Turn]) -> Why | None:
        if turns[0].start <= self.timeline.stopped:
            return _STOPPED
        return _WITHDRAWN if self._objections(request, turns) else None

    def _objections(self, request: Request, turns: list[Turn]) -> list[Segment]:
        """Those that may be the asker's. Once a tracker has lost them, any name may be theirs."""
        sensed = self.people.last_sensed(request.person)
        request.is_tracked |= sensed is not None
        return [
            each
            for each in self.timeline.objections(turns, request.counts_until)
            if not (each.person and request.person)
            or each.person == request.person
            or (request.is_tracked and (sensed is None or sensed < each.end))
        ]

    def _retract(self, request: Request, turn: Turn, now: float) -> None:
        request.active = now  # however long the task ran, a correction may follow
        self._teach(request, taken_back(request.plan) if request.plan else ())
        self._halt(None, turn, _RETRACTED, now, " / ".join(each.text for each in turn.utterances))

    def _halt(self, own: Request | None, turn: Turn, why: Why, now: float, said: str) -> None:
        """A STOP has an id of its own, unless it is the end of the speaker's open request."""
        request = own or Request(next(self.conversations.ids), turn.person, [])
        request.turns.append(turn)
        decision = Decision(Kind.STOP, *why, STOP, confidence=1.0)
        self._publish(request, [decision], now, self._standing([turn], now), said)
        for each in self.conversations.requests(State.COMMITTED):
            each.undergo(Kind.STOP)

    def _standing(self, turns: list[Turn], now: float) -> Standing:
        """Each turn of a request must be by someone who may command."""
        for turn in turns:
            spoken, crowd = any(it.speech for it in turn.segments), self.people.in_a_crowd(turn)
            asker = Asker(turn.person, turn.start, turn.end, spoken, turn.is_attributed, crowd)
            standing = self.authority.standing(self.settings().authorise, asker, now)
            if standing.refusal:
                break
        return standing

    def _publish(
        self,
        request: Request,
        results: list[Result],
        now: float,
        standing: Standing = _NOBODY,
        transcript: str = "",
    ) -> None:
        settings, frame = self.settings(), ""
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


def _refused(results: list[Result], why: Why) -> list[Result]:
    """A REJECT in place of the decisions, after the first one's posteriors."""
    at, first = next((at, it) for at, it in enumerate(results) if isinstance(it, Decision))
    return [*results[:at], Decision(Kind.REJECT, *why, confidence=first.confidence)]
