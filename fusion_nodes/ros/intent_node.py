"""The intent engine on ROS topics."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from std_srvs.srv import Trigger

from fusion_nodes.errors import BadInput
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.intake import Intake
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.ros.diagnostics import Diagnostics
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import HEARS_ALL, MESSAGES, SteppedNode, message_type, ros, spin
from fusion_nodes.settings.parameters import build_settings
from fusion_nodes.view.text import printable


class IntentNode(SteppedNode):
    def __init__(self) -> None:
        super().__init__("intent")
        self.settings = LiveSettings(self, build_settings)
        self._engine = Engine(self.settings.current)
        self._intake = Intake(self._engine)
        self._posteriors = self.create_publisher(
            message_type("fusion_msgs/Posterior"), "intent/posterior", 10
        )
        self._decisions = self.create_publisher(
            message_type("fusion_msgs/Decision"), "intent/decision", 100
        )
        self._targets = self.create_publisher(
            message_type("geometry_msgs/PoseStamped"), "intent/target", 10
        )
        self.create_service(Trigger, "intent/request", self._on_request)
        for name, source in self._engine.settings.source.items():
            try:
                self.create_subscription(
                    message_type(source.type), source.topic, partial(self._on_cue, name), HEARS_ALL
                )
            except InvalidTopicNameException:
                raise BadInput(
                    f"{name}.topic cannot be '{source.topic}': use letters, digits, _ and /."
                ) from None
        self._diagnostics = Diagnostics(self, self._intake.inputs, self.settings.complaints)

    def step(self, now: float) -> float:
        self._engine.settings = self.settings.current
        for result in self._engine.advance(now):
            if isinstance(result, Decision):
                self._publish_decision(result)
            else:
                self._posteriors.publish(MESSAGES.posterior(result))
        return min(self._engine.due, self._diagnostics.step(now))

    def _on_cue(self, source: str, message: Any) -> None:
        self._intake.receive(source, message, self.now())

    def _on_request(self, _request: Any, response: Any) -> Any:
        try:
            response.message = f"Request {self._engine.trigger(self.now())} is open."
            response.success = True
        except BadInput as error:
            response.message = str(error)
        return response

    def _publish_decision(self, decision: Decision) -> None:
        self._decisions.publish(MESSAGES.decision(decision))
        if decision.kind == Kind.COMMIT and decision.position is not None:
            self._targets.publish(MESSAGES.target(decision))
        self.get_logger().info(
            f"Request {decision.request_id}: {decision.kind.name}. {printable(decision.reason)}"
        )


def main(running: Callable[[], bool]) -> None:
    with ros():
        node = IntentNode()
        spin(node, running, node.settings.current.executor)
