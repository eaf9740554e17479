"""A behaviour that consumes decisions. Replace the prints with your arm and your voice."""

import contextlib

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.time import Time

from fusion_msgs.msg import Decision


class Behaviour(Node):
    def __init__(self):
        super().__init__("behaviour")
        self.create_subscription(Decision, "intent/decision", self.on_decision, 10)

    def on_decision(self, decision):
        if decision.kind == Decision.STOP:  # obeyed however late it comes
            print("stopping", flush=True)
        elif self.get_clock().now() > Time.from_msg(decision.valid_until):
            print("too old to act on", flush=True)
        elif decision.kind == Decision.COMMIT:
            where = decision.target_pose.position if decision.has_pose else "an unknown place"
            print(f"doing {decision.action} with {decision.target} at {where}", flush=True)
        elif decision.kind in (Decision.CLARIFY, Decision.REJECT):
            # Publish true on robot_speaking while this is spoken, and false afterwards.
            print(f"saying: {decision.reason}", flush=True)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Behaviour())
