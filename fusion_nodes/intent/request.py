"""A request, and the one table of what can happen to it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import compress
from math import inf

from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.plan import Plan
from fusion_nodes.intent.profiles import Pupil
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.timeline import Turn

OBJECTION_TIME = 20.0  # s after a COMMIT in which one counts, if the robot reports nothing


class State(Enum):
    HEARD = auto()  # it waits for late cues and further words
    ASKING = auto()  # a CLARIFY is out
    COMMITTED = auto()  # its COMMITs are out, and an objection still counts
    ENDED = auto()


FINISHED = "finished"  # no objection to it can still arrive

TRANSITIONS: dict[tuple[State, Kind | str], State] = {
    (State.HEARD, Kind.CLARIFY): State.ASKING,
    (State.HEARD, Kind.COMMIT): State.COMMITTED,
    (State.HEARD, Kind.REJECT): State.ENDED,
    (State.HEARD, Kind.LAPSED): State.ENDED,
    (State.HEARD, Kind.STOP): State.ENDED,
    (State.ASKING, Kind.CLARIFY): State.ASKING,
    (State.ASKING, Kind.COMMIT): State.COMMITTED,
    (State.ASKING, Kind.REJECT): State.ENDED,
    (State.ASKING, Kind.LAPSED): State.ENDED,
    (State.ASKING, Kind.STOP): State.ENDED,
    (State.COMMITTED, Kind.STOP): State.ENDED,
    (State.COMMITTED, FINISHED): State.ENDED,
}


@dataclass(eq=False)
class Request:
    id: int
    person: str
    turns: list[Turn]  # the one that asked, and then the answers
    state: State = State.HEARD
    plan: Plan | None = None
    context: Context = field(default_factory=Context)  # in which its last turn was read
    question: Question | None = None  # while it is ASKING
    active: float = -inf  # when it was last decided, reported on or taken back
    counts_until: float = inf  # an objection that begins by then is about it
    is_tracked: bool = False  # a tracker reported the asker, and so may give them a new id
    started: set[int] = field(default_factory=set)  # the COMMITs that the robot is at work on
    done: int = 0  # how many it has finished
    pupil: Pupil = field(default=Pupil(""))  # whose profile its outcomes teach
    is_over: bool = False  # the robot has done its last step, or has failed

    @property
    def is_open(self) -> bool:
        """Whether its final decision is still to come."""
        return self.state in (State.HEARD, State.ASKING)

    def include(self, turn: Turn) -> None:
        """As a further turn, or in place of one that it has grown from."""
        grown = [each is turn or each.overlaps(turn) for each in self.turns]
        at = grown.index(True) if any(grown) else len(grown)
        for segment in (it for each in compress(self.turns, grown) for it in each.segments):
            if segment.request is self:
                segment.request = None  # it may have split off
        self.turns = [each for each, old in zip(self.turns, grown, strict=True) if not old]
        self.turns.insert(at, turn)
        for segment in turn.segments:
            if not (segment.request and segment.request.is_open):  # which must still be ended
                segment.request = self

    def undergo(self, event: Kind | str) -> None:
        self.state = TRANSITIONS[self.state, event]
        self.question = None
        if self.state is State.ENDED:
            self.context = (
                Context()
            )  # it holds the task before, which would hold its own, and so on
