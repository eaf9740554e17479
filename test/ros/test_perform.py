"""The intent node against Perform servers that behave well and badly."""

import signal
import sys
from time import time

import pytest
from helpers import BOWL, RED_CUP, ROOT, say, scene

from fusion_nodes.events import Status, seconds

SETTINGS = "perform:=perform", "objects.max_age:=100", "request.wait:=0.1"


class Server:
    """Its goals last until the test ends them."""

    def __init__(self, robot, accepts=True, cancels=True):
        from rclpy.action import ActionServer, CancelResponse, GoalResponse
        from rclpy.task import Future

        from fusion_msgs.action import Perform

        self.goals, self.cancelled, self._results, self._kind = [], [], [], Perform

        async def perform(goal):
            self.goals.append(goal)
            self._results.append(result := Future())
            return await result

        def cancel(_goal):
            self.cancelled.append(time())
            return CancelResponse.ACCEPT if cancels else CancelResponse.REJECT

        self._server = ActionServer(
            robot.node,
            Perform,
            "perform",
            perform,
            goal_callback=lambda _: GoalResponse.ACCEPT if accepts else GoalResponse.REJECT,
            cancel_callback=cancel,
        )

    @property
    def steps(self):
        return [each.request.decision for each in self.goals]

    def end(self, how, **outcome):
        getattr(self.goals[-1], how)()
        result = self._kind.Result()
        for name, value in outcome.items():
            setattr(result.outcome, name, value)
        self._results[-1].set_result(result)


@pytest.fixture
def outcomes(robot):
    return robot.listen("intent/outcome", "fusion_msgs/Outcome")


def ask(robot, text):
    count, now = len(robot.decisions), robot.connect()
    robot.send(scene(now), say(text, now, 0.1))
    robot.until(lambda: len(robot.decisions) > count)
    robot.spin(0.8)  # so that the next words are another turn


def told(robot, outcomes, count):
    robot.until(lambda: len(outcomes) >= count)
    return [(Status(each.status).name, each.step) for each in outcomes]


def test_steps_go_one_at_a_time_with_fresh_poses_and_a_new_request_is_refused(robot, outcomes):
    server = Server(robot)
    robot.start(*SETTINGS, "commit.valid_for:=1")
    ask(robot, "point at the bowl and then pick up the red cup")
    ask(robot, "give me the blue cup")
    assert robot.decisions[-1].reason_code == "busy" and len(server.goals) == 1
    robot.send(scene(time(), [BOWL, RED_CUP._replace(position=(0.7, -0.4, 0.8))]))
    robot.spin(0.2)
    server.end("succeed")
    robot.until(lambda: len(server.goals) == 2)
    second = server.steps[1]
    assert second.target_pose.position.x == 0.7 and seconds(second.valid_until) > time()
    told(robot, outcomes, 3)
    server.end("succeed", holding="red_cup")
    assert told(robot, outcomes, 4) == [("STARTED", 0), ("DONE", 0), ("STARTED", 1), ("DONE", 1)]
    assert outcomes[-1].holding == "red_cup"
    ask(robot, "give me the bowl")
    assert [each.target for each in server.steps] == ["bowl", "red_cup", "bowl"]


def test_a_later_step_follows_its_destination_and_needs_its_target_in_view(robot, outcomes):
    server = Server(robot)
    robot.start(*SETTINGS, "objects.hold:=0", "actions:=[point_at, put, pick_up]")
    ask(robot, "point at the bowl, put the red cup in the bowl and then pick up the blue cup")
    robot.send(scene(time(), [RED_CUP, BOWL._replace(position=(0.3, 0.6, 0.8))]))
    robot.spin(0.2)
    server.end("succeed")
    told(robot, outcomes, 3)
    assert server.steps[1].destination_pose.position.y == 0.6
    server.end("succeed")
    assert told(robot, outcomes, 5)[4] == ("FAILED", 2) and "no longer see" in outcomes[4].reason
    assert len(server.goals) == 2


@pytest.mark.parametrize(("first", "goals"), [("point at", 1), ("pick up", 2)])
def test_only_a_thing_in_the_gripper_may_be_out_of_view(robot, outcomes, first, goals):
    server = Server(robot)
    robot.start(*SETTINGS, "objects.hold:=0")
    ask(robot, f"{first} the bowl, point at the red cup and then give me the bowl")
    robot.send(scene(time(), [RED_CUP]))
    for count in (3, 5):
        robot.spin(0.2)
        server.end("succeed")
        told(robot, outcomes, count)
    assert len(server.goals) == 1 + goals


@pytest.mark.parametrize("words", ["stop", "no, wait"])
def test_a_stop_cancels_the_goal_and_drops_the_rest(robot, outcomes, words):
    server = Server(robot)
    robot.start(*SETTINGS)
    ask(robot, "give me both cups")
    ask(robot, words)
    assert server.cancelled
    server.end("canceled")
    assert told(robot, outcomes, 2) == [("STARTED", 0), ("FAILED", 0)]
    robot.spin(0.5)
    assert len(server.goals) == 1 and outcomes[-1].reason == "It was called off."


def test_no_goal_goes_to_a_robot_that_has_not_stopped(robot, outcomes):
    server = Server(robot, cancels=False)
    robot.start(*SETTINGS)
    ask(robot, "give me the red cup")
    ask(robot, "no, the blue one")
    told(robot, outcomes, 3)
    assert all("not confirmed" in each.reason for each in outcomes[1:])
    server.end("succeed")
    robot.spin(0.5)
    assert len(server.goals) == 1 and len(outcomes) == 3


def test_an_absent_server_never_gets_the_goal_later(robot, outcomes):
    robot.start(*SETTINGS)
    ask(robot, "give me the bowl")
    assert told(robot, outcomes, 1) == [("FAILED", 0)] and "not there" in outcomes[0].reason
    server = Server(robot, accepts=False)
    robot.spin(1.5)
    assert len(outcomes) == 1
    ask(robot, "give me the bowl")
    assert told(robot, outcomes, 2) and "refused" in outcomes[1].reason and not server.goals


def test_a_failure_has_a_reason_and_a_hang_is_cancelled(robot, outcomes):
    server = Server(robot)
    robot.start(*SETTINGS, "perform_timeout:=2")
    ask(robot, "give me both cups")
    server.end("abort")
    assert told(robot, outcomes, 2)[1] == ("FAILED", 0) and "could not" in outcomes[1].reason
    ask(robot, "give me the bowl")
    robot.until(lambda: len(outcomes) == 4 and server.cancelled)
    assert "too long" in outcomes[3].reason and len(server.goals) == 2
    server.end("canceled")


def example(robot):
    arguments = "--ros-args", "-r", f"__ns:={robot.namespace}"
    script = ROOT / "docs" / "examples" / "server.py"
    process = robot.run(sys.executable, script, *arguments, node="arm")
    robot.until(lambda: robot.node.count_subscribers("intent/posterior") == 2)
    robot.meet()
    robot.spin(0.5)  # for the intent node and the server to find each other too
    return process


def test_the_example_server_works_stops_and_is_missed_when_it_dies(robot, outcomes):
    robot.start(*SETTINGS)
    process = example(robot)
    ask(robot, "pick up the bowl")
    assert told(robot, outcomes, 2)[1] == ("DONE", 0) and outcomes[1].holding == "bowl"
    ask(robot, "give me the red cup")
    ask(robot, "stop")
    assert told(robot, outcomes, 4)[3] == ("FAILED", 0) and "stopping" in robot.log
    ask(robot, "give me the blue cup")
    process.kill()
    assert told(robot, outcomes, 6) and "lost contact" in outcomes[5].reason


def test_a_server_that_was_killed_while_idle_may_be_restarted(robot, outcomes):
    robot.start(*SETTINGS, "commit.valid_for:=1")
    example(robot).kill()
    ask(robot, "give me the bowl")
    assert told(robot, outcomes, 1) == [("FAILED", 0)]
    server = Server(robot)
    robot.spin(3)
    ask(robot, "give me the red cup")
    robot.until(lambda: server.goals)
    assert [each.target for each in server.steps] == ["red_cup"]
    server.end("succeed")


def test_a_slow_heartbeat_quickens_during_a_task(robot):
    server = Server(robot)
    posteriors = robot.listen("intent/posterior", "fusion_msgs/Posterior")
    robot.start(*SETTINGS, "posterior.heartbeat:=10")
    ask(robot, "give me the bowl")
    count = len(posteriors)
    robot.spin(2)
    assert len(posteriors) >= count + 4
    server.end("succeed")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_example_server_stops_when_the_intent_node_goes(robot, how):
    from action_msgs.msg import GoalStatus

    reports = robot.listen("perform/_action/status", "action_msgs/GoalStatusArray")
    intent = robot.start(*SETTINGS)
    example(robot)
    ask(robot, "give me the bowl")
    robot.until(lambda: "doing bring with bowl" in robot.log)
    intent.send_signal(how)
    robot.until(lambda: reports and reports[-1].status_list[0].status >= GoalStatus.STATUS_CANCELED)
    robot.meet("arm")  # it has finished with the goal, and may be shut down
    assert "stopping" in robot.log
