"""Decisions as ROS4HRI intents."""

import json
from typing import Any

from fusion_nodes.intent.results import Decision, Kind

_USUAL_PRIORITY, _TOP_PRIORITY = 128, 255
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
    goes = decision.action == "go_to"
    data = {"object": decision.target} if decision.target and not goes else {}
    spot = decision.position if goes else decision.destination_position
    place = decision.destination or (decision.target if goes else "")
    place = place or (" ".join(f"{each:.3f}" for each in spot) if spot else "")
    if decision.action == "bring":
        data["recipient"] = place or source
    elif place:
        data["goal"] = place
    return intent_type(
        intent=getattr(intent_type, constant)
        if constant
        else decision.action or intent_type.RAW_USER_INPUT,
        data=json.dumps(data | {"input": decision.transcript}),
        source=source,
        modality=intent_type.MODALITY_SPEECH
        if decision.transcript
        else intent_type.MODALITY_MOTION,
        priority=_TOP_PRIORITY if decision.kind == Kind.STOP else _USUAL_PRIORITY,
        confidence=float(decision.confidence),
    )
