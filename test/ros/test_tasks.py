"""Whole tasks, objections and voice activity, on a live node."""

import json
from dataclasses import replace
from time import time

import pytest
from helpers import BOWL, RED_CUP, ROOT, say, scene, stare
from ros_fixtures import DEMO, shown_until

from fusion_nodes import load_settings
from fusion_nodes.files.trials import read_trials
from fusion_nodes.intent.resolve import resolved

HOUSEHOLD = ROOT / "config" / "household.yaml"
CASES = ROOT.parent / "shared" / "cases" / "requests.jsonl"


def test_put_that_there_then_an_objection_until_the_robot_is_done(robot):
    outcome = robot.type("fusion_msgs/Outcome")
    markers = robot.listen("intent/markers", "visualization_msgs/MarkerArray")
    robot.start("objects.max_age:=60", "request.wait:=0.2", file=HOUSEHOLD)
    robot.publisher("intent/outcome", outcome)
    now = robot.connect() - 3
    rays = [
        *stare(RED_CUP, now, now + 0.9, 10, source="pointing"),
        *stare(BOWL, now + 1.3, now + 2.2, 10, source="pointing"),
    ]
    robot.send(scene(now, frame="map"), *rays, say("put that in there", now, 2))
    robot.until(lambda: robot.decisions)
    put = robot.decisions[0]
    assert (put.action, put.target, put.destination, put.steps) == ("put", "red_cup", "bowl", 1)
    assert put.has_destination_pose and put.destination_pose.position.x == BOWL.position[0]
    robot.until(lambda: any(each.slot == "destination" for each in robot.posteriors))
    robot.until(lambda: any("destination" in it.ns for each in markers for it in each.markers))

    robot.send(say("no, the other one", time(), 0.1))
    robot.until(lambda: len(robot.decisions) == 3)
    stop, again = robot.decisions[1:]
    assert (stop.kind, again.target, again.destination) == (stop.STOP, "blue_cup", "bowl")
    robot.publish("intent/outcome", outcome(request_id=again.request_id, status=outcome.DONE))
    robot.publish("intent/outcome", outcome())
    robot.until(lambda: robot.status("intent/outcome")["drops"] == "1")
    robot.send(say("no, wait", time(), 0.1))
    robot.spin(1.5)
    assert len(robot.decisions) == 3


def test_voice_activity_ends_the_wait(robot):
    sound = robot.type("std_msgs/Bool")
    robot.start("objects.max_age:=60", "request.wait:=5", "speech.activity:=vad")
    robot.publisher("vad", sound)
    now = robot.connect()
    robot.publish("vad", sound(data=True))
    robot.spin(0.5)
    robot.publish("vad", sound(data=False))
    robot.send(scene(now), say("give me the bowl", now, 0.5))
    robot.until(lambda: robot.decisions)
    stamp = robot.decisions[0].header.stamp
    assert stamp.sec + stamp.nanosec * 1e-9 < now + 5 and robot.decisions[0].target == "bowl"


@pytest.mark.skipif(not CASES.exists(), reason="the cases are not beside the repository")
def test_the_cases_hold_and_the_node_decides_them_as_resolve_does(robot):
    from std_srvs.srv import Trigger

    places = "viewpoint:='1.6 0 1.3'", "robot:='0 0 1'"
    robot.start("request.wait:=0.1", "objects.max_age:=20", *places, file=HOUSEHOLD)
    settings, reset = load_settings(HOUSEHOLD), robot.node.create_client(Trigger, "intent/reset")
    robot.connect()
    for trial, line in zip(read_trials(CASES), CASES.read_text().splitlines(), strict=True):
        offline, expected = resolved(trial, settings)[1], json.loads(line)["expect"]
        kind = offline.kind.name.lower() if offline else "none"
        assert kind in expected.pop("decision"), trial.place
        assert kind != "commit" or expected == {key: getattr(offline, key) for key in expected}

        robot.until(reset.call_async(Trigger.Request()).done)
        start = time() - 4.5
        cues = [replace(each, time=each.time + start) for each in trial.cues]
        robot.send(scene(start, trial.objects), *cues)
        if offline:
            robot.until(lambda at=start + 1: decided(robot, at))
        else:
            robot.spin(0.4)
        live = decided(robot, start + 1)[:1] if offline else decided(robot, start + 1)
        assert [(each.kind, each.reason, each.target, each.destination) for each in live] == [
            (each.kind, each.reason, each.target, each.destination) for each in [offline] if each
        ]


def decided(robot, began):
    stamps = ((each, each.request_stamp) for each in robot.decisions)
    stamps = (pair for pair in stamps if pair[0].reason_code != "retracted")  # the case before
    return [each for each, it in stamps if abs(it.sec + it.nanosec * 1e-9 - began) < 1e-3]


def test_the_demo_shows_a_correction_and_a_put_that_there(ros_context):
    assert shown_until(DEMO, "no, the other one", "STOP", "[right] put", " -> ").returncode == 0
