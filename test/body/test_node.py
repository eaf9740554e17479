"""A few simulated tasks through all the nodes."""

from time import time

import pytest

from fusion_nodes.events import seconds

pytest.importorskip("mujoco", reason="the robot extra is absent; use ./run test")


@pytest.fixture
def table(robot, tmp_path):
    from benchmarks.referee import Referee, start

    referee = Referee(robot.node)
    with (tmp_path / "log").open("a") as log:
        for name in ("intent", "rps", "robot", "sim"):
            robot.processes.append(start(name, robot.namespace, log=log))
    return referee


def test_tasks_end_with_the_right_thing_in_the_right_place(robot, table):
    robot.until(lambda: len(table.tasks) == 2, 120)
    assert all(each.is_right and not each.unasked for each in table.tasks)
    assert table.stops  # the person changes their mind in the second
    assert max(table.heads) - min(table.heads) > 0.2
    for process in robot.processes:
        robot.stop(process)
        assert process.returncode == 0, robot.log


def test_killing_the_intent_node_stops_the_arm(robot, table):
    from benchmarks.referee import STILL

    joints = robot.listen("joint_states", "sensor_msgs/JointState")

    def speed():
        return max(map(abs, joints[-1].velocity[:4])) if joints else 0

    robot.until(lambda: speed() > 0.5)
    robot.processes[0].kill()
    killed = time()
    # By the stamps, since a busy test reads the messages late.
    robot.until(lambda: seconds(joints[-1].header.stamp) > killed + 2)
    assert speed() < STILL
    stopped = joints[-1].position[:4]
    robot.until(lambda: seconds(joints[-1].header.stamp) > killed + 3)
    assert joints[-1].position[:4] == pytest.approx(stopped, abs=1e-3) and stopped[0] > -1.5
