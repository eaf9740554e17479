"""What engines take in. Each event checks itself as it is made, but for `Speech`."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from math import hypot, isfinite, nan
from typing import Any, ClassVar, NamedTuple

from fusion_nodes.errors import BadInput

MAX_OBJECTS = 10_000
MAX_LIVE_OBJECTS = 2_000
MAX_LABELS = 100
MAX_TRANSCRIPTS = 100
MAX_TEXT = 2_000
MAX_NAME = 200
MAX_COORDINATE = 1e9
MAX_PROBABILITY = 1.001  # room for rounding in the sender

type Vector = tuple[float, float, float]
type Quaternion = tuple[float, float, float, float]  # x, y, z, w

NOWHERE: Vector = (nan, nan, nan)


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def at_most(limit: int, items: Sequence[object], what: str) -> None:
    if len(items) > limit:
        raise BadInput(f"{len(items)} {what} is over the limit of {limit}. Send fewer.")


def check_vector(vector: Sequence[float], what: str) -> None:
    if len(vector) != 3 or not hypot(*vector) < MAX_COORDINATE:
        raise BadInput(f"The {what} must be three finite numbers, in metres.")


def _check_ids(ids: Sequence[str]) -> None:
    at_most(MAX_OBJECTS, ids, "ids")
    at_most(MAX_NAME, max(ids, key=len, default=""), "characters in an id")
    if "" in ids:
        raise BadInput("An id is empty. Give each one a name.")
    if len(set(ids)) < len(ids):
        repeated = next(a for a, b in pairwise(sorted(ids)) if a == b)
        raise BadInput(f"The id '{repeated}' appears twice. Make each unique.")


class SceneObject(NamedTuple):
    id: str
    labels: Mapping[str, float]
    position: Vector | None = None
    size: float = 0.0
    orientation: Quaternion | None = None


def check_scene(objects: Sequence[SceneObject]) -> None:
    _check_ids([each.id for each in objects])
    check_objects(objects)


def check_objects(objects: Sequence[SceneObject]) -> None:
    for name, labels, position, size, orientation in objects:
        if len(labels) > MAX_LABELS:
            at_most(MAX_LABELS, list(labels), f"labels on '{name}'")
        for label, score in labels.items():
            if not 0 <= score <= MAX_PROBABILITY or len(label) > MAX_NAME:
                raise BadInput(
                    f"Each label of '{name}' needs a short name and a score from 0 to 1."
                )
        if position is not None:
            check_vector(position, f"position of '{name}'")
        if not 0 <= size < MAX_COORDINATE:
            raise BadInput(f"The size of '{name}' must be a diameter in metres, or 0.")
        if orientation is not None and not abs(hypot(*orientation) - 1) < 0.01:
            raise BadInput(f"The orientation of '{name}' must be a quaternion of length 1.")


@dataclass(slots=True)
class Scene:
    kind: ClassVar[str] = "scene"
    person: ClassVar[str] = ""

    source: str
    time: float
    objects: Sequence[SceneObject]
    frame: str = ""
    memo: Any = field(default=None, compare=False, repr=False)  # what the engine worked out from it

    def __post_init__(self) -> None:
        check_scene(self.objects)

    def at(self, time: float) -> "Scene":
        """The same scene at another time, without checking it again."""
        moved = copy(self)
        moved.time = time
        return moved


@dataclass(slots=True)
class Speech:
    """An n-best list. The engine calls `check` only once it has looked for a stop."""

    kind: ClassVar[str] = "speech"

    source: str
    time: float  # the start of the utterance
    transcripts: Sequence[str]
    scores: Sequence[float] = ()
    duration: float = 0.0
    person: str = ""
    estimated: bool = False  # the time was worked out from when the transcript came
    word_starts: Sequence[float] = ()  # s from `time`, for each word of the first transcript
    word_ends: Sequence[float] = ()

    def check(self) -> None:
        at_most(MAX_TRANSCRIPTS, self.transcripts, "transcripts")
        at_most(MAX_TEXT, max(self.transcripts, key=len, default=""), "characters in a transcript")
        if len(self.scores) not in (0, len(self.transcripts)):
            raise BadInput(
                f"{len(self.transcripts)} transcripts have {len(self.scores)} scores. "
                "Give one each, or none."
            )
        if not 0 <= self.duration < 3600:
            raise BadInput("The duration must be a number of seconds, 0 or more.")
        times = [*self.word_starts, *self.word_ends]
        if len(self.word_ends) not in (0, len(self.word_starts)) or not isfinite(sum(times)):
            raise BadInput("Give each word a finite start and end, or give no word times.")

    @property
    def end(self) -> float:
        return self.time + self.duration


@dataclass(slots=True)
class Ray:
    kind: ClassVar[str] = "ray"

    source: str
    time: float
    direction: Vector
    origin: Vector = (0.0, 0.0, 0.0)
    person: str = ""
    frame: str = ""

    def __post_init__(self) -> None:
        check_vector(self.origin, "origin")
        check_vector(self.direction, "direction")
        if hypot(*self.direction) < 1e-12:
            raise BadInput("The direction is zero. Publish nothing while there is no ray.")


@dataclass(slots=True)
class Scores:
    kind: ClassVar[str] = "scores"

    source: str
    time: float
    ids: Sequence[str]
    scores: Sequence[float]
    person: str = ""

    def __post_init__(self) -> None:
        _check_ids(self.ids)
        if len(self.ids) != len(self.scores):
            raise BadInput(f"{len(self.ids)} ids have {len(self.scores)} scores. Give one each.")
        if not isfinite(sum(self.scores)):
            raise BadInput("A score is NaN or infinite.")


class Presence(NamedTuple):
    """A tracker says that a person is there, though they may give no cue."""

    person: str
    time: float
    source: str = ""
    kind: str = "presence"


class Status(IntEnum):
    STARTED = 1
    DONE = 2
    FAILED = 3
    WRONG = 4


class Outcome(NamedTuple):
    """See fusion_msgs/Outcome."""

    request_id: int
    status: Status
    step: int = 0
    meant: str = ""
    holding: str = ""
    reason: str = ""


Event = Scene | Speech | Ray | Scores
