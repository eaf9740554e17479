"""Recent events in the order that they happened, whatever the order that they arrived."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import floor, inf
from statistics import median
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Scene

MAX_PEOPLE = 256

_ABSENCE = 1.0  # s of silence after which a person may be forgotten, to make room
EPSILON = 1e-5  # s; stamps near the present are only exact to about 2e-7 s
_RESOLUTION = 0.005  # s; one sample is kept per interval, so a flood cannot fill the memory
_SCENE_RESOLUTION = 0.033  # s; likewise for scenes, which are far larger. 30 Hz fits.
_SLOT = 0.05  # s; a window is read once per slot, so a stream's rate changes nothing
_AT_ONE_GO = 1000  # objects, times the turns that are about them
_SILENT_SHARE, _SILENT_FRAMES = 0.3, 3  # of max_age, and periods, after which a detector has died


class Stream:
    """One source's events about one person."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.events: list[Any] = []

    def add(self, event: Any) -> None:
        step = _SCENE_RESOLUTION if event.kind == "scene" else _RESOLUTION
        times, interval = self.times, floor(event.time / step)
        if not times or interval > floor(times[-1] / step):  # the usual case
            times.append(event.time)
            self.events.append(event)
            return
        index = bisect_right(times, event.time)
        if index < len(times) and floor(times[index] / step) == interval:
            return
        if index and floor(times[index - 1] / step) == interval:
            if supersedes(event, self.events[index - 1]):
                times[index - 1], self.events[index - 1] = event.time, event
            return
        times.insert(index, event.time)
        self.events.insert(index, event)

    def at(self, time: float) -> Any:
        """The last event up to that time, or else the first after it."""
        return self.events[max(bisect_right(self.times, time + EPSILON) - 1, 0)]

    def between(self, start: float, end: float) -> list[Any]:
        """The last event of each slot that has any."""
        start, found = start - EPSILON, []
        index, stop = bisect_left(self.times, start), bisect_right(self.times, end + EPSILON)
        while index < stop:
            slot_end = start + (floor((self.times[index] - start) / _SLOT) + 1) * _SLOT
            index = bisect_left(self.times, slot_end, index + 1, stop)
            found.append(self.events[index - 1])
        return found

    def forget_before(self, time: float) -> None:
        """Keeps the event that was in force at that time."""
        count = max(bisect_left(self.times, time) - 1, 0)
        del self.times[:count], self.events[:count]


def supersedes(event: Any, other: Any) -> bool:
    """Equal stamps are settled by content, so that arrival order does not matter."""
    if event.time != other.time or event.kind == "scene":
        return event.time >= other.time
    return repr(event) > repr(other)


class History:
    def __init__(self, timeless: bool = False) -> None:
        """With `timeless`, a scene holds for ever, as in a trial."""
        self.scenes: dict[str, Stream] = {}
        self.last_things: Any = None
        self.last_candidates: dict[int, Any] = {}
        self.arrivals: dict[str, float] = {}  # of each source's last scene
        self.ended = -inf if timeless else inf  # from then on, silence is no sign of a fault
        self._timeless = timeless
        self._people: dict[str, dict[str, Stream]] = {}

    def add(self, event: Any) -> None:
        streams = self.scenes if event.kind == "scene" else self._people.get(event.person)
        if streams is None:
            if len(self._people) >= MAX_PEOPLE:
                quietest = min(self._people, key=self._last_seen)
                if event.time - self._last_seen(quietest) < _ABSENCE:
                    raise BadInput(f"Over {MAX_PEOPLE} people are giving cues at once.")
                del self._people[quietest]
            streams = self._people[event.person] = {}
        if event.source not in streams:
            streams[event.source] = Stream()
        streams[event.source].add(event)

    def streams(self, people: Iterable[str], source: str) -> list[Stream]:
        owned = (self._people.get(person, {}).get(source) for person in people)
        return [stream for stream in owned if stream]

    def scenes_in(self, max_ages: Mapping[str, float], start: float, end: float) -> list[Scene]:
        """Oldest first, from the one that was in force at the start."""
        scenes = []
        for name, max_age in max_ages.items():
            if stream := self.scenes.get(name):
                own, first = stream.between(start, end) if end > start else [], stream.at(start)
                holds = self._timeless or abs(first.time - start) <= max_age
                if holds and not (own and own[0] is first):
                    scenes.append(first)
                scenes += own
        return sorted(scenes, key=lambda scene: scene.time) if len(scenes) > 1 else scenes

    def scenes_after(self, scene: Scene, until: float) -> list[Scene]:
        return self.scenes[scene.source].between(scene.time + _RESOLUTION, until)

    def affordable(self, most: int) -> int:
        """How many turns can be decided at one go, given the size of the scene."""
        objects = sum(len(stream.events[-1].objects) for stream in self.scenes.values())
        return min(max(_AT_ONE_GO // (objects + 1), 1), most)

    def is_live(self, source: str, max_age: float, now: float) -> bool:
        """Whether the source's last scene still holds. A steady stream must not have stopped."""
        times, now = self.scenes[source].times[-10:], min(now, self.ended)
        if now - times[-1] > max_age:
            return False
        period = median(b - a for a, b in pairwise(times)) if len(times) > 3 else inf
        silence = now - self.arrivals.get(source, now)
        return silence <= max(_SILENT_SHARE * max_age, _SILENT_FRAMES * period)

    def tracked_span(self, person: str) -> tuple[float, float]:
        """The person's first cue, and the last that was not speech."""
        streams = self._people.get(person, {}).values()
        sensed = [each.times[-1] for each in streams if each.events[-1].kind != "speech"]
        return min((each.times[0] for each in streams), default=inf), max(sensed, default=inf)

    def seen(self, start: float, end: float) -> list[str]:
        """The people with any cue in that time. The anonymous one is ""."""
        return sorted(
            person
            for person, streams in self._people.items()
            if any(
                bisect_left(stream.times, start) < bisect_right(stream.times, end)
                for stream in streams.values()
            )
        )

    def forget_before(self, time: float) -> None:
        self._people = {
            person: streams
            for person, streams in self._people.items()
            if self._last_seen(person) >= time
        }
        for streams in (self.scenes, *self._people.values()):
            for stream in streams.values():
                stream.forget_before(time)

    def _last_seen(self, person: str) -> float:
        return max((stream.times[-1] for stream in self._people[person].values()), default=-inf)
