"""Whose cues are whose. An unattributed cue joins the only tracked person."""

from collections.abc import Callable
from math import inf

from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import Part, Request


class People:
    def __init__(self, history: History, timeout: Callable[[], float]) -> None:
        self._history, self._timeout = history, timeout

    def owner(self, part: Part) -> str:
        if part.person:
            return part.person
        tracked = self.tracked(part.start, part.end)
        return tracked[0] if len(tracked) == 1 else ""

    def behind(self, request: Request) -> list[str]:
        """The names under which the requester's cues were sent."""
        tracked = self.tracked(request.start, request.end)
        alone = tracked == [request.person] or (len(tracked) == 1 and not request.person)
        return [*tracked, ""] if alone else [request.person]

    def present(self, now: float) -> list[str]:
        """Whom there is a running posterior for. There is always someone."""
        seen = self._history.seen(now - self._timeout(), inf)
        return seen[1:] if len(seen) == 2 and not seen[0] else seen or [""]

    def tracked(self, start: float, end: float) -> list[str]:
        seen = self._history.seen(start - self._timeout(), end + self._timeout())
        return [person for person in seen if person]
