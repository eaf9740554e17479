"""What the engine gives out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from fusion_nodes.arrays import Array, peak
from fusion_nodes.events import Ray, SceneObject, Vector
from fusion_nodes.intent.requests import Request
from fusion_nodes.rules.common import discount, undiscount


@dataclass(slots=True, eq=False)
class Evidence:
    """One source's cue, over a whole window."""

    source: str
    onset: float  # orders the cues for the quantum rule
    newest: float
    shape: Array  # the likelihood, if the cue is about one of the hypotheses
    weight: float  # the probability that it is
    miss: float = 0.0  # the probability that it is about something else
    miss_odds: float = 1.0  # how much likelier a miss is when something else is meant
    theta: float = 0.0
    text: str = ""
    fitted: Array | None = None  # the likelihood, where a weight or a model has changed it
    reported: Array | None = None  # a classifier's own probabilities

    @property
    def likelihood(self) -> Array:
        return discount(self.shape, self.weight) if self.fitted is None else self.fitted

    @property
    def mass(self) -> tuple[Array, Any]:
        """The shape and the weight that the rules are given."""
        return (self.shape, self.weight) if self.fitted is None else undiscount(self.fitted)

    @property
    def unknown(self) -> float:
        """The likelihood of "none of these", on the scale of `likelihood`."""
        return (1 - self.weight + self.miss * (self.miss_odds - 1)) / len(self.shape)

    def supports(self, index: int) -> bool:
        """Whether the cue is a reason to believe in this hypothesis rather than in none."""
        return bool(self.likelihood[index] > 1.5 * self.unknown)


@dataclass(slots=True, eq=False)
class Posterior:
    """See fusion_msgs/Posterior."""

    time: float
    frame: str
    person: str
    rule: str
    ids: Sequence[str]
    probabilities: Array
    unknown: float
    request: Request
    cues: Sequence[Evidence] = ()
    conflict: float = 0.0
    ignorance: float = 0.0
    request_id: int = 0
    actions: Sequence[str] = ()
    action_probabilities: Sequence[float] = ()
    # What it was computed from, for markers and trials.
    objects: Sequence[SceneObject] = ()
    rays: Sequence[Ray] = ()
    people: Sequence[str] = ()

    @property
    def best(self) -> str:
        return self.ids[int(self.probabilities.argmax())] if self.ids else ""

    @property
    def confidence(self) -> float:
        return peak(self.probabilities) * (1 - self.unknown) if self.ids else 0.0


class Kind(IntEnum):
    COMMIT = 1
    CLARIFY = 2
    REJECT = 3
    STOP = 4
    LAPSED = 5


@dataclass(slots=True)
class Decision:
    """See fusion_msgs/Decision."""

    kind: Kind
    reason_code: str
    reason: str
    action: str = ""
    target: str = ""
    position: Vector | None = None
    candidates: Sequence[str] = ()
    confidence: float = 0.0
    transcript: str = ""
    identity: str = ""
    identity_confidence: float = 0.0
    time: float = 0.0
    frame: str = ""
    person: str = ""
    request_id: int = 0
    request_time: float = 0.0
    valid_until: float = 0.0

    def follows(self, posterior: Posterior) -> bool:
        """Whether it was made from that posterior."""
        return (self.request_id, self.time) == (posterior.request_id, posterior.time)


Result = Posterior | Decision
