"""Whether the controllers of a running system will take what the RPS node sends."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from fusion_nodes.ros.actuators import TWISTS, listeners
from fusion_nodes.ros.enquiry import Enquiry
from fusion_nodes.ros.runtime import SteppedNode
from fusion_nodes.rps.settings import Trajectory, Twist
from fusion_nodes.settings.declare import named_values
from fusion_nodes.settings.parameters import Parameters

_TRAJECTORY = "trajectory_msgs/JointTrajectory"
_ASKED = ("joints", "allow_partial_joints_goal", "interpolate_from_desired_state")


class ControllerCheckup:
    def __init__(self, node: SteppedNode, given: Mapping[str, Any]) -> None:
        """`given` is what the parameter file says to the RPS node."""
        self._node, parameters = node, Parameters(given)
        self._twist = Twist(**parameters.declare("twist.", Twist))
        self._trajectory = Trajectory(**parameters.declare("trajectory.", Trajectory))
        chosen = [TWISTS[self._twist.stamped]] if "twist.stamped" in given else TWISTS.values()
        self._twist_types = set(chosen)
        self._controllers: list[str] = []
        self._enquiries: dict[tuple[str, str], Enquiry] = {}

    def ask(self) -> None:
        """One name at a time, since one that is not declared spoils the whole answer."""
        topic = self._trajectory.topic
        for name in listeners(self._node, topic) if self._trajectory.joints else ():
            if name not in self._controllers:
                self._controllers.append(name)
                client = self._node.create_client(GetParameters, f"{name}/get_parameters")
                for each in _ASKED:
                    ask = partial(client.call_async, GetParameters.Request(names=[each]))
                    self._enquiries[name, each] = Enquiry(ask)
        for enquiry in self._enquiries.values():
            enquiry.poll()

    def findings(self) -> Iterator[str]:
        if self._twist.axes:
            yield from self._hearing("twist", self._twist.topic, self._twist_types)
        if self._trajectory.joints:
            yield from self._hearing("trajectory", self._trajectory.topic, {_TRAJECTORY})
        ours = set(named_values(self._trajectory.joints))
        for name in self._controllers:
            joints, partial, interpolates = (self._value(name, each) for each in _ASKED)
            if interpolates is False:
                yield (
                    f"trajectory: {name} will lag behind streamed points. "
                    "Set its interpolate_from_desired_state to true."
                )
            if joints and (unknown := ours - set(joints)):
                yield f"trajectory: {name} has no joint {min(unknown)}. It has {', '.join(joints)}."
            elif joints and set(joints) - ours and partial is False:
                yield (
                    f"trajectory: {name} refuses points for only some of its joints. "
                    "Set its allow_partial_joints_goal to true."
                )

    def _hearing(self, group: str, topic: str, sent: set[str]) -> Iterator[str]:
        found = listeners(self._node, topic)
        for name, wanted in found.items():
            if wanted not in sent:
                fix = "Remove twist.stamped" if wanted in TWISTS.values() else f"Set {group}.topic"
                yield f"{group}: {name} listens on {topic} for {wanted}, which is not sent. {fix}."
        if len(sent & set(found.values())) > 1:
            yield f"{group}: {topic} is listened to for two types, and only one can be sent."
        if not found:
            kinds = {*TWISTS.values()} if group == "twist" else sent
            others = [
                other
                for other, _ in self._node.get_topic_names_and_types()
                if kinds & set(listeners(self._node, other).values())
            ]
            fix = (
                f"Set {group}.topic to {' or '.join(others)}" if others else "Start the controller"
            )
            yield f"{group}: nothing listens on {topic}. {fix}."

    def _value(self, node: str, name: str) -> Any:
        reply = self._enquiries[node, name].poll()
        values = reply.values if reply else []
        return parameter_value_to_python(values[0]) if values else None
