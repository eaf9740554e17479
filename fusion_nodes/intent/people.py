"""Whose cues and words are whose."""

from collections.abc import Callable
from math import inf

from fusion_nodes.cues.rays import RayModel
from fusion_nodes.intent.history import MAX_PEOPLE, History
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.timeline import Segment, Turn
from fusion_nodes.intent.voices import Voice

_HANDOVER = 0.5  # s for which a tracker may report one person under both an old and a new id


class People:
    def __init__(self, history: History, settings: Callable[[], Settings], whole: bool) -> None:
        """With `whole`, everyone is tracked throughout, as in a trial."""
        self._history, self._settings, self._whole = history, settings, whole
        self._voices: dict[str, Voice] = {}

    def speaks(self, person: str, speaking: bool, now: float) -> None:
        self._voices[person] = voice = self._voices.pop(person, None) or Voice()
        voice.update(speaking, now)
        if len(self._voices) > MAX_PEOPLE:
            del self._voices[next(iter(self._voices))]

    def owner(self, segment: Segment) -> tuple[str, str]:
        """Who is known to have spoken, and the best guess. Either may be nobody.

        Unattributed words go with the only person who is speaking, who is there, or who points.
        """
        if segment.person:
            return segment.person, segment.person
        start, end = segment.start, segment.end
        tracked = self.tracked(start, end)
        voices = ((name, self._voices.get(name)) for name in tracked)
        speaking = [name for name, voice in voices if voice and voice.overlaps(start, end)]
        among = speaking or tracked
        if len(among) > 1:
            among = [person for person in among if self._points(person, start, end)]
        return speaking[0] if len(speaking) == 1 else "", among[0] if len(among) == 1 else ""

    def last_sensed(self, person: str) -> float | None:
        """When a tracker last reported them, if one has lately."""
        last = self._history.tracked_span(person)[1]
        return last if last < inf else None

    def is_here(self, person: str, now: float) -> bool:
        """Whether their track goes on. One who is only heard stays while their words are kept."""
        sensed = self.last_sensed(person)
        if sensed is None:
            return person in self._history.seen(-inf, inf)
        return now - sensed <= self._timeout or person in self._history.seen(
            now - self._timeout, inf
        )

    def may_be_one(self, earlier: str, later: str) -> bool:
        """Whether two names may be one person's. A tracker that loses a face gives a new id."""
        if earlier == later or not (earlier and later):
            return True
        lost, found = self._history.tracked_span(earlier)[1], self._history.tracked_span(later)[0]
        return -_HANDOVER <= found - lost <= self._timeout < inf

    def behind(self, turn: Turn) -> list[str]:
        """The names under which the speaker's cues were sent."""
        tracked = self.tracked(turn.start, turn.end)
        alone = tracked == [turn.person] or (len(tracked) == 1 and not turn.person)
        return [*tracked, ""] if alone else [turn.person]

    def in_a_crowd(self, turn: Turn) -> bool:
        """Whether it is only a guess, among several people, whose turn it is."""
        if turn.is_attributed:
            return False
        return len(self.tracked(turn.start, turn.end)) > bool(turn.person)

    def present(self, now: float) -> list[str]:
        """Whom there is a running posterior for. There is always someone."""
        seen = self._history.seen(now - self._timeout, inf)
        return seen[1:] if len(seen) == 2 and not seen[0] else seen or [""]

    def tracked(self, start: float, end: float) -> list[str]:
        seen = self._history.seen(start - self._timeout, end + self._timeout)
        return [person for person in seen if person]

    @property
    def _timeout(self) -> float:
        return inf if self._whole else self._settings().people.timeout

    def _points(self, person: str, start: float, end: float) -> bool:
        for name, model in self._settings().stream_models.items():
            if isinstance(model, RayModel) and model.source.answers:
                for stream in self._history.streams([person], name):
                    rays = stream.between(start - model.source.before, end + model.source.after)
                    if rays and not all(model.hanging(rays, rays[0].frame)):
                        return True
        return False
