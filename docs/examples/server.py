"""A Perform server. Put your arm in place of the prints, and set `perform` to "perform"."""

from contextlib import suppress
from time import monotonic, sleep

import rclpy
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node
from rclpy.time import Time

from fusion_msgs.action import Perform
from fusion_msgs.msg import Outcome, Posterior


class Arm(Node):
    def __init__(self):
        super().__init__("arm")
        self.heard = monotonic()
        group = ReentrantCallbackGroup()  # so that a cancellation is heard while it moves
        self.create_subscription(Posterior, "intent/posterior", self.hear, 1, callback_group=group)
        self.server = ActionServer(
            self,
            Perform,
            "perform",
            self.perform,
            callback_group=group,
            goal_callback=self.consider,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def hear(self, _posterior):
        self.heard = monotonic()

    def consider(self, goal):
        is_late = self.get_clock().now() > Time.from_msg(goal.decision.valid_until)
        return GoalResponse.REJECT if is_late else GoalResponse.ACCEPT

    def perform(self, goal):
        step = goal.request.decision
        print(f"doing {step.action} with {step.target} at {step.target_pose.position}", flush=True)
        for _ in range(200):  # move a little each time
            # With no intent node, nobody could tell the robot to stop.
            if goal.is_cancel_requested or monotonic() - self.heard > 2:
                print("stopping", flush=True)
                goal.canceled() if goal.is_cancel_requested else goal.abort()
                return Perform.Result(outcome=Outcome(reason="I have stopped."))
            sleep(0.02)
        goal.succeed()
        holding = step.target if step.action == "pick_up" else ""
        return Perform.Result(outcome=Outcome(holding=holding))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Arm(), MultiThreadedExecutor(num_threads=3))
