"""Who said what when, grouped into turns. The order of arrival leaves no trace."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Speech
from fusion_nodes.intent.utterance import PLAUSIBLE, Utterance, rules_out, takes_back
from fusion_nodes.language.command import Act, Command
from fusion_nodes.language.readers import Reads

MAX_SPAN = 20.0  # s; talk that never pauses is cut into turns this long
MAX_OPEN_SEGMENTS = 100
AFTERTHOUGHT = 2.5  # s of silence after which words may still belong to those before

_MOST_SEGMENTS = 20  # in one turn
_SHORTEST = 0.7  # s that a few words take
_MOST_SPEAKERS = 16  # at once


@dataclass(eq=False)
class Segment:
    """One transcript or, without speech, a trigger."""

    person: str
    start: float
    end: float
    arrival: float
    gap: float = 0.0
    speech: Speech | None = None
    weights: list[float] = field(default_factory=list)
    read: Reads | None = None
    is_stop: bool = False
    only_objects: bool = False  # it is not fit to ask for anything, but it can take back
    is_gesture: bool = False  # pointing that answered a question; words may yet join it
    voice: str = ""  # the person, or else whoever a tracker says was speaking
    owner: str = ""  # the same, or else the best guess
    taken: "Turn | None" = None  # the turn as part of which it was last dealt with
    asked_where: float = inf  # when it got "Where?", after which a place is an answer
    request: Any = None  # the Request whose id was given to it

    @cached_property
    def utterance(self) -> Utterance | None:
        if not (self.speech and self.read) or self.is_stop:
            return None
        return Utterance([(self.speech, self.weights)], self.read)

    @cached_property
    def objects(self) -> bool:
        return self._share(takes_back) >= PLAUSIBLE

    @cached_property
    def only_refuses(self) -> bool:
        """Unlike "no, the blue one", "don't" may negate the words that follow it."""
        return self._share(lambda command: command.act is Act.OBJECTION) >= PLAUSIBLE

    @cached_property
    def narrows(self) -> bool:
        """ "Not the red one" adds to a description just before it."""
        return self._share(lambda command: command.act is Act.ANSWER and rules_out(command)) > 0.5

    @cached_property
    def only_says_where(self) -> bool:
        """ "To the tray" ends the sentence before it, even after a pause."""
        return self._share(_is_a_bare_place) > 0.5

    @cached_property
    def is_a_whole_request(self) -> bool:
        return self._share(lambda command: command.act is Act.REQUEST) > 0.5

    def _share(self, test: Callable[[Command], object]) -> float:
        return self.utterance.share(test) if self.utterance else 0.0


@dataclass(eq=False)
class Turn:
    """One person's segments with no pause between them. With none, it is just a span of time."""

    person: str
    start: float
    end: float
    segments: tuple[Segment, ...] = ()
    was_cut: bool = False  # the talk went on past the limit, so words may be missing

    @property
    def triggered(self) -> bool:
        return any(each.speech is None and not each.is_gesture for each in self.segments)

    @property
    def is_attributed(self) -> bool:
        """Whether the messages themselves say whose it is."""
        return bool(self.person) and all(each.person == self.person for each in self.segments)

    @property
    def latest_start(self) -> float:
        """A start that was worked out from the number of words may be too early."""
        first = self.segments[0] if self.segments else None
        is_a_guess = first and first.speech and first.speech.estimated
        return max(self.start, first.end - _SHORTEST) if first and is_a_guess else self.start

    @property
    def may_ask(self) -> bool:
        return not any(each.is_stop or each.only_objects for each in self.segments)

    @property
    def is_pending(self) -> bool:
        return any(each.taken is not self for each in self.segments)

    @cached_property
    def utterances(self) -> list[Utterance]:
        """One for each recogniser."""
        by_source: dict[str, list[Any]] = {}
        for each in self.segments:
            if each.utterance:
                by_source.setdefault(each.utterance.source, []).append(each)
        return [
            Utterance([(each.speech, each.weights) for each in own], own[0].read)
            if len(own) > 1
            else own[0].utterance
            for _, own in sorted(by_source.items())
        ]

    def overlaps(self, other: "Turn") -> bool:
        return not set(self.segments).isdisjoint(other.segments)

    def mark_taken(self) -> None:
        for each in self.segments:
            each.taken = self


def turn_of(segments: Iterable[Segment]) -> Turn:
    own = tuple(segments)
    names = [each.person for each in own if each.person] or [each.owner for each in own]
    person = next((name for name in reversed(names) if name), "")
    return Turn(person, min(each.start for each in own), max(each.end for each in own), own)


class Timeline:
    def __init__(
        self,
        owner_of: Callable[[Segment], tuple[str, str]],
        may_be_one: Callable[[str, str], bool],
        whole: bool = False,
    ) -> None:
        """`owner_of` gives a voice and an owner. With `whole`, no pause ends a turn."""
        self._owner_of, self._may_be_one, self._whole = owner_of, may_be_one, whole
        self.segments: list[Segment] = []
        self._pending: list[Turn] = []
        self.stopped = -inf  # nothing that began before this may be committed
        self._turns: dict[tuple[Segment, ...], Turn] = {}

    @property
    def pending(self) -> list[Turn]:
        """The turns that are still to be dealt with, in the order spoken."""
        if self._pending:
            self._pending = [turn for turn in self._pending if turn.is_pending]
        return self._pending

    def add(self, segment: Segment) -> None:
        """A message that comes twice counts once, unless its time is only a guess."""
        speech = segment.speech
        if speech and not speech.estimated and any(speech == it.speech for it in self.segments):
            return
        waiting = sum(each.taken is None for each in self.segments)
        if waiting >= MAX_OPEN_SEGMENTS and not self._whole:
            if not (segment.is_stop or segment.objects):
                raise BadInput(
                    f"Over {MAX_OPEN_SEGMENTS} utterances or triggers are open. Send fewer."
                )
            if waiting >= 2 * MAX_OPEN_SEGMENTS:
                self.segments.remove(next(each for each in self.segments if each.taken is None))
        self.segments.append(segment)

    def add_taken(self, segment: Segment) -> Turn:
        """One that has been dealt with already. Gives its turn."""
        self.segments.append(segment)
        self.regroup()
        (turn := self.turn_with(segment)).mark_taken()
        return turn

    def regroup(self) -> None:
        """A turn whose segments are as they were stays the same object."""
        for each in self.segments:
            if each.taken is None:
                each.voice, each.owner = self._owner_of(each)
        # A start may be estimated from the number of words, so ends give the truer order.
        self.segments.sort(key=lambda each: (each.end, each.start, each.person, each.arrival))
        turns, cut = {}, set[int]()
        for group in self._groups(cut):
            fresh = turn_of(group)
            turn = turns[fresh.segments] = self._turns.get(fresh.segments, fresh)
            if turn.is_pending:
                turn.person = fresh.person
            turn.was_cut |= id(group) in cut
        self._turns = turns
        self._pending = list(turns.values())

    def turn_with(self, segment: Segment) -> Turn:
        found = (turn for own, turn in self._turns.items() if segment in own)
        return next(found, None) or turn_of([segment])

    def before(self, segment: Segment, pause: float) -> list[Segment]:
        """What its speaker may have said up to that many seconds earlier, in order."""
        return [
            each
            for each in self.segments
            if segment.start - pause <= each.end < segment.end
            and self._may_be_one(each.voice, segment.voice)
        ]

    def objections(self, turns: Sequence[Turn], until: float) -> list[Segment]:
        """What anyone said against a request of those turns, between its start and `until`."""
        own = [each for turn in turns for each in turn.segments]
        first = min(own, key=lambda each: each.end, default=None)
        began = min(turn.start for turn in turns)
        return [
            each
            for each in self.segments
            if (each.start >= began or each.end > (first.end if first else began))
            and each.start <= until
            and each not in own
            and each.objects
        ]

    def forget_before(self, time: float) -> None:
        old = [turn for turn in self._turns.values() if turn.end < time and not turn.is_pending]
        if gone := {each for turn in old for each in turn.segments}:
            self.segments = [each for each in self.segments if each not in gone]
            self._turns = {key: turn for key, turn in self._turns.items() if turn not in old}
        for each in gone:  # these are cycles, which would wait for the collector
            each.taken = each.request = None

    def _groups(self, cut: set[int]) -> list[list[Segment]]:
        """`cut` gets the ids of the groups on either side of a break that was forced."""
        groups: list[list[Segment]] = []
        growing: list[list[Segment]] = []
        for segment in self.segments:
            growing = growing[-_MOST_SPEAKERS:]
            group = next((it for it in reversed(growing) if self._carries_on(it, segment)), None)
            afresh = group is None or self._starts_afresh(group, segment)
            if group and not afresh and (self._whole or not _is_full(group, segment)):
                group.append(segment)
                continue
            groups.append([segment])
            growing = [*(each for each in growing if each is not group), groups[-1]]
            if not afresh:
                cut |= {id(group), id(groups[-1])}
        return groups

    def _carries_on(self, group: list[Segment], segment: Segment) -> bool:
        last = group[-1]
        pause = 0.0 if self._whole else segment.start - last.end
        is_close = pause <= max(last.gap, segment.gap)
        is_unprompted = pause <= AFTERTHOUGHT and segment.start < last.asked_where
        if not (is_close or (is_unprompted and segment.only_says_where)):
            return False
        named = next((each.voice for each in reversed(group) if each.voice), "")
        return self._may_be_one(named, segment.voice)

    @staticmethod
    def _starts_afresh(group: list[Segment], segment: Segment) -> bool:
        last = group[-1]
        if any(each.is_stop for each in group):
            return False  # what carries on from a stop is part of it
        if segment.is_stop:
            return True
        if segment.objects and not (segment.narrows or last.only_refuses):
            return True  # so that no reading of the whole can lose the objection
        # One person's transcripts overlap only if their times are guesses, as in a backlog.
        guessed = all(each.speech and each.speech.estimated for each in (last, segment))
        overlap = guessed and segment.start < last.end
        return overlap and last.is_a_whole_request and segment.is_a_whole_request


def _is_a_bare_place(command: Command) -> bool:
    is_bare = command.act is Act.ANSWER and not command.objects and bool(command.steps)
    return is_bare and all(step.destination and not step.target for step in command.steps)


def _is_full(group: list[Segment], segment: Segment) -> bool:
    return segment.start > group[0].start + MAX_SPAN or len(group) >= _MOST_SEGMENTS
