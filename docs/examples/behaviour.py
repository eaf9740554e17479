"""A behaviour that consumes decisions. Replace the prints with your arm and your voice."""

import contextlib

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.time import Time

from fusion_msgs.msg import Decision, Outcome


class Behaviour(Node):
    def __init__(self):
        super().__init__("behaviour")
        self.create_subscription(Decision, "intent/decision", self.on_decision, 100)
        self.outcomes = self.create_publisher(Outcome, "intent/outcome", 10)

    def on_decision(self, decision):
        if decision.kind == Decision.STOP:  # obeyed however late it comes; drop any queued steps
            print("stopping", flush=True)
        elif self.get_clock().now() > Time.from_msg(decision.valid_until):
            print("too old to act on", flush=True)
        elif decision.kind == Decision.COMMIT:
            where = decision.target_pose.position if decision.has_pose else "an unknown place"
            print(f"doing {decision.action} with {decision.target} at {where}", flush=True)
            if decision.has_destination_pose:
                print(f"taking it to {decision.destination_pose.position}", flush=True)
            # A real arm queues the steps, and reports DONE or FAILED as each one ends.
            step = {"request_id": decision.request_id, "step": decision.step}
            self.outcomes.publish(Outcome(status=Outcome.STARTED, **step))
        elif decision.kind in (Decision.CLARIFY, Decision.REJECT):
            # Publish true on robot_speaking while this is spoken, and false afterwards.
            print(f"saying: {decision.reason}", flush=True)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Behaviour())
