"""Whose profile is whose, and the lessons that wait to be learnt."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from fusion_nodes.intent.lessons import Lesson, Study, study
from fusion_nodes.intent.profile import UNKNOWN, Profile
from fusion_nodes.intent.timeline import Turn

_MOST_WAITING = 16


class Pupil(NamedTuple):
    """A verified identity, or else a tracker's name for a person."""

    name: str
    is_verified: bool = False

    def __str__(self) -> str:
        return self.name if self.is_verified else f"{self.name or 'anyone'} (while tracked)"


class _Episode(NamedTuple):
    """One request. The last word on each of its slots replaces what was said before."""

    turn: Turn
    before: Profile
    lessons: dict[int, Lesson]

    def study(self) -> Study:
        profile = self.before
        for lesson in self.lessons.values():
            profile = yield from study(lesson, profile)
        return profile


class Profiles:
    def __init__(self) -> None:
        self.of: dict[Pupil, Profile] = {}
        self._waiting: deque[tuple[Pupil, Lesson]] = deque(maxlen=_MOST_WAITING)
        self._work: tuple[Pupil, Study] | None = None
        self._last: dict[Pupil, _Episode] = {}

    @property
    def has_work(self) -> bool:
        return bool(self._waiting or self._work)

    def teach(self, pupil: Pupil, lesson: Lesson | None) -> None:
        if lesson:
            self._waiting.append((pupil, lesson))

    def work_a_little(self) -> None:
        if self._work is None:
            pupil, lesson = self._waiting.popleft()
            turn, episode = lesson.belief.situation.turn, self._last.get(pupil)
            if episode is None or episode.turn is not turn:
                episode = self._last[pupil] = _Episode(turn, self.of.get(pupil, UNKNOWN), {})
            episode.lessons[id(lesson.belief)] = lesson
            self._work = pupil, episode.study()
        pupil, work = self._work
        try:
            next(work)
        except StopIteration as end:
            self._work = None
            if end.value.lessons or pupil in self.of:
                self.of[pupil] = end.value

    def forget(self, is_gone: Callable[[Pupil], bool]) -> None:
        for pupil in [each for each in (*self.of, *self._last) if is_gone(each)]:
            self.of.pop(pupil, None)
            self._last.pop(pupil, None)
        kept = [each for each in self._waiting if not is_gone(each[0])]
        self._waiting = deque(kept, _MOST_WAITING)
        self._work = None if self._work and is_gone(self._work[0]) else self._work
