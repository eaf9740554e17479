"""Controls as the messages that ros2_control's controllers take."""

from collections.abc import Mapping
from time import monotonic
from typing import Any

from fusion_nodes.ros.runtime import MESSAGES, SteppedNode, message_type
from fusion_nodes.rps.settings import RpsSettings

TWISTS = {False: "geometry_msgs/Twist", True: "geometry_msgs/TwistStamped"}

_LOOK_PERIOD = 0.5  # s between looks at who listens
_ONLOOKERS = ("rosbag2_recorder", "_ros2cli", "rqt_gui")  # they take whatever type is published


def listeners(node: SteppedNode, topic: str) -> dict[str, str]:
    """The type that each subscriber wants, by its node's full name."""
    return {
        f"{each.node_namespace.rstrip('/')}/{each.node_name}": each.topic_type.replace("/msg/", "/")
        for each in node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic))
        if not each.node_name.startswith(_ONLOOKERS)
    }


class Actuators:
    def __init__(self, node: SteppedNode, settings: RpsSettings, type_is_chosen: bool) -> None:
        """Unless the user chose one, the type of velocities is the one that is listened for."""
        self._node, self._stamped = node, settings.twist.stamped
        self._follows, self._next_look = bool(settings.twist_axes) and not type_is_chosen, 0.0
        self._qos: Any = None
        self._twists: Any = settings.twist_axes and node.publisher(
            TWISTS[self._stamped], settings.twist.topic, 1
        )
        self._trajectories = settings.joints and node.publisher(
            "trajectory_msgs/JointTrajectory", settings.trajectory.topic, 1
        )

    def follow_listeners(self, settings: RpsSettings) -> None:
        if not self._follows or monotonic() < self._next_look:
            return
        self._next_look, topic = monotonic() + _LOOK_PERIOD, settings.twist.topic
        if not self._twists:
            self._twists = self._node.create_publisher(
                message_type(TWISTS[self._stamped]), topic, self._qos
            )
            self._node.get_logger().info(f"Sending {TWISTS[self._stamped]}, as {topic} wants.")
        elif set(listeners(self._node, topic).values()) == {TWISTS[not self._stamped]}:
            # A topic has one type at a time, and the executor lets go only when it next spins.
            self._stamped, self._qos = not self._stamped, self._twists.qos_profile
            self._node.destroy_publisher(self._twists)
            self._twists, self._next_look = None, 0.0

    def command(self, commands: Mapping[str, float], header: Any, settings: RpsSettings) -> None:
        if self._twists:
            twist = message_type("geometry_msgs/Twist")()
            for axis, control in settings.twist_axes.items():
                part, _, letter = axis.partition("_")
                setattr(getattr(twist, part), letter, commands[control])
            self._twists.publish(
                self._twists.msg_type(header=header, twist=twist) if self._stamped else twist
            )
        if self._trajectories:
            point = message_type("trajectory_msgs/JointTrajectoryPoint")(
                positions=[commands[control] for control in settings.joints.values()],
                time_from_start=MESSAGES.time(
                    settings.trajectory.lead, "builtin_interfaces/Duration"
                ),
            )
            # The controller starts a trajectory with a zero stamp when it arrives.
            self._trajectories.publish(
                self._trajectories.msg_type(joint_names=list(settings.joints), points=[point])
            )
