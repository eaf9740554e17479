"""Grouping speech and triggers into requests, and remembering the questions asked about them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fusion_nodes.events import Speech

MAX_SPAN = 20.0  # s; talk that never pauses is cut into requests this long


@dataclass
class Part:
    """A segment of speech or, without one, a trigger."""

    person: str
    start: float
    end: float
    arrival: float
    gap: float = 0.0
    speech: Speech | None = None
    weights: list[float] = field(default_factory=list)
    request_id: int = 0


@dataclass
class Request:
    """A span of one person's time. With no parts, it is just the present moment."""

    person: str
    start: float
    end: float
    parts: list[Part] = field(default_factory=list)

    @property
    def triggered(self) -> bool:
        return any(part.speech is None for part in self.parts)

    @property
    def id(self) -> int:
        return min((part.request_id for part in self.parts if part.request_id), default=0)

    @cached_property
    def segments(self) -> dict[str, list[tuple[Speech, list[float]]]]:
        """By source, in the order spoken."""
        segments: dict[str, list[tuple[Speech, list[float]]]] = {}
        for part in self.parts:
            if part.speech:
                segments.setdefault(part.speech.source, []).append((part.speech, part.weights))
        return dict(sorted(segments.items()))


@dataclass
class Question:
    """A CLARIFY that awaits its answer."""

    request_id: int
    asked: float
    deadline: float
    attempt: int
    pool: Sequence[str]  # what the request's words allowed
    offered: str  # what "yes" would mean
    action: str
    about_action: bool  # the target is settled, and only the action is open
    held: set[tuple[str, str]]  # (source, id): pointing that was already there is no answer
    checked: float  # pointing up to this time has been tried as the answer


def in_order(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (part.start, part.end, repr(part.speech)))


def grouped(parts: Iterable[Part], owner_of: Callable[[Part], str]) -> list[Request]:
    """Computed afresh from the parts, so that the order of their arrival leaves no trace."""
    requests: list[Request] = []
    latest: dict[str, Request] = {}
    for part in in_order(parts):
        owner = owner_of(part)
        request = latest.get(owner)
        if (
            request is None
            or part.start > request.end + max(part.gap, request.parts[-1].gap)
            or part.start > request.start + MAX_SPAN
        ):
            request = latest[owner] = Request(owner, part.start, part.end)
            requests.append(request)
        request.parts.append(part)
        request.end = max(request.end, part.end)
    return requests
