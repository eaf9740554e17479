"""Decisions as ROS4HRI intents."""

import json
from typing import Any

from fusion_nodes.intent.results import Decision, Kind

_USUAL_PRIORITY, _TOP_PRIORITY = 128, 255
_CONSTANTS = {"bring": "BRING_OBJECT", "pick_up": "GRAB_OBJECT", "stop": "STOP_ACTIVITY"}


def hri_intent(intent_type: Any, decision: Decision) -> Any:
    """The constants come from the installed type, because their values differ between releases."""
    constant = _CONSTANTS.get(decision.action)
    data = {"object": decision.target} if decision.target else {}
    source = decision.person or intent_type.UNKNOWN_AGENT
    if decision.action == "bring":
        data["recipient"] = source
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
