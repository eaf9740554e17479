import signal
import subprocess
import sys
from dataclasses import replace
from math import nan
from time import time

import pytest
from helpers import BLUE_CUP, BOWL, RED_CUP, look, real_data, say, scene
from numpy.testing import assert_allclose
from ros_fixtures import DEMO, shown_until

from fusion_nodes import load_settings
from fusion_nodes.files.trials import read_trials
from fusion_nodes.intent.resolve import resolved


@pytest.mark.parametrize("executor", ["direct", "default"])
def test_a_late_request_commits_to_what_was_looked_at(robot, executor):
    targets = robot.listen("intent/target", "geometry_msgs/PoseStamped")
    robot.start(f"executor:={executor}")
    now = robot.connect()
    robot.send(
        scene(now - 2, frame="map"),
        look(RED_CUP, now - 1.5),
        look(BLUE_CUP, now),
        say("that cup", now - 2),
    )
    robot.until(lambda: robot.decisions and targets)
    (decision,) = robot.decisions
    assert (decision.kind, decision.target, decision.has_pose) == (decision.COMMIT, "red_cup", True)
    assert targets[0].header.frame_id == "map" and targets[0].pose == decision.target_pose
    assert targets[0].pose.position.y == RED_CUP.position[1]
    explained = [each for each in robot.posteriors if each.request_id == decision.request_id][-1]
    assert [cue.source for cue in explained.cues] == ["speech", "gaze"]


def test_the_request_service(robot):
    from std_srvs.srv import Trigger

    robot.start("gaze.max_age:=10")
    now = robot.connect("objects", "gaze")
    robot.send(scene(now), look(BOWL, now))
    assert robot.call(Trigger, "intent/request").success
    robot.until(lambda: robot.decisions)
    assert robot.decisions[0].target == "bowl"


def test_real_trials_give_the_same_posteriors_as_offline(robot):
    trials, settings = read_trials(real_data("vr_pointing/test.jsonl")), load_settings()
    robot.start("posterior.rate:=1000", "people.timeout:=0.1")
    robot.connect()
    for number, trial in enumerate(trials):
        expected, person = resolved(trial, settings)[0], f"trial {number}"
        heard = []
        while not heard:  # a stalled machine may let the cues go stale, so they are sent again
            now = time()
            robot.posteriors.clear()
            robot.send(
                scene(now, trial.objects),
                *(replace(cue, time=now, person=person) for cue in trial.cues),
            )
            for _ in range(100):
                robot.spin(0.002)
                heard = [
                    each
                    for each in robot.posteriors
                    if each.person == person and len(each.cues) == len(trial.cues) and each.ids
                ]
                if heard:
                    break
            assert robot.processes[0].poll() is None
        assert_allclose(
            [*heard[0].probabilities, heard[0].unknown],
            [*expected.probabilities, expected.unknown],
            atol=1e-9,
        )


def test_bad_messages_cost_only_themselves(robot):
    robot.start("objects.max_age:=60")
    now = robot.connect()
    robot.send(scene(now, frame="map"))
    robot.until(lambda: robot.posteriors[-1].ids)
    bad = [
        robot.messages.event(each)
        for each in (*[look(BOWL, now)] * 2, look(BOWL, now, frame="head"))
    ]
    bad[0].direction.x = nan
    bad[1].direction = type(bad[1].direction)()
    for message in bad:
        robot.publish("cues/gaze", message)
    twice, uneven = (
        robot.messages.event(each) for each in (scene(now), say("give me the red cup", now))
    )
    twice.objects[1].id, uneven.scores = twice.objects[0].id, [0.5, 0.5]  # the first is mended
    robot.publish("cues/objects", twice)
    robot.publish("cues/speech", uneven)
    robot.send(say("give me the bowl", now - 1))
    robot.until(lambda: robot.decisions)
    assert robot.decisions[0].target == "bowl"
    assert [robot.status(name)["drops"] for name in ("gaze", "objects", "speech")] == [
        "3",
        "0",
        "1",
    ]
    assert "appears twice" in robot.log and {"rate", "age"} < robot.status("gaze").keys()


def test_parameters_are_live_and_a_bad_value_changes_nothing(robot):
    robot.start("gaze.kappa:=50")
    assert robot.set("rule", "quantum").successful and robot.set("gaze.theta", 0).successful
    for name, value, reason in [
        ("rule", "magic", "bayes, dempster_shafer"),
        ("gaze.kappa", -1.0, "range"),
        ("gaze.kappa", nan, "range"),
        ("synonyms", ["mug"], "name: value"),
        ("gaze.topic", "elsewhere", "read-only"),
    ]:
        result = robot.set(name, value)
        assert not result.successful and reason in result.reason
        assert f"Refused: {name}" in robot.log
    assert robot.set("hypotheses", ["tea", "coffee"]).successful
    robot.until(lambda: robot.posteriors[-1].ids == ["tea", "coffee"])
    assert robot.posteriors[-1].rule == "quantum"


def test_slips_in_the_file_and_silent_topics_are_reported(robot, tmp_path):
    file = tmp_path / "intent.yaml"
    file.write_text(
        "/**:\n  ros__parameters:\n    gaze: {kapa: 3}\n    synonyms: []\n"
        "intent_node:\n  ros__parameters: {rule: quantum}\n"
    )
    robot.start(file=file)
    assert "Did you mean 'gaze.kappa'" in robot.status("parameters")["message"]
    assert "'/intent_node' is not this node" in robot.log
    robot.until(lambda: f"Silent so far: {robot.namespace}/cues/objects" in robot.log)


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("rule:=magic", "rule"),
        ("gaze.topic:='no spaces'", "gaze: 'no spaces' cannot be a topic"),
        ("sources:=[head]", "head.type"),
    ],
)
def test_a_bad_setting_stops_start_up_with_its_name(robot, bad, named):
    assert robot.start(bad, wait=False).wait(30) == 1
    assert named in robot.log


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_quiet_exit(robot, stop):
    processes = [robot.start(executable="sim_node", wait=False), robot.start()]
    robot.until(lambda: robot.posteriors[-1].ids)
    for process in processes:
        process.send_signal(stop)
    assert [process.wait(10) for process in processes] == [0, 0]


def test_unbuilt_messages_give_the_fix(ros_context):
    code = (
        "import sys; sys.modules['fusion_msgs'] = None; "
        "from fusion_nodes.ros.executables import intent_node; intent_node()"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 1 and "ln -s" in result.stderr


def test_the_demo(ros_context):
    words = "said", "COMMIT", "####", "[right]", "RPS head", "for owner"
    result = shown_until([*DEMO, "--rps", "identity:=true"], *words)
    assert (result.returncode, result.stderr) == (0, "") and "Score (simulated)" in result.stdout


def test_the_demo_ends_by_itself(ros_context):
    result = subprocess.run([*DEMO, "--duration", "3"], capture_output=True, text=True, timeout=60)
    assert result.returncode == 0 and "Score (simulated)" in result.stdout, result.stderr
