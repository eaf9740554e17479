"""Users' text made safe for a terminal, and decisions in a few words."""

from typing import Any

from fusion_nodes.events import Vector
from fusion_nodes.intent.results import Decision, Kind


def printable(text: str) -> str:
    """A transcript or an id must not be able to move the cursor or start a new line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def deed_of(decision: Any) -> str:
    """ "put cup_1 -> bowl", for a result or a message. Empty unless it is a COMMIT."""
    if decision.kind != Kind.COMMIT:
        return ""
    place = decision.destination or ("a spot" if spot_of(decision) else "")
    return f"{decision.action} {decision.target}".strip() + (f" -> {place}" if place else "")


def spot_of(decision: Any) -> Vector | None:
    if isinstance(decision, Decision):
        return decision.destination_position
    point = decision.destination_pose.position
    return (point.x, point.y, point.z) if decision.has_destination_pose else None
