"""The node loop serves every kind of entity, over DDS. An idle loop wakes four times a second."""

from statistics import median
from time import monotonic, thread_time

import numpy as np
import pytest

PROMPT = 0.06  # s; half of what waiting for an idle loop to wake would take


def seconds_for(robot, begin):
    """The median time from `begin(done)` until `done` is called."""
    delays = []
    for _ in range(9):
        ended, start = [], monotonic()
        begin(lambda *_, ended=ended: ended.append(monotonic()))
        robot.until(ended.__len__)
        delays.append(ended[0] - start)
    return median(delays)


@pytest.fixture(params=["direct", "default"])
def node(request, idle_node, spinning):
    """Already spinning, so what a test makes is made from another thread."""
    with spinning(node := idle_node(), request.param):
        yield node


def succeed(_request, response):
    response.success = True
    return response


def test_a_timer_keeps_its_rate_until_it_is_destroyed(robot, node):
    ticks = []
    timer = node.create_timer(0.02, lambda: ticks.append(monotonic()))
    robot.until(lambda: len(ticks) > 20)
    node.destroy_timer(timer)
    robot.spin(0.1)
    count = len(ticks)
    robot.spin(0.2)
    assert ticks[20] - ticks[0] < 20 * PROMPT and len(ticks) == count


def test_a_guard_condition_and_a_task_wake_it(robot, node):
    waiting = []
    guard = node.create_guard_condition(lambda: waiting.pop()())
    assert seconds_for(robot, lambda done: (waiting.append(done), guard.trigger())) < PROMPT
    assert seconds_for(robot, node.executor.create_task) < PROMPT


def test_a_service_may_await_a_client(robot, node):
    from rclpy.callback_groups import ReentrantCallbackGroup
    from std_srvs.srv import Trigger

    robot.node.create_service(Trigger, "inner", succeed)
    inner = node.create_client(Trigger, "inner", callback_group=ReentrantCallbackGroup())

    async def relay(request, _response):
        return await inner.call_async(request)

    node.create_service(Trigger, "outer", relay)
    outer = robot.node.create_client(Trigger, "outer")
    robot.until(lambda: inner.service_is_ready() and outer.service_is_ready())
    assert robot.call(Trigger, "outer").success

    def call(done):
        outer.call_async(Trigger.Request()).add_done_callback(done)

    assert seconds_for(robot, call) < PROMPT


@pytest.mark.parametrize("role", ["client", "server"])
def test_an_action_is_prompt(robot, node, role):
    from rclpy.action import ActionClient, ActionServer

    from fusion_msgs.action import Perform

    def perform(goal):
        goal.succeed()
        return Perform.Result()

    asking, serving = (node, robot.node) if role == "client" else (robot.node, node)
    ends = []
    # rclpy adds an action to its node before it has finished making it, so each is made in turn.
    serving.executor.create_task(lambda: ends.append(ActionServer(serving, Perform, "do", perform)))
    robot.until(lambda: ends)
    asking.executor.create_task(lambda: ends.append(ActionClient(asking, Perform, "do")))
    robot.until(lambda: len(ends) == 2 and ends[1].server_is_ready())
    robot.spin(0.3)

    async def ask(done):
        goal = await ends[1].send_goal_async(Perform.Goal())
        await goal.get_result_async()
        done()

    assert seconds_for(robot, lambda done: asking.executor.create_task(ask, done)) < 2 * PROMPT


def test_an_error_in_a_done_callback_ends_the_loop(idle_node):
    from fusion_nodes.ros.loop import spin

    node, end = idle_node(), monotonic() + 10
    node.create_timer(
        0.01, lambda: node.executor.create_task(int).add_done_callback(lambda _: 1 / 0)
    )
    with pytest.raises(ZeroDivisionError):
        spin(node, lambda: monotonic() < end)


def test_it_takes_far_less_cpu_than_the_default_executor(idle_node):
    from std_srvs.srv import Trigger

    from fusion_nodes.ros.loop import spin

    def cost(executor):
        """Of a timer's tick, a call to a service, and its answer."""
        node, answered = idle_node(executor), []
        node.create_service(Trigger, executor, succeed)
        client = node.create_client(Trigger, executor)
        client.wait_for_service(10)

        def call():
            future = client.call_async(Trigger.Request())
            future.add_done_callback(lambda _: answered.append(thread_time()))

        node.create_timer(0.005, call)
        end = monotonic() + 20
        spin(node, lambda: len(answered) < 100 and monotonic() < end, executor)
        return np.median(np.diff(answered))

    assert min(cost("direct") / cost("default") for _ in range(3)) < 0.65
