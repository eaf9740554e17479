"""Each person's requests and memory, and which of them a turn belongs to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import inf

from fusion_nodes.events import Outcome, SceneObject, Status
from fusion_nodes.intent.context import Context, Question, Task
from fusion_nodes.intent.corrections import correction_of
from fusion_nodes.intent.plan import TARGET, Plan, Slot
from fusion_nodes.intent.request import FINISHED, OBJECTION_TIME, Request, State
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import Choice, Things
from fusion_nodes.intent.timeline import Turn
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.text import words_of

_LATE = 20.0  # s; no transcript is accepted later than this after it was said
_MOST_RUNNING = 200  # tasks of one person that were started and never reported as ended


@dataclass
class Conversation:
    """One person's."""

    requests: list[Request] = field(default_factory=list)  # ended ones go within a second
    latest: Request | None = None  # the last that was decided, which a correction is about
    task: Task | None = None  # what "it", "the other one" and "that too" refer to


class Conversations:
    def __init__(self, ids: Iterator[int]) -> None:
        self.ids = ids
        self._of: dict[str, Conversation] = defaultdict(Conversation)
        self._holding: Choice | None = None

    def requests(self, *states: State) -> list[Request]:
        own = [each for it in self._of.values() for each in it.requests if each.state in states]
        return sorted(own, key=lambda each: each.id) if len(own) > 1 else own

    def add(self, request: Request) -> Request:
        self._of[request.person].requests.append(request)
        return request

    def request_for(self, turn: Turn) -> Request:
        """The one that it answers or carries on, or else a new one."""
        request = self.asker_of(turn) or next(iter(open_in(turn)), None)
        request = request or self.add(Request(next(self.ids), turn.person, [turn]))
        if request.state is State.HEARD:
            request.include(turn)
        return request

    def asker_of(self, turn: Turn) -> Request | None:
        """The request whose question it may answer. An answer begins after its question."""
        asking = [
            each
            for each in self.requests(State.ASKING)
            if each.question
            and each.question.asked <= turn.latest_start
            and turn.start <= each.question.deadline
            and _may_speak_for(each, turn)
        ]
        own = [each for each in asking if each.person == turn.person] or asking
        return own[0] if len(own) == 1 and turn.may_ask else None

    def context_of(self, situation: Situation) -> Context:
        turn, own = situation.turn, self._of.get(situation.turn.person)
        since = turn.start - situation.settings.request.memory
        task = own.task if own and own.task and own.task.time >= since else None
        for request in open_in(turn):
            if request.state is State.ASKING and request.turns[-1].overlaps(turn):
                return request.context  # its last turn has grown, and is read again
        asker = self.asker_of(turn)
        task = asker.context.last if asker else task
        question = asker.question if asker else None
        if not question and (earlier := self._corrected_by(turn)) and earlier.plan:
            question = correction_of(earlier.plan.without(earlier.done), situation)
            if not question and earlier.turns[-1].overlaps(turn):  # an answer that went on
                question = Question(earlier.plan, Slot(0, TARGET), is_a_guess=True)
        return Context(question, task, self._holding)

    def note(self, request: Request, now: float) -> None:
        """The request is being decided. Its last turn may have shown whose it is."""
        person = request.turns[-1].person or request.person
        if person != request.person:
            self._of[request.person].requests.remove(request)
            request.person = person
            self.add(request)
        own = self._of[person]
        own.latest, own.task, request.active = request, None, now  # it has one again if it commits

    def remember(self, request: Request, now: float, step: int = -1) -> None:
        if request.plan:
            self._of[request.person].task = Task(request.plan, request.plan.deeds[step], now)

    def is_countermanded_by(self, plan: Plan, now: float) -> bool:
        """Whether any step under way is. Like a stop word, that may come from anyone."""
        return any(
            plan.conflicts_with(each.plan, deed, now)
            for each in self.requests(State.COMMITTED)
            if each.plan
            for at, deed in enumerate(each.plan.deeds)
            if at in each.started
        )

    def change_subject(self, situation: Situation) -> None:
        """After words about another thing, "it" is no longer the last target."""
        own, things = self._of.get(situation.turn.person), situation.things
        if not (own and own.task and own.task.deed.target):
            return
        said = {
            lexicon().singular(word) for it in situation.utterances for word in words_of(it.text)
        }
        nouns = (things.names.spoken(at)[1] for at in range(things.portable))
        others = Counter(noun.rpartition(" ")[2] for noun in nouns)
        others -= Counter(own.task.deed.target.name.split())
        if said & others.keys():
            own.task = None

    def report(self, outcome: Outcome, here: Things, now: float) -> None:
        running = (each for each in self.requests(State.COMMITTED) if each.id == outcome.request_id)
        request = next(running, None)
        if request is None and outcome.status == Status.STARTED:  # it was queued for long
            request = self.add(
                Request(outcome.request_id, "", [Turn("", now, now)], State.COMMITTED)
            )
        deeds = request.plan.deeds if request and request.plan else []
        known = [*(each.target for each in deeds), self._holding]
        self._holding = _choice(outcome.holding, here, known, now)
        if request is None:
            return
        _progress(request, outcome, len(deeds), now)
        if 0 <= outcome.step < len(deeds):
            self.remember(request, now, outcome.step)
        own = self._of[request.person]
        if own.task and (meant := _choice(outcome.meant, here, known, now)):
            own.task = replace(own.task, deed=own.task.deed._replace(target=meant))

    def forget(self, now: float, memory: float) -> None:
        before = now - max(memory, OBJECTION_TIME) - _LATE
        for person, own in list(self._of.items()):
            running = [each for each in own.requests if each.state is State.COMMITTED]
            for age, request in enumerate(reversed(running)):
                if now > request.counts_until + _LATE or age >= _MOST_RUNNING:
                    request.undergo(FINISHED)
            own.requests = [each for each in own.requests if each.state is not State.ENDED]
            times = (own.task.time if own.task else -inf, own.latest.active if own.latest else -inf)
            if not own.requests and max(times) < before:
                del self._of[person]

    def _corrected_by(self, turn: Turn) -> Request | None:
        """The last request that these words may be putting right."""
        recent = [
            request
            for own in self._of.values()
            if (request := own.latest)
            and _may_speak_for(request, turn)
            and not request.turns[0].overlaps(turn)
            and request.turns[0].start <= turn.end
            and turn.start <= request.active + OBJECTION_TIME
        ]
        return max(recent, key=lambda each: each.active, default=None)


def open_in(turn: Turn) -> list[Request]:
    """The requests that have some of its segments, and await their final decision."""
    own = dict.fromkeys(each.request for each in turn.segments)
    return [each for each in own if each and each.is_open]


def _progress(request: Request, outcome: Outcome, steps: int, now: float) -> None:
    """An objection counts while any step is under way, and between steps."""
    request.active = now
    if outcome.status == Status.STARTED:
        request.started.add(outcome.step)
    else:
        request.started.discard(outcome.step)
    if outcome.status == Status.DONE:
        request.done = max(request.done, outcome.step + 1)
    request.is_over = outcome.status in (Status.FAILED, Status.WRONG) or request.done == steps
    goes_on = request.done != steps if outcome.status == Status.DONE else outcome.step + 1 < steps
    request.counts_until = inf if request.started else now + OBJECTION_TIME * goes_on


def _may_speak_for(request: Request, turn: Turn) -> bool:
    """A new id may be the same person, which is enough to stop the robot but not to start it."""
    return request.person == turn.person or not (request.person and turn.person)


def _choice(name: str, here: Things, known: list[Choice | None], now: float) -> Choice | None:
    """The thing with that id: in view, or else as it was last known."""
    if name in here.index:
        return Choice(here.by_key[name], here, name)
    same = (each for each in known if each and each.id_at(now) == name)
    return next(same, Choice(SceneObject(name, {}), here)) if name else None
