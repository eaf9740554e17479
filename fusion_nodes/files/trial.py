"""One recorded request, with what was meant if that is known."""

from dataclasses import dataclass

from fusion_nodes.events import Event, SceneObject, Vector

LISTING_STEP = 1e-9  # s; cues with no time happened in the order listed


@dataclass
class Trial:
    place: str  # file and line
    objects: list[SceneObject]
    cues: list[Event]
    at: float | None = None
    target: str = ""
    action: str = ""
    group: str = ""
    objects_are_implied: bool = False  # by the ids that its cues score
    destination: str = ""
    viewpoint: Vector | None = None
    robot: Vector | None = None
    fault: str = ""  # why its line cannot be used
