"""The node loop serves every kind of entity, over DDS."""

from time import monotonic

import pytest


def finishes(robot, begin):
    """Whether `begin(done)` leads to one call of `done`, each of several times."""
    ended = []
    for count in range(9):
        begin(lambda *_: ended.append(None))
        robot.until(lambda count=count: len(ended) > count)
    return len(ended) == 9


@pytest.fixture(params=["direct", "default"])
def node(request, idle_node, spinning, monkeypatch):
    """Already spinning, so what a test makes is made from another thread.

    It does not wake by itself, so whatever fails to wake it times out.
    """
    monkeypatch.setattr("fusion_nodes.ros.loop._LONGEST_WAIT", 100)
    with spinning(node := idle_node(), request.param):
        yield node


def succeed(_request, response):
    response.success = True
    return response


def test_a_timer_ticks_until_it_is_destroyed(robot, node):
    ticks = []
    timer = node.create_timer(0.02, lambda: ticks.append(monotonic()))
    robot.until(lambda: len(ticks) > 20)
    node.destroy_timer(timer)
    robot.spin(0.1)
    count = len(ticks)
    robot.spin(0.2)
    assert len(ticks) == count


def test_a_guard_condition_and_a_task_wake_it(robot, node):
    waiting = []
    guard = node.create_guard_condition(lambda: waiting.pop()())
    assert finishes(robot, lambda done: (waiting.append(done), guard.trigger()))
    assert finishes(robot, node.executor.create_task)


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

    assert finishes(robot, call)


@pytest.mark.parametrize("role", ["client", "server"])
def test_an_action_is_served(robot, node, role):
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

    assert finishes(robot, lambda done: asking.executor.create_task(ask, done))


def test_an_error_in_a_done_callback_ends_the_loop(idle_node):
    from fusion_nodes.ros.loop import spin

    node, end = idle_node(), monotonic() + 10
    node.create_timer(
        0.01, lambda: node.executor.create_task(int).add_done_callback(lambda _: 1 / 0)
    )
    with pytest.raises(ZeroDivisionError):
        spin(node, lambda: monotonic() < end)
