"""Aligns events in time, and says when there is a posterior or a decision to publish."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Event, Presence, Ray, Scene, Speech
from fusion_nodes.intent import gate, gestures, policy
from fusion_nodes.intent.afterthoughts import Afterthoughts
from fusion_nodes.intent.authority import Claim
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.dialogue import Dialogue
from fusion_nodes.intent.history import EPSILON, History
from fusion_nodes.intent.own_voice import OwnVoice
from fusion_nodes.intent.people import People
from fusion_nodes.intent.requests import Part, Question, Request, grouped
from fusion_nodes.intent.results import Decision, Posterior, Result
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import SpeechSource, StreamSource

MAX_OPEN_SEGMENTS = 100

_CLOCK_SLACK = 0.5  # s that the clock may step back without it counting as a jump
_OVERDUE = 10.0  # s; a request left this long past its closing time is not acted on
_GESTURE_PERIOD = 0.1  # s between looks for dwell and for pointed answers
_GESTURE_LAG = 0.5  # s by which pointing outlasts its words
_STOP_HOLD = 1.0  # s; a stop gesture that is held gives one STOP


class Engine:
    """Call `add` for each event, then `advance`; and `advance` again by the time `due`.

    `settings` may be replaced at any moment.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._dialogue = Dialogue(lambda: self.settings)
        self._outbox: list[Result] = []
        self._now = -inf
        self._own_voice = OwnVoice()
        self.on_reset: Callable[[bool], None] = lambda _jumped: None
        self._clear()

    def _clear(self) -> None:
        self._history = History()
        self._people = People(self._history, lambda: self.settings.people.timeout)
        self._parts: list[Part] = []
        self._dialogue.questions.clear()
        self._afterthoughts = Afterthoughts(self._belief_under)
        self._dialogue.authority.claims.clear()
        # When each person's last request ended, and when it was decided.
        self._closed: dict[str, tuple[float, float]] = {}
        self._dwelt: dict[str, str] = {}
        self._stopped = self._stop_shown = -inf
        self._published = self._gestured = self._forgot = -inf
        self._fresh = False

    def add(self, event: Event, now: float) -> None:
        """Raises BadInput, and changes nothing, if the event cannot be used."""
        self.follow_clock(now)
        gate.check_content(event, self.settings)
        if gate.says_stop(event, self.settings):
            self._stop(event, now)
            return
        gate.check_time(event, self.settings, now)
        if isinstance(event, Scene | Ray):
            gate.check_frame(event, self.settings, self._history)
        if gate.is_empty(event):
            return
        if isinstance(event, Speech):
            self._hear(event, now)
        else:
            if not isinstance(event, Scene):
                self._refuse_if_decided(event)
            self._history.add(event)
            self._fresh = True

    def trigger(self, now: float, person: str = "") -> int:
        """Asks for a decision about this moment. Gives the request's id."""
        self.follow_clock(now)
        part = self._open(Part(person, now, now, now))
        request = next(each for each in self._requests() if any(part is own for own in each.parts))
        return self._dialogue.number(request)

    def notice(self, person: str, now: float) -> None:
        """A tracker says that this person is there."""
        with suppress(BadInput):  # too many people, which their cues will report
            self._history.add(Presence(person, now))

    def identify(self, claim: Claim) -> None:
        self._dialogue.authority.claims.append(claim)

    def robot_speaks(self, speaking: bool, now: float) -> None:
        self.follow_clock(now)
        self._own_voice.update(speaking, now)

    def follow_clock(self, now: float) -> None:
        """Starts afresh if the clock has jumped back, as when a bag loops."""
        if now < self._now - _CLOCK_SLACK:
            self._now, self._own_voice = now, OwnVoice()
            self.reset(now, jumped=True)
        elif now > self._now:
            self._now = now

    def advance(self, now: float) -> list[Result]:
        """What is to be published by now, in order."""
        self.follow_clock(now)
        if now < self.due:
            return []
        results, self._outbox = self._outbox, []
        requests = self._requests()
        # A person's requests are decided in the order spoken, though the first may arrive last.
        ripe = {each.person: each.start for each in requests if now >= self._closes(each)}
        for request in requests:
            if request.start <= ripe.get(request.person, -inf):
                results += self._close(request, now)
        if now >= self._next_gestures:
            results += self._gestures(now)
        if now >= self._next_posterior:
            self._published, self._fresh = now, False
            decided = {result.person for result in results if isinstance(result, Posterior)}
            results += self._posteriors(now, decided)
        if now >= self._forgot + 1:
            self._history.forget_before(now - gate.MEMORY)
            self._closed = {
                who: ends for who, ends in self._closed.items() if ends[1] > now - gate.MEMORY
            }
            self._afterthoughts.forget_before(now - gate.MEMORY)
            self._forgot = now
        return results

    @property
    def due(self) -> float:
        """When `advance` next has work to do, if no event comes first."""
        if self._outbox:
            return -inf
        due = min(self._next_posterior, self._next_gestures)
        return min(due, *map(self._closes, self._requests())) if self._parts else due

    @property
    def rate_limit_ends(self) -> float:
        return self._published + 1 / self.settings.posterior.rate

    @property
    def busy(self) -> bool:
        """Whether a decision is still to come."""
        return bool(self._outbox or self._parts or self._dialogue.questions)

    def frame(self, time: float) -> str:
        """The frame that cues must be in. Empty while any will do."""
        return gate.fusion_frame(self.settings, self._history, time)

    def reset(self, now: float, jumped: bool = False) -> None:
        """Forgets every cue. Open requests and questions lapse."""
        self._lapse_all(
            "reset", "The clock jumped back." if jumped else "The engine was reset.", now
        )
        self._clear()
        self.on_reset(jumped)

    def _open(self, part: Part) -> Part:
        if len(self._parts) >= MAX_OPEN_SEGMENTS:
            raise BadInput(f"Over {MAX_OPEN_SEGMENTS} utterances or triggers are open. Send fewer.")
        self._parts.append(part)
        self._fresh = True
        return part

    def _hear(self, speech: Speech, now: float) -> None:
        if speech.end <= self._stopped:
            raise BadInput("It was said before a stop.")
        if self._own_voice.covers(speech):
            raise BadInput("It was heard while the robot was speaking.")
        part = gate.part_of(speech, self.settings, now)
        owner, reading = self._owner(part), gate.gist(part, self.settings)
        if self._afterthoughts.retracts(owner, part, reading, now):
            self._stop(speech, now, "retracted", "What was committed has been taken back.")
            if not reading.request:  # "no, give me the bowl" is a new request too
                return
        else:
            self._refuse_if_decided(speech)
        self._history.add(speech)
        if all(speech != each.speech for each in self._parts):
            self._open(part)
            self._parts += self._afterthoughts.context(owner, part, reading)

    def _refuse_if_decided(self, event: Event) -> None:
        if event.person not in self._closed:
            return
        ended, decided = self._closed[event.person]
        late = event.time <= ended + EPSILON
        if isinstance(event, Speech):
            gap = self.settings.of_kind(SpeechSource)[event.source].gap
            continues = event.time < ended + gap and event.end < decided
            late = event.end <= ended + EPSILON or (continues and not self._dialogue.questions)
        if late:
            raise BadInput(
                "It came after its request was decided. Raise request.wait to allow for it."
            )

    def _owner(self, part: Part) -> str:
        """An unattributed answer still reaches its question if tracking has changed since."""
        owner, questions = self._people.owner(part), self._dialogue.questions
        if part.person or owner in questions or len(questions) != 1:
            return owner
        (asked,) = questions
        if asked and self.settings.authorise.people:  # who is speaking now is not known
            return owner
        return (
            asked
            if (owner and not asked) or not self._people.tracked(part.start, part.end)
            else owner
        )

    def _requests(self) -> list[Request]:
        return grouped(self._parts, self._owner) if self._parts else []

    def _belief(self, request: Request) -> Belief:
        question = self._dialogue.questions.get(request.person) if request.parts else None
        return self._belief_under(request, question)

    def _belief_under(self, request: Request, question: Question | None) -> Belief:
        return Belief(self.settings, self._history, request, self._people.behind(request), question)

    def _closes(self, request: Request) -> float:
        after = max(
            (each.after for each in self.settings.of_kind(StreamSource).values()), default=0
        )
        lag = max((each.span[1] for each in self.settings.fitted.timing.values()), default=0)
        complete = max(
            request.end + after, request.start + lag, *(part.arrival for part in request.parts)
        )
        return complete + self.settings.request.wait

    @property
    def _next_posterior(self) -> float:
        publishing = self.settings.posterior
        pause = (
            min(1 / publishing.rate, publishing.heartbeat) if self._fresh else publishing.heartbeat
        )
        return self._published + pause

    @property
    def _next_gestures(self) -> float:
        watching = self._dialogue.questions or self.settings.commit.dwell
        return self._gestured + _GESTURE_PERIOD if watching else inf

    def _close(self, request: Request, now: float) -> list[Result]:
        overdue = now > self._closes(request) + _OVERDUE
        belief = self._belief(request)
        self._remove(request)
        if not policy.is_request(belief):
            self._afterthoughts.note(belief, None)
            if belief.question:  # pointing that went with these words was no answer either
                belief.question.checked = max(belief.question.checked, request.end + _GESTURE_LAG)
            if not request.id or belief.question:
                return []
            return [self._dialogue.lapse(request, "withdrawn", "The request was taken back.", now)]
        self._mark_closed(request, now)
        if overdue:
            return [
                self._dialogue.lapse(request, "overdue", "The request is too old to act on.", now)
            ]
        return self._decide(belief, now)

    def _decide(self, belief: Belief, now: float, only_to_commit: bool = False) -> list[Result]:
        results = self._dialogue.close(belief, now, only_to_commit)
        if results and isinstance(decision := results[-1], Decision):
            self._afterthoughts.note(belief, decision)
        return results

    def _remove(self, request: Request) -> None:
        """Parts that once shared its id, and have been regrouped since, get another."""
        self._parts = [
            part for part in self._parts if all(part is not own for own in request.parts)
        ]
        for part in self._parts:
            if part.request_id == request.id:
                part.request_id = 0

    def _mark_closed(self, request: Request, now: float) -> None:
        self._closed.update(dict.fromkeys(self._people.behind(request), (request.end, now)))

    def _gestures(self, now: float) -> list[Result]:
        self._gestured = now
        results: list[Result] = []
        speaking = {request.person for request in self._requests()}
        for person, question in list(self._dialogue.questions.items()):
            if person not in speaking:
                results += self._await_answer(person, question, now)
        if self.settings.commit.dwell:
            idle = set(self._people.present(now)) - speaking - self._dialogue.questions.keys()
            self._dwelt = {person: self._dwelt.get(person, "") for person in sorted(idle)}
            for person in self._dwelt:
                results += self._dwell(person, now)
        return results

    def _await_answer(self, person: str, question: Question, now: float) -> list[Result]:
        since = Request(person, question.asked, now)
        people = self._people.behind(since)
        span = gestures.pointing_span(self.settings, self._history, people, question, now)
        if span and now >= span[2]:
            request = Request(person, *span[:2])
            belief = gestures.pointed_answer(
                self.settings, self._history, request, people, question
            )
            if belief and (answered := self._decide(belief, now, only_to_commit=True)):
                self._mark_closed(request, now)
                return answered
        if now >= question.deadline and not (span and now < span[2]):
            return [self._dialogue.lapse(since, "unanswered", "No answer came.", now)]
        return []

    def _dwell(self, person: str, now: float) -> list[Result]:
        """One COMMIT for each visit to an object."""
        people = self._people.behind(Request(person, now, now))
        belief = gestures.dwell(self.settings, self._history, person, people, now)
        posterior = belief.posterior(now) if belief else None
        if not (belief and posterior and posterior.confidence > 0.5):
            self._dwelt[person] = ""
        elif posterior.best != self._dwelt[person]:
            results = self._decide(belief, now, only_to_commit=True)
            self._dwelt[person] = posterior.best if results else ""
            return results
        return []

    def _posteriors(self, now: float, skipped: set[str]) -> list[Posterior]:
        """While a request is open its posterior is shown; otherwise that of the present moment."""
        requests = {person: Request(person, now, now) for person in self._people.present(now)}
        requests.update({request.person: request for request in self._requests()})
        posteriors = []
        for person, request in requests.items():
            if person not in skipped:
                belief = self._belief(request)
                asks = request.parts and policy.is_request(belief)
                posteriors.append(
                    belief.posterior(now, self._dialogue.number(request) if asks else 0)
                )
        return posteriors

    def _stop(self, event: Event, now: float, *why: str) -> None:
        if not isinstance(event, Speech):
            held, self._stop_shown = now - self._stop_shown < _STOP_HOLD, now
            if held and not (self._parts or self._dialogue.questions):
                return
        time = min(event.time, now)
        owner = self._people.owner(Part(event.person, time, time, now))
        own = next((each for each in self._requests() if each.person == owner), None)
        stopped = Request(owner, time, time, own.parts if own else [])
        self._outbox.append(self._dialogue.stop(stopped, event, now, *why))
        self._remove(stopped)
        self._afterthoughts.forget_before(inf)
        self._lapse_all("stopped", "A stop came first.", now)
        self._stopped = min(event.end, now) if isinstance(event, Speech) else time

    def _lapse_all(self, code: str, reason: str, now: float) -> None:
        for request in self._requests():
            self._remove(request)
            if request.id or policy.is_request(self._belief(request)):
                self._outbox.append(self._dialogue.lapse(request, code, reason, now))
        for person, question in list(self._dialogue.questions.items()):
            moment = Request(person, question.asked, now)
            self._outbox.append(self._dialogue.lapse(moment, code, reason, now))
