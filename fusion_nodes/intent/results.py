"""What the engine gives out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from math import log

from fusion_nodes.arrays import Array, peak
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.events import Quaternion, Ray, SceneObject, Vector
from fusion_nodes.intent.timeline import Turn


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
    turn: Turn
    cues: Sequence[Evidence] = ()
    conflict: float = 0.0
    ignorance: float = 0.0
    request_id: int = 0
    actions: Sequence[str] = ()
    action_probabilities: Sequence[float] = ()
    slot: str = "target"
    # What it was computed from, for markers and trials.
    objects: Sequence[SceneObject] = ()
    rays: Sequence[Ray] = ()
    people: Sequence[str] = ()
    scene: Mapping[str, SceneObject] = field(default_factory=dict)  # landmarks too
    step: int = 0

    @property
    def best(self) -> str:
        return self.ids[int(self.probabilities.argmax())] if self.ids else ""

    @property
    def confidence(self) -> float:
        return peak(self.probabilities) * (1 - self.unknown) if self.ids else 0.0

    def log_loss(self, target: str) -> float:
        """If that was meant. It is bounded, for a target that is not among the ids."""
        chance = self.probabilities[self.ids.index(target)] if target in self.ids else 0.0
        return -log(max(chance, 1e-12))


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
    orientation: Quaternion | None = None
    target_label: str = ""
    target_size: float = 0.0
    destination: str = ""
    destination_position: Vector | None = None
    destination_shift: Vector = field(default=(0.0, 0.0, 0.0), compare=False)  # not published
    step: int = 0
    steps: int = 0

    def place_at(self, centre: Vector | None) -> None:
        """Sets the destination's position from that of the thing which it is on or beside."""
        dx, dy, dz = self.destination_shift
        self.destination_position = centre and (centre[0] + dx, centre[1] + dy, centre[2] + dz)

    def follows(self, posterior: Posterior) -> bool:
        """Whether it was made from that posterior."""
        return (self.request_id, self.time) == (posterior.request_id, posterior.time)


Result = Posterior | Decision
