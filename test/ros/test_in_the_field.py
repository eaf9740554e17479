"""Ways in which nodes fail on real robots, and what comes after a decision."""

import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from time import time, time_ns

import pytest
from helpers import BOWL, fusion, fusion_json, look, say, scene
from rosbags.rosbag2 import Writer

from fusion_nodes.bags.types import Types
from fusion_nodes.intent.results import Kind


def test_hears_a_best_effort_publisher_while_other_topics_are_silent(robot):
    from rclpy.qos import qos_profile_sensor_data

    robot.start()
    robot.publisher("cues/objects", robot.type("fusion_msgs/Scene"), qos_profile_sensor_data)
    robot.send(scene(robot.connect("objects")))
    robot.until(lambda: robot.posteriors[-1].ids)
    assert (
        "silent" in robot.status("gaze")["message"] and robot.status("objects")["message"] == "OK"
    )


def test_qos_can_be_overridden(robot):
    robot.start(f"qos_overrides.{robot.namespace}/cues/gaze.subscription.reliability:=reliable")
    robot.connect("gaze")
    (heard,) = robot.node.get_subscriptions_info_by_topic(f"{robot.namespace}/cues/gaze")
    assert (
        heard.qos_profile.reliability.name == "RELIABLE"
        and robot.status("parameters")["message"] == "OK"
    )


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("gaze.topic:=intent/decision", "two message types"),
        ("gaze.topic:=cues/speech", "two message types"),
        ("qos_overrides.NS/intent/decision.publisher.reliability:=relible", "qos_overrides"),
    ],
)
def test_a_bad_topic_or_qos_gets_one_line(robot, bad, words):
    assert robot.start(bad.replace("NS", robot.namespace), wait=False).wait(30) == 1
    assert words in robot.log


@contextmanager
def recording(robot, path):
    topics = {
        "cues/objects": "Scene",
        "cues/speech": "Speech",
        "cues/gaze": "Ray",
        "cues/pointing": "Ray",
    }
    types = Types()
    with Writer(path, version=8) as writer:
        subscriptions = []
        for topic, name in topics.items():
            types.messages.type_of(f"fusion_msgs/{name}")
            connection = writer.add_connection(
                f"/{topic}", f"fusion_msgs/msg/{name}", typestore=types.store
            )

            def record(raw, connection=connection):
                writer.write(connection, time_ns(), raw)

            kind = robot.type(f"fusion_msgs/{name}")
            subscriptions += [robot.node.create_subscription(kind, topic, record, 1000, raw=True)]
        yield
        for each in subscriptions:
            robot.node.destroy_subscription(each)


def test_replaying_a_recording_gives_the_live_decisions(robot, tmp_path, capsys):
    with recording(robot, tmp_path / "bag"):
        robot.start()
        robot.start("seed:=4", executable="sim_node", wait=False)
        robot.until(lambda: len(robot.decisions) >= 4, timeout=90)
    live = [(Kind(each.kind).name.lower(), each.target or None) for each in robot.decisions]
    lines = fusion_json(capsys, "replay", tmp_path / "bag")
    assert [(each["decision"], each["target"]) for each in lines if each["decision"] != "none"][
        : len(live)
    ] == live


def test_a_wrong_type_is_named(robot):
    robot.start()
    robot.node.create_publisher(robot.type("std_msgs/String"), "cues/gaze", 1)
    robot.until(lambda: "carries std_msgs/String" in robot.status("gaze")["message"])


def test_sim_time_and_a_bag_that_loops(robot):
    clock = robot.type("rosgraph_msgs/Clock")
    robot.start("use_sim_time:=true", wait=False)
    robot.connect()

    def play(start, end):
        for tenth in range(round(start * 10), round(end * 10)):
            robot.publish("/clock", clock(clock=robot.messages.time(tenth / 10)))
            robot.spin(0.01)

    for lap in (1, 2):
        play(50, 52)
        robot.spin(0.3)
        robot.send(scene(51), look(BOWL, 50.5), say("that one", 50))
        robot.spin(0.3)
        play(52, 54.5)
        robot.until(lambda lap=lap: len(robot.decisions) == lap)
    assert [(each.target, each.header.stamp.sec in (52, 53, 54)) for each in robot.decisions] == [
        ("bowl", True)
    ] * 2


def test_one_maths_thread(robot):
    code = "import fusion_nodes.ros.executables as e, sys; assert 'numpy' not in sys.modules"
    assert robot.run(sys.executable, "-c", code).wait(30) == 0
    code = (
        "from fusion_nodes.threads import use_one_maths_thread; use_one_maths_thread(); "
        "import os; before = os.listdir('/proc/self/task'); import numpy; "
        "assert os.listdir('/proc/self/task') == before"
    )
    assert Path("/proc/self/task").is_dir() and robot.run(sys.executable, "-c", code).wait(30) == 0


def test_whole_numbers_in_float_fields_are_published(robot):
    robot.start(
        "hypotheses:=[door]", "positions:=['door: 1 2 3']", "commit.valid_for:=5", "frame:=map"
    )
    robot.send(say("point at the door", robot.connect("speech") - 1))
    robot.until(lambda: robot.decisions)
    assert robot.decisions[0].target_pose.position.z == 3.0


def test_markers_and_reset(robot):
    from std_srvs.srv import Trigger

    markers = robot.listen("intent/markers", "visualization_msgs/MarkerArray")
    robot.start("gaze.max_age:=10", "objects.max_age:=60")
    now = robot.connect()
    robot.send(scene(now, frame="map"), look(BOWL, now), say("the big cup", now + 1))
    robot.until(lambda: markers and len(markers[-1].markers) == 7)
    assert {each.header.frame_id for each in markers[-1].markers} == {"map"}
    assert any(each.text.startswith("bowl\n0.") for each in markers[-1].markers)
    assert robot.call(Trigger, "intent/reset").success
    robot.until(lambda: robot.decisions and not robot.posteriors[-1].ids)
    assert robot.decisions[-1].reason_code == "reset"


@pytest.mark.parametrize(
    ("setting", "package"),
    [
        ("objects.type:=yolo_msgs/DetectionArray", "yolo_msgs"),
        ("sync.policy:=exact", "message_filters"),
    ],
)
def test_an_absent_package_is_named(robot, setting, package):
    if find_spec(package):
        pytest.skip(f"{package} is installed")
    assert robot.start(setting, wait=False).wait(30) == 1
    assert f"needs the ROS package {package}" in robot.log


def test_the_monitor_and_a_replay_show_what_the_node_learnt(robot, tmp_path, capsys):
    with recording(robot, tmp_path / "bag"):
        robot.start("objects.max_age:=100")
        now = robot.connect()
        robot.send(scene(now), say("give me my cup", now, 0.1))
        robot.until(lambda: robot.decisions)
        robot.spin(1)
        robot.send(scene(time()), say("the blue one", time(), 0.1))
        robot.until(lambda: len(robot.decisions) == 2)
    learnt = robot.status("profile of anyone (while tracked)")["learnt"]
    assert "'my cup' is blue cup" in learnt
    assert learnt in fusion(capsys, "replay", tmp_path / "bag", "--set", "objects.max_age=100")[2]
