"""A person who looks around, asks for things, and answers questions."""

from heapq import heappop, heappush
from itertools import count
from math import dist, inf
from random import Random
from typing import Any

from fusion_nodes.events import Event, Ray, Scene, Scores, Speech, Vector
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.sim import phrases
from fusion_nodes.sim.errands import Errand, Hold, aim_at, errand
from fusion_nodes.sim.people import OWNER, matcher_score
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.table import EYES, FRAME, HAND, ROBOT, Tabletop, Thing, jittered

_TICK = 1 / 30  # s between gaze samples; the detector takes three
_WORD = 0.3  # s
_PAUSE = 3.0  # s from a transcript to the next utterance
# Who comes in turn, and whether their face and their voice are the owner's.
_VISITORS = [
    (OWNER, True, True),
    ("a stranger", False, False),
    ("a photo of the owner", True, False),
]
_GLANCES = 0.85  # how often the person looks at what they ask for


def topic_of(event: Event) -> str:
    if event.source == "arrange":
        return "sim/arrange"
    return f"{'biometrics' if isinstance(event, Scores) else 'cues'}/{event.source}"


class Simulator:
    """Gives cues as they would arrive, and the truth as the Decision that each request deserves."""

    def __init__(self, settings: SimSettings, start: float) -> None:
        self.settings = settings
        # Separate streams, so that sensor noise does not change the story.
        self._story, self._noise = Random(settings.seed), Random(settings.seed + 1)
        self._table = Tabletop(Random(settings.seed + 2))
        self._start, self._ticks = start, 0
        self._queue: list[tuple[float, int, Event | Decision]] = []
        self._order = count()
        self._next_turn = start + 1.0
        self._wanted: Thing | None = None
        self._looking = (ROBOT, start)  # where, and until when
        self._looks: list[Hold] = []  # they override the wandering gaze
        self._points: list[Hold] = []
        self._errand: Errand | None = None
        self._instead: Thing | None = None  # what the person will want once the robot commits
        self._blinks = False
        self._turns = 0
        self._person, self._visitor = "", ("", True, True)
        self.attention = EYES  # where a robot that follows the person would look

    @property
    def due(self) -> float:
        return min(self._tick_time, self._queue[0][0] if self._queue else inf)

    def advance(self, now: float) -> list[Event | Decision]:
        while self._tick_time <= now:
            self._tick(self._tick_time)
            self._ticks += 1
        arrived = []
        while self._queue and self._queue[0][0] <= now:
            arrived.append(heappop(self._queue)[2])
        return arrived

    def hear(self, decision: Any, now: float) -> None:
        """The person answers a question, or changes their mind. Takes a result or a message."""
        wanted, start = self._wanted, now + 1.2
        if decision.kind == Kind.COMMIT and self._instead:
            self._wanted, self._instead = self._instead, None
            text, other = "no, the other one", self._wanted
            self._looking = other.position, self._say(text, start)
            truth = Decision(Kind.COMMIT, "truth", "Simulated.", decision.action, other.id)
            self._tell(truth, text, start)
        elif decision.kind == Kind.CLARIFY and self._errand and "Where" in decision.reason:
            place, thing = self._errand.place, self._errand.destination
            end = self._say(f"the {thing.colour} {thing.noun}" if thing else "over there", start)
            self._looks = self._points = [Hold(start - 0.3, end + 0.3, place)]
        elif decision.kind == Kind.CLARIFY and wanted:
            is_right = "Shall I" in decision.reason and list(decision.candidates) == [wanted.id]
            end = self._say("yes" if is_right else f"the {wanted.colour} {wanted.noun}", start)
            self._looking = wanted.position, end

    @property
    def _tick_time(self) -> float:
        return self._start + self._ticks * _TICK

    def _tick(self, now: float) -> None:
        if self.settings.person:
            self._behave(now)
        if self._ticks % 3 == 0:
            if self._person:
                self._match("face", self._visitor[1], now, now + 0.05)
            self._detect(now)

    def _detect(self, now: float) -> None:
        objects = self._table.detect(self.settings.dropout)
        self._send(now + 0.05, Scene("objects", now, objects, FRAME))

    def _behave(self, now: float) -> None:
        if now >= self._next_turn:
            self._take_turn(now)
        if now >= self._looking[1]:
            places = [ROBOT, ROBOT, *(thing.position for thing in self._table.things)]
            self._looking = self._noise.choice(places), now + self._noise.uniform(0.3, 1.0)
        seen, aim = aim_at(self._looks, now) or self._looking[0], aim_at(self._points, now)
        if not (self._blinks and aim and now < self._points[0].start + 1):
            self._send(now, self._ray("gaze", now, EYES, seen, self.settings.gaze_noise))
        self.attention = aim or (EYES if seen == ROBOT else seen)
        if aim:
            self._send(now, self._ray("pointing", now, HAND, aim, self.settings.pointing_noise / 2))

    def _take_turn(self, now: float) -> None:
        story, start = self._story, now + 0.4
        if story.random() < 0.25:
            self._table.change()
        self._wanted = self._errand = self._instead = None
        self._turns += 1
        if self._is_due(self.settings.puts_every):
            job = errand(self._table, start + 0.6, story)
            text = self._put(job, start + 0.6)
            self._tell(self._truth("put", job.target), text, start + 0.6)
            return
        if self.settings.identity:
            self._person, self._visitor = (
                f"track_{self._turns}",
                _VISITORS[(self._turns - 1) % len(_VISITORS)],
            )
        action = story.choices(list(phrases.OPENINGS), [6, 2, 1])[0]
        opening, turn = story.choice(phrases.OPENINGS[action]), story.random()
        cups = [thing for thing in self._table.things if thing.noun == "cup"]
        corrects = self._is_due(self.settings.corrects_every) and len(cups) == 2
        if self.settings.identity or corrects:
            turn = 1.0  # visitors ask for what is there, so only who they are decides
        if turn < 0.1:
            self._say(story.choice(phrases.CHATTER), start)
            return
        if turn < 0.17:
            text = f"{opening} the {story.choice(phrases.ABSENT)}"
            truth = Decision(Kind.REJECT, "truth", "Simulated.", action)
            self._say(text, start)
        else:
            wanted = self._wanted = story.choice(self._table.things)
            text = f"{opening} {phrases.describe(wanted, self._table.things, story)}"
            if corrects:
                wanted, self._instead = story.sample(cups, 2)
                self._wanted = wanted
                text = f"{opening} the {wanted.colour} cup"
            truth = self._truth(action, wanted)
            self._show(wanted, start, self._say(text, start))
        if self.settings.identity:
            truth.identity = self._visitor[0]
            if truth.identity != OWNER:
                truth.kind, truth.target, self._wanted = Kind.REJECT, "", None
        self._tell(truth, text, start)

    def _is_due(self, every: int) -> bool:
        return bool(every) and self._turns % every == 0 and not self.settings.identity

    def _put(self, job: Errand, start: float) -> str:
        self._errand, self._wanted, self._looks, self._blinks = job, job.target, job.looks, False
        self._points = [each._replace(place=self._aim(each.place)) for each in job.points]
        self._say(job.text, start, job.duration)
        return job.text

    def _truth(self, action: str, wanted: Thing) -> Decision:
        truth = Decision(Kind.COMMIT, "truth", "Simulated.", action, wanted.id, wanted.position)
        if job := self._errand:
            truth.destination = job.destination.id if job.destination else ""
            truth.destination_position = job.place
        return truth

    def _aim(self, place: Vector) -> Vector:
        return jittered(place, self.settings.pointing_noise * dist(HAND, place), self._story)

    def _tell(self, truth: Decision, text: str, start: float) -> None:
        truth.time = truth.request_time = start
        truth.transcript, truth.frame = text, FRAME
        self._send(start, truth)

    def _show(self, wanted: Thing, start: float, end: float) -> None:
        story, settings = self._story, self.settings
        place = wanted.position if story.random() < _GLANCES else ROBOT
        self._looking = place, end + story.uniform(-0.3, 0.2)
        if story.random() < settings.pointing_share:
            self._blinks = self._noise.random() < settings.blinks
            aim = self._aim(wanted.position)
            raised, lowered = start + story.uniform(0.0, 0.5), end + story.uniform(0.0, 0.4)
            self._points = [Hold(raised, lowered, aim)]

    def _say(self, text: str, start: float, duration: float = 0.0) -> float:
        """Gives the time at which the utterance ends."""
        duration = duration or _WORD * len(text.split())
        transcripts, scores = phrases.recognise(text, self.settings.mishearing, self._story)
        arrival = start + duration + self.settings.speech_delay
        self._send(arrival, Speech("speech", start, transcripts, scores, duration, self._person))
        if self._person:
            self._match("voice", self._visitor[2], start + duration, arrival)
        self._next_turn = arrival + _PAUSE
        return start + duration

    def _ray(self, source: str, now: float, origin: Vector, place: Vector, noise: float) -> Ray:
        length = dist(origin, place)
        x, y, z = ((to - start) / length for start, to in zip(origin, place, strict=True))
        return Ray(
            source, now, jittered((x, y, z), noise, self._noise), origin, self._person, FRAME
        )

    def _match(self, modality: str, is_owners: bool, time: float, arrival: float) -> None:
        self._send(
            arrival,
            Scores(modality, time, [OWNER], [matcher_score(is_owners, self._noise)], self._person),
        )

    def _send(self, arrival: float, item: Event | Decision) -> None:
        heappush(self._queue, (arrival, next(self._order), item))
