import signal
from pathlib import Path
from time import time

import numpy as np
import pytest
from helpers import BOWL, RED_CUP, ROOT, fusion, look, say, write_head_table
from numpy.testing import assert_allclose

from fusion_nodes.events import Ray

CONFIG = ROOT / "config" / "sim_head.yaml"


def start(robot, *parameters):
    controls = robot.listen("rps/control", "fusion_msgs/Control")
    process = robot.start(*parameters, executable="rps_node", file=CONFIG, wait=False)
    robot.connect("gaze", "pointing")
    if "use_sim_time:=true" in parameters:
        robot.publish("/clock", robot.type("rosgraph_msgs/Clock")(clock=robot.messages.time(49.9)))
    robot.until(lambda: controls)
    return controls, process


def enable(robot):
    from std_srvs.srv import SetBool

    return robot.call(SetBool, "rps/enable", SetBool.Request(data=True))


def test_it_matches_the_offline_run(robot, capsys, tmp_path):
    from rcl_interfaces.srv import ListParameters

    table, clock = tmp_path / "head.csv", robot.type("rosgraph_msgs/Clock")
    write_head_table(capsys, table, duration=4, seed=2)
    offline = np.genfromtxt(
        fusion(capsys, "rps", "run", CONFIG.with_suffix(".onnx"), table)[1].splitlines(),
        delimiter=",",
        skip_header=1,
    )
    unlimited = [f"control.{name}.max_rate:=100" for name in ("pan", "tilt")]
    controls, _ = start(robot, "use_sim_time:=true", *unlimited)

    def at(now):
        robot.publish("/clock", clock(clock=robot.messages.time(now)))
        robot.until(
            lambda: (
                abs(controls[-1].header.stamp.sec + controls[-1].header.stamp.nanosec / 1e9 - now)
                < 1e-6
            )
        )

    listing = robot.node.create_client(ListParameters, "rps/list_parameters")
    robot.until(listing.service_is_ready)
    live = []
    for row in np.genfromtxt(table, delimiter=",", skip_header=1):
        at(50 + row[2])
        robot.send(
            *(
                Ray(name, 50 + row[2], tuple(each))
                for name, each in (("gaze", row[3:6]), ("pointing", row[6:9]))
                if np.isfinite(each).all()
            )
        )
        robot.until(listing.call_async(ListParameters.Request()).done)  # so the rays have been read
        at(50.02 + row[2])
        live.append(list(controls[-1].values))
    assert_allclose(live, offline[:, 2:], atol=1e-4)


def test_enabling_stopping_and_exit(robot):
    twists, moves = (
        robot.listen("cmd_vel", "geometry_msgs/Twist"),
        robot.listen("joint_trajectory", "trajectory_msgs/JointTrajectory"),
    )
    extras = [
        robot.listen(f"rps/{name}", kind)
        for name, kind in (
            ("latent", "fusion_msgs/Features"),
            ("residual", "std_msgs/Float32"),
            ("mask", "fusion_msgs/Scores"),
        )
    ]
    robot.start()
    robot.connect("speech")
    controls, process = start(
        robot,
        "twist.axes:=['angular_z: pan']",
        "trajectory.joints:=['neck: tilt']",
        "gaze.max_age:=5",
    )
    assert not controls[-1].valid and "torch" not in Path(f"/proc/{process.pid}/maps").read_text()
    assert "neck" in enable(robot).message
    joints = robot.type("sensor_msgs/JointState")(name=["other", "neck"], position=[0.0, 0.5])
    robot.publish("joint_states", joints)
    robot.node.create_timer(
        0.03, lambda: (robot.publish("joint_states", joints), robot.send(look(RED_CUP, time())))
    )
    robot.until(lambda: controls[-1].valid and all(extras))
    assert not twists and not moves and list(extras[2][-1].scores) == [1, 0]

    for ending in ("stop", "exit"):
        moves.clear()
        robot.until(lambda: enable(robot).success)
        robot.until(lambda: moves and twists and twists[-1].angular.z < -0.3)
        assert moves[0].points[0].positions[0] == pytest.approx(0.5, abs=0.15)
        if ending == "stop":
            robot.send(say("stop", time() - 0.3, 0.3))
        else:
            process.send_signal(signal.SIGTERM)
        robot.until(lambda: twists[-1].angular.z == 0)
        robot.spin(0.2)
        count = len(twists)
        robot.spin(0.3)
        assert len(twists) == count and not controls[-1].valid
    assert process.wait(10) == 0 and not controls[-1].valid


@pytest.mark.parametrize("fate", [signal.SIGSTOP, signal.SIGKILL], ids=["hung", "killed"])
def test_actuators_run_only_while_an_intent_node_is_alive(robot, fate):
    twists = robot.listen("cmd_vel", "geometry_msgs/Twist")
    start(robot, "twist.axes:=['angular_z: pan']", "gaze.max_age:=5")
    robot.node.create_timer(0.03, lambda: robot.send(look(RED_CUP, time())))
    assert "No intent node" in enable(robot).message
    intent = robot.start()
    robot.until(lambda: enable(robot).success)
    robot.until(lambda: twists and twists[-1].angular.z < -0.3)
    intent.send_signal(fate)
    try:
        robot.until(lambda: twists[-1].angular.z == 0, timeout=6)
        assert not enable(robot).success and twists[-1].angular.z == 0
    finally:
        intent.kill()


def test_limits_are_live_and_a_wrong_frame_is_dropped(robot):
    controls, _ = start(robot, "gaze.max_age:=10")
    robot.send(look(RED_CUP, time()), look(BOWL, time(), "pointing", frame="camera"))
    robot.until(lambda: controls[-1].values[0] < -0.3)
    assert robot.set("control.pan.min", -0.1, "rps").successful
    robot.until(lambda: controls[-1].values[0] == -0.1)
    assert "wants 'base_link'" in robot.status("pointing", "rps")["last problem"]


def test_no_model_is_used_unasked(robot):
    assert (
        robot.start(executable="rps_node", wait=False).wait(30) == 1 and "Set `model`" in robot.log
    )
