"""Routes events and time, and says when there is a posterior or a decision to publish."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import inf

from fusion_nodes.errors import BadInput
from fusion_nodes.events import (
    MAX_NAME,
    MAX_TEXT,
    MAX_TRANSCRIPTS,
    Event,
    Outcome,
    Presence,
    Ray,
    Scene,
    Speech,
)
from fusion_nodes.intent import validation
from fusion_nodes.intent.authority import Claim
from fusion_nodes.intent.conversation import Conversations
from fusion_nodes.intent.hints import Hints
from fusion_nodes.intent.history import EPSILON, History
from fusion_nodes.intent.life_cycle import LifeCycle
from fusion_nodes.intent.people import People
from fusion_nodes.intent.profile import UNKNOWN
from fusion_nodes.intent.profiles import Profiles
from fusion_nodes.intent.request import State
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.intent.running import Running
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.situation import Locate, Situation, nowhere
from fusion_nodes.intent.things import Things, things_in
from fusion_nodes.intent.timeline import Segment, Timeline, Turn
from fusion_nodes.intent.voices import OwnVoice, Voice
from fusion_nodes.intent.waiting import ripe_at
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.stop_words import Spans
from fusion_nodes.settings.sources import SpeechSource

_CLOCK_SLACK = 0.5  # s that the clock may step back without it counting as a jump
_OVERDUE = 10.0  # s; a turn left this long past its time is not acted on
_STOP_HOLD = 1.0  # s; a stop gesture that is held gives one STOP
_MOST_TURNS = 4  # decided in one call, so that a backlog cannot hold up a stop


class Engine:
    """Call `add` for each event, then `advance`; and `advance` again by the time `due`.

    `settings` may be replaced at any moment.
    """

    def __init__(self, settings: Settings, whole: bool = False) -> None:
        """With `whole`, the events are one trial: none is too old, and no pause ends a turn."""
        self.settings, self._whole = settings, whole
        self.on_reset: Callable[[bool], None] = lambda _jumped: None
        self.locate: Locate = nowhere  # where TF, or a trial, has the robot or the speaker
        self.profiles = Profiles()
        self._ids, self._now = count(1), -inf
        self._own_voice, self._activity = OwnVoice(), dict[str, Voice]()
        self._clear()

    def _clear(self) -> None:
        self._history = History(self._whole)
        self._people = people = People(self._history, lambda: self.settings, self._whole)
        self.timeline = Timeline(people.owner, people.may_be_one, self._whole)
        self._conversations = Conversations(self._ids)
        self._life = LifeCycle(
            lambda: self.settings,
            self.situation,
            self.timeline,
            people,
            self._conversations,
            self.profiles,
        )
        self._running = Running(self._life)
        self._decided: dict[str, float] = {}  # when each person's last decided turn ended
        self._unreviewed = False
        self._stop_shown = self._forgot = -inf

    def warm_up(self) -> None:
        """Loads the reader and the lexicon now, so that the first words do not wait for them."""
        self.settings.read("give me that")
        lexicon()

    def add(self, event: Event, now: float) -> None:
        """Raises BadInput if it cannot be used. A stop or an objection in it still counts."""
        self.follow_clock(now)
        if validation.says_stop(event, self.settings, self._names_in):
            self._stop(event, now)
        elif isinstance(event, Speech) and event.source in self.settings.of_kind(SpeechSource):
            self._hear(event, now)
        elif self._is_usable(event, now):
            if isinstance(event, Scene):
                self._history.arrivals[event.source] = now
            elif event.time <= self._decided.get(event.person, -inf) + EPSILON:
                raise BadInput(
                    "It came after its request was decided. Raise request.wait to allow for it."
                )
            self._history.add(event)
            self._running.note_cue(event.time)

    def trigger(self, now: float, person: str = "") -> int:
        """Asks for a decision about this moment. Gives the request's id."""
        self.follow_clock(now)
        self.timeline.add(segment := Segment(person, now, now, now))
        self._life.review(now)
        self._running.is_stale = True
        return self._conversations.request_for(self.timeline.turn_with(segment)).id

    def notice(self, person: str, now: float) -> None:
        """A tracker says that this person is there."""
        with suppress(BadInput):  # too many people, which their cues will report
            self._history.add(Presence(person, now))

    def identify(self, claim: Claim) -> None:
        self._life.authority.add(claim)

    def report(self, outcome: Outcome, now: float) -> None:
        """The robot says how a task is going."""
        self.follow_clock(now)
        self._own_voice.reasons.extend(filter(None, [outcome.reason]))
        self._life.report(outcome, self._things_at(now), now)

    def robot_speaks(self, speaking: bool, now: float) -> None:
        self.follow_clock(now)
        self._own_voice.update(speaking, now)

    def person_speaks(self, person: str, speaking: bool, now: float) -> None:
        self.follow_clock(now)
        self._people.speaks(person, speaking, now)

    def anyone_speaks(self, source: str, speaking: bool, now: float) -> None:
        """From the voice-activity topic of a speech source."""
        self.follow_clock(now)
        self._activity.setdefault(source, Voice()).update(speaking, now)

    def follow_clock(self, now: float) -> None:
        """Starts afresh if the clock has jumped back, as when a bag loops."""
        if now < self._now - _CLOCK_SLACK and not self._whole:
            self._now, self._own_voice, self._activity = now, OwnVoice(), {}
            self.reset(now, jumped=True)
        elif now > self._now:
            self._now = now

    def advance(self, now: float) -> list[Result]:
        """What is to be published by now, in order. A STOP waits for no other work."""
        self.follow_clock(now)
        life = self._life
        if now < self.due:
            return []
        if self._unreviewed and not life.outbox:
            self._unreviewed = False
            life.review(now)
        if not life.outbox:
            self._take_ripe_turns(now)
            self._running.watch(now, self._activity.values())
            decided = {each.person for each in life.outbox if isinstance(each, Posterior)}
            if not decided or self._history.affordable(2) == 2:
                life.outbox += self._running.posteriors(now, decided)
        if self._may_learn and not life.outbox:
            self.profiles.work_a_little()
        if now >= self._forgot + 1:
            self._forget(now)
        results, life.outbox = life.outbox, []
        self._own_voice.reasons.extend(it.reason for it in results if isinstance(it, Decision))
        return results

    def conclude(self, now: float) -> list[Result]:
        """Decides every turn at once, since nothing more will come."""
        self._life.review(now)
        for turn in self.timeline.pending:
            self._life.take(turn, now)
        return self._life.outbox

    def suspend(self, now: float) -> list[Result]:
        """Stops any task, and lets nothing that has been said so far ask for anything."""
        self.timeline.stopped, life = max(self.timeline.stopped, now), self._life
        life.halt_all(("deactivated", "The robot was deactivated."), now)
        results, life.outbox = life.outbox, []
        return [each for each in results if isinstance(each, Decision) and each.kind != Kind.COMMIT]

    def refreshed(self, decision: Decision, now: float) -> Decision:
        """With the present poses of its things, and none for a thing that is out of view."""
        here, fresh = self._things_at(now).by_key, replace(decision)
        if decision.target:
            thing = here.get(decision.target)
            thing = thing if thing and decision.target_label in thing.labels else None
            fresh.position = thing.position if thing else None
            fresh.orientation = thing.orientation if thing else None
        if decision.destination:
            place = here.get(decision.destination)
            fresh.place_at(place.position if place else None)
        return fresh

    def inputs_ended(self, now: float) -> None:
        """A recording is over, so a detector's silence from now on is no fault."""
        self._history.ended = now
        for voice in self._activity.values():
            voice.update(False, now)

    @property
    def due(self) -> float:
        """When `advance` next has work to do, if no event comes first."""
        if self._life.outbox or self._unreviewed or self._may_learn:
            return -inf
        pending = self.timeline.pending
        return (
            min(self._running.due, *map(self._ripe_at, pending)) if pending else self._running.due
        )

    @property
    def rate_limit_ends(self) -> float:
        return self._running.rate_limit_ends

    @property
    def busy(self) -> bool:
        """Whether a decision, or some learning, is still to come."""
        life = self._life
        waits = life.outbox or self._unreviewed or self.timeline.pending or self._may_learn
        return bool(waits or self._conversations.requests(State.ASKING))

    def frame(self, time: float) -> str:
        """The frame that cues must be in. Empty while any will do."""
        return validation.fusion_frame(self.settings, self._history, time)

    def hints(self, now: float) -> Hints:
        return Hints.of(self._things_at(now))

    def situation(self, turn: Turn) -> Situation:
        profile, people = UNKNOWN, self._people.behind(turn)
        if self.profiles.of and self.settings.profiles.learn:
            profile = self.profiles.of.get(self._life.pupil_of(turn, self._now), UNKNOWN)
        return Situation(self.settings, self._history, turn, people, self.locate, profile)

    def reset(self, now: float, jumped: bool = False) -> None:
        """Forgets every cue. Open requests lapse, and a task that is out can still be stopped."""
        old = self._life
        reason = "The clock jumped back." if jumped else "The engine was reset."
        old.review(now)
        old.lapse_all(("reset", reason), now)
        self._clear()
        self.profiles.forget(lambda pupil: not pupil.is_verified)
        self._life.carry_over(old, now, jumped)
        self.on_reset(jumped)

    @property
    def _may_learn(self) -> bool:
        """Only while no words wait to be decided."""
        return self.profiles.has_work and not self.timeline.pending

    def _is_usable(self, event: Event, now: float) -> bool:
        validation.check_content(event, self.settings)
        if not self._whole:
            validation.check_time(event, self.settings, now)
            if isinstance(event, Scene):
                validation.check_size(event)
            if isinstance(event, Scene | Ray):
                validation.check_frame(event, self.settings, self._history)
        return not validation.is_empty(event)

    def _hear(self, speech: Speech, now: float) -> None:
        is_own = False
        try:
            if not self._is_usable(speech, now):
                return
            if self._own_voice.covers(speech):
                is_own = self._own_voice.is_quoted_by(speech)
                raise BadInput("It was heard while the robot was speaking.")
            weights = validation.weights_of(speech, self.settings)
        except BadInput:
            if not is_own and (segment := self._salvaged(speech, now)).objects:
                self._add(segment)
            raise
        self._history.add(speech)
        self._add(self._segment(speech, (speech.time, speech.end), weights, now))

    def _salvaged(self, speech: Speech, now: float) -> Segment:
        """What can be made of words that must not ask for anything."""
        span = validation.rough_span(speech, self.settings, now)
        texts = [text[:MAX_TEXT] for text in speech.transcripts[:MAX_TRANSCRIPTS]] or [""]
        weights = validation.rough_weights(speech, self.settings)[:MAX_TRANSCRIPTS] or [1.0]
        person = speech.person[:MAX_NAME]
        usable = Speech(speech.source, span[0], texts, (), span[1] - span[0], person, True)
        segment = self._segment(usable, span, weights, now)
        segment.only_objects = True
        return segment

    def _segment(
        self, speech: Speech, span: tuple[float, float], weights: list[float], now: float
    ) -> Segment:
        gap = self.settings.of_kind(SpeechSource)[speech.source].gap
        return Segment(speech.person, *span, now, gap, speech, weights, self.settings.read)

    def _add(self, segment: Segment) -> None:
        self.timeline.add(segment)
        self._unreviewed = self._running.is_stale = True

    def _stop(self, event: Event, now: float) -> None:
        start, end = validation.rough_span(event, self.settings, now)
        segment, said = Segment(event.person[:MAX_NAME], start, end, now), ""
        self.timeline.stopped = max(self.timeline.stopped, end)
        if isinstance(event, Speech):
            segment = self._salvaged(event, now)
            segment.is_stop, said = True, event.transcripts[0][:MAX_TEXT]
            self._add(segment)
        else:
            held, self._stop_shown = now - self._stop_shown < _STOP_HOLD, now
            if held and not self._conversations.requests(State.ASKING, State.COMMITTED):
                return
        person = self._people.owner(segment)[1]
        self._life.stop(Turn(person, start, end, (segment,)), now, said)

    def _things_at(self, time: float) -> Things:
        return things_in(self._history, self.settings, time, time)

    def _names_in(self, words: Sequence[str]) -> Spans:
        return self._things_at(self._now).names.holds(words)

    def _ripe_at(self, turn: Turn) -> float:
        if turn.start <= self.timeline.stopped or not turn.may_ask:
            return -inf
        return ripe_at(turn, self.settings, self._activity, self.timeline.segments)

    def _take_ripe_turns(self, now: float) -> None:
        """A person's turns are decided in the order spoken, though the first may arrive last."""
        timeline = self.timeline
        if not any(now >= self._ripe_at(each) for each in timeline.pending):
            return
        self._life.review(now)  # cues that came since may have changed whose words they are
        ripe = {each.person: each.end for each in timeline.pending if now >= self._ripe_at(each)}
        turns = [each for each in timeline.pending if each.end <= ripe.get(each.person, -inf)]
        for turn in turns[: self._history.affordable(_MOST_TURNS)]:
            overdue = now - _OVERDUE > self._ripe_at(turn) > -inf
            if self._life.take(turn, now, overdue):
                self._decided |= dict.fromkeys(self._people.behind(turn), turn.end)

    def _forget(self, now: float) -> None:
        self._forgot, before = now, now - validation.MEMORY
        if not self._whole:
            self.profiles.forget(
                lambda it: not (it.is_verified or self._people.is_here(it.name, now))
            )
        self._history.forget_before(before)
        self.timeline.forget_before(before)
        self._conversations.forget(now, self.settings.request.memory)
        self._decided = {who: end for who, end in self._decided.items() if end > before}
