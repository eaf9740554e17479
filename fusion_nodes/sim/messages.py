"""What the simulated person and robot read of our messages."""

from typing import Any

from fusion_nodes.events import SceneObject
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.intent.results import Decision, Kind


def objects_in(scene: Any) -> list[SceneObject]:
    return [
        SceneObject(each.id, dict.fromkeys(each.labels, 1.0), xyz(each.position), each.size)
        for each in scene.objects
    ]


def decision_in(message: Any) -> Decision:
    """Only what says which deed it is."""
    has_place = message.has_destination_pose
    return Decision(
        Kind.COMMIT,
        message.reason_code,
        message.reason,
        message.action,
        message.target,
        xyz(message.target_pose.position) if message.has_pose else None,
        request_id=message.request_id,
        target_label=message.target_label,
        target_size=message.target_size,
        destination=message.destination,
        destination_position=xyz(message.destination_pose.position) if has_place else None,
    )
