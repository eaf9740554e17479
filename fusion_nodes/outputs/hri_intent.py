"""Decisions as ROS4HRI intents."""

import json
from typing import Any

from fusion_nodes.events import Vector
from fusion_nodes.intent.results import Decision, Kind

_USUAL_PRIORITY, _TOP_PRIORITY = 128, 255
_SELECT = "select"  # a thing, with no action. RAW_USER_INPUT would mean that no intent was found
_CONSTANTS = {
    "bring": "BRING_OBJECT",
    "pick_up": "GRAB_OBJECT",
    "put": "PLACE_OBJECT",
    "go_to": "MOVE_TO",
    "stop": "STOP_ACTIVITY",
}


def hri_intent(intent_type: Any, decision: Decision) -> Any:
    """The constants come from the installed type, because their values differ between releases."""
    constant = _CONSTANTS.get(decision.action)
    source = decision.person or intent_type.UNKNOWN_AGENT
    data = _roles(decision, source)
    return intent_type(
        intent=getattr(intent_type, constant) if constant else decision.action or _SELECT,
        data=json.dumps(data | {"input": decision.transcript}),
        source=source,
        modality=intent_type.MODALITY_SPEECH
        if decision.transcript
        else intent_type.MODALITY_MOTION,
        priority=_TOP_PRIORITY if decision.kind == Kind.STOP else _USUAL_PRIORITY,
        confidence=float(decision.confidence),
    )


def _roles(decision: Decision, asker: str) -> dict[str, str]:
    """As Intent.msg names them. A bare spot has no name, and is written as "frame x y z"."""

    def place(name: str, position: Vector | None) -> str:
        numbers = (f"{each:.3f}" for each in position or ())
        return name or (" ".join((decision.frame, *numbers)).strip() if position else "")

    if decision.action == "go_to":
        return {"goal": place(decision.target, decision.position)}
    destination = place(decision.destination, decision.destination_position)
    roles = {"object": decision.target, "goal": destination}
    if decision.action in ("bring", "put"):
        roles["recipient"] = destination or asker
    return {role: value for role, value in roles.items() if value}
