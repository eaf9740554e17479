"""Floods, kills and bad messages over DDS. FUSION_SOAK makes them longer."""

import sys
from math import isfinite, nan
from pathlib import Path
from time import time

from helpers import BOWL, RED_CUP, ROOT, SOAK, look, say, scene
from ros_fixtures import FLOOD


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


def test_a_flood_on_one_topic_loses_no_utterance(robot):
    node = robot.start("request.wait:=0.1", "speech.gap:=0.1")
    robot.connect("speech")
    robot.run(sys.executable, "-c", FLOOD, f"{robot.namespace}/cues/objects")
    robot.until(lambda: robot.posteriors[-1].ids)
    before = megabytes(node)
    for count in range(1, 12 * SOAK + 1):
        robot.send(say("give me the bowl", time(), 0.05))
        robot.until(lambda count=count: len(robot.decisions) == count, timeout=15)
    assert [each.target for each in robot.decisions] == ["o7"] * 12 * SOAK
    assert robot.set("rule", "quantum").successful
    assert megabytes(node) < before + 200 and int(robot.status("objects")["drops"]) > 0


def test_killed_and_restarted_nodes_repeat_nothing(robot):
    for lap in range(1, 2 * SOAK + 1):
        node = robot.start("request.wait:=3")
        robot.until(lambda: robot.status("speech")["received"] == "0")
        robot.send(scene(time()), say("give me the red cup", time() - 1))
        robot.spin(0.3)
        node.kill()
        node.wait()
        node = robot.start("request.wait:=0.1")
        robot.until(
            lambda: robot.send(scene(time())) or robot.spin(0.1) or robot.posteriors[-1].ids
        )
        robot.spin(1)
        robot.send(scene(time()), say("give me the bowl", time() - 1))
        robot.until(lambda lap=lap: len(robot.decisions) == lap)
        robot.stop(node)
    assert {each.target for each in robot.decisions} == {"bowl"}


def test_controls_go_safe_when_their_publisher_is_killed_and_recover(robot):
    controls = robot.listen("rps/control", "fusion_msgs/Control")
    robot.start(
        "control.pan.kind:=velocity",
        executable="rps_node",
        file=ROOT / "config" / "sim_head.yaml",
        wait=False,
    )
    for _ in range(2 * SOAK):
        simulator = robot.start(executable="sim_node", wait=False)
        robot.until(lambda: controls and controls[-1].valid)
        simulator.kill()
        robot.until(lambda: not controls[-1].valid)
        assert controls[-1].values[0] == 0


def test_bad_samples_cost_rps_and_identity_only_themselves(robot):
    controls, found = (
        robot.listen("rps/control", "fusion_msgs/Control"),
        robot.listen("identity/posterior", "fusion_msgs/Posterior"),
    )
    robot.start(
        "gaze.max_age:=10",
        "pointing.type:=Features",
        executable="rps_node",
        file=ROOT / "config" / "sim_head.yaml",
        wait=False,
    )
    robot.start(executable="identity_node", file=ROOT / "config" / "sim_identity.yaml", wait=False)
    features, scores = robot.type("fusion_msgs/Features"), robot.type("fusion_msgs/Scores")
    # A best-effort message is lost until its subscriber has found the publisher.
    for node, source, topic, good in (
        ("rps", "pointing", "cues/pointing", features(values=[1.0, 0.0, 0.0])),
        ("rps", "gaze", "cues/gaze", robot.messages.event(look(BOWL, 0))),
        ("identity", "face", "biometrics/face", scores()),
        ("identity", "voice", "biometrics/voice", scores()),
    ):
        for _ in range(30):
            robot.publish(topic, good)
            if robot.status(source, node)["received"] != "0":
                break
    for sent, values in enumerate(([], [nan] * 3, [1.0], [0.0] * 5000), 1):
        robot.publish("cues/pointing", features(values=values))
        # The node queues only the newest sample, so each must be taken before the next.
        robot.until(lambda sent=sent: robot.status("pointing", "rps")["drops"] == str(sent))
    for ids, values in (
        (["a"], [nan]),
        (["a", "a"], [0.5, 0.5]),
        (["a"], []),
        ([], []),
        (["a"], [1e300]),
    ):
        robot.publish("biometrics/face", scores(ids=ids, scores=values))
    robot.publish("biometrics/voice", scores(ids=["owner"], scores=[0.9]))
    robot.send(look(BOWL, time()), look(RED_CUP, time()))
    robot.until(lambda: controls and controls[-1].valid and found and found[-1].best == "owner")
    assert all(isfinite(sum(each.values)) for each in controls) and all(
        isfinite(each.confidence) for each in found
    )
    assert (
        robot.status("pointing", "rps")["drops"],
        robot.status("face", "identity")["drops"],
    ) == ("4", "3")
