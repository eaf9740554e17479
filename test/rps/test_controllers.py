"""What the RPS node sends, against controllers that listen as ros2_control's do."""

import subprocess
import sys

import pytest
from helpers import ROOT

HEAD = ROOT / "config" / "sim_head.yaml"


@pytest.mark.parametrize("kind", ["geometry_msgs/TwistStamped", "geometry_msgs/Twist"])
def test_velocities_come_in_the_type_that_is_listened_for(robot, kind):
    robot.listen("cmd_vel", kind)
    robot.start("twist.axes:=['angular_z: pan']", executable="rps_node", file=HEAD, wait=False)

    def sent():
        found = robot.node.get_publishers_info_by_topic(f"{robot.namespace}/cmd_vel")
        return [each.topic_type.replace("/msg", "") for each in found]

    robot.until(lambda: sent() == [kind])


def test_the_doctor_questions_controllers(robot, tmp_path):
    robot.listen("cmd_vel", "geometry_msgs/TwistStamped")
    robot.listen("joint_trajectory", "trajectory_msgs/JointTrajectory")
    robot.node.declare_parameter("joints", ["neck", "waist"])
    for name in ("allow_partial_joints_goal", "interpolate_from_desired_state"):
        robot.node.declare_parameter(name, False)
    (tmp_path / "p.yaml").write_text(
        "rps: {ros__parameters: {twist: {axes: ['angular_z: pan'], stamped: false}, "
        "trajectory: {joints: ['neck: tilt']}}}"
    )
    arguments = ["--params", tmp_path / "p.yaml", "--namespace", robot.namespace, "--duration", "2"]
    command = [sys.executable, "-m", "fusion_nodes.cli.main", "doctor", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as doctor:
        robot.until(lambda: doctor.poll() is not None)
        found = doctor.stdout.read()
    assert "for geometry_msgs/TwistStamped, which is not sent. Remove twist.stamped" in found
    assert "allow_partial_joints_goal" in found and "interpolate_from_desired_state" in found
