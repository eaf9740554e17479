"""Upstream's own tools against the installed package."""

import subprocess
from shutil import which

import pytest

pytestmark = pytest.mark.skipif(
    not which("ros2"), reason="the ros2 command is absent; source ROS 2"
)


def ros2(*arguments):
    command = ["ros2", *arguments, "--no-daemon", "--spin-time", "3"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def launch(robot, *arguments):
    robot.posteriors.clear()
    process = robot.run(
        "ros2",
        "launch",
        "fusion_nodes",
        "hri.launch.py",
        f"namespace:={robot.namespace}",
        *arguments,
    )
    robot.until(lambda: robot.posteriors)
    return process


def test_launch_echo_set_dump_and_launch_again(robot, tmp_path):
    node, dump = f"{robot.namespace}/intent", tmp_path / "dump.yaml"
    process = launch(robot, "sim:=true")
    assert "rule: bayes" in ros2("topic", "echo", "--once", f"{node}/posterior")
    assert "successful" in ros2("param", "set", node, "rule", "quantum")
    robot.until(lambda: robot.decisions and robot.posteriors[-1].rule == "quantum")
    dump.write_text(ros2("param", "dump", node))
    for argument, rule in (([], "quantum"), (["rule:=dempster_shafer"], "dempster_shafer")):
        robot.stop(process)
        process = launch(robot, f"params_file:={dump}", *argument)
        assert robot.posteriors[-1].rule == rule
        assert robot.status("parameters")["message"] == "OK"


def test_the_simulation_with_rps_and_identity(robot):
    heads = robot.listen("sim/head", "sensor_msgs/JointState")
    launch(robot, "sim:=true", "rps:=true", "identity:=true")
    robot.until(
        lambda: (
            heads
            # The owner's first turn may come before the intent node has started.
            and any(each.identity for each in robot.decisions)
            and {"identity_unknown", "identity_conflict"}
            <= {each.reason_code for each in robot.decisions}
        ),
        120,
    )
    assert any(each.identity == "owner" for each in robot.decisions)


def test_a_missing_parameter_file_is_an_error(robot):
    assert robot.run(
        "ros2", "launch", "fusion_nodes", "hri.launch.py", "params_file:=absent.yaml"
    ).wait(30)
    assert "there is no file absent.yaml" in robot.log


def test_the_simulated_robot(robot):
    pytest.importorskip("mujoco", reason="the robot extra is absent")
    outcomes = robot.listen("intent/outcome", "fusion_msgs/Outcome")
    launch(robot, "robot:=true")
    robot.until(lambda: any(each.status == each.DONE for each in outcomes), 60)
    assert robot.decisions[0].action == "put"
