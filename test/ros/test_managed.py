"""The nodes under a lifecycle manager."""

from time import time

import pytest
from helpers import ROOT, say, scene


def change(robot, label, node="intent"):
    from lifecycle_msgs.msg import Transition
    from lifecycle_msgs.srv import ChangeState

    # By id, as Nav2's manager asks.
    transition = Transition(id=getattr(Transition, f"TRANSITION_{label.upper()}"))
    request = ChangeState.Request(transition=transition)
    return robot.call(ChangeState, f"{node}/change_state", request).success


def state(robot, node="intent"):
    from lifecycle_msgs.srv import GetState

    return robot.call(GetState, f"{node}/get_state").current_state.label


def test_only_an_active_intent_node_commits_and_deactivating_stops_the_task(robot):
    from std_srvs.srv import Trigger

    robot.start("autostart:=false", "objects.max_age:=100", "request.wait:=0.1", wait=False)
    assert state(robot) == "unconfigured" and not change(robot, "activate")
    now = robot.connect()
    robot.send(scene(now), say("give me the bowl", now, 0.1))
    assert change(robot, "configure") and not robot.call(Trigger, "intent/request").success
    before = time()
    assert change(robot, "activate") and not robot.decisions
    robot.send(say("give me the blue cup", before - 0.1, 0.1))  # said while it was inactive
    robot.spin(1)
    robot.send(say("give me the red cup", time(), 0.1))
    robot.until(lambda: any(each.kind == each.COMMIT for each in robot.decisions))
    assert change(robot, "deactivate") and state(robot) == "inactive"
    decided = [
        (each.reason_code, each.target) for each in robot.decisions if each.kind != each.LAPSED
    ]
    assert decided == [("confident", "red_cup"), ("deactivated", "")]


@pytest.mark.parametrize(
    ("node", "file", "topic", "kind"),
    [
        ("intent", None, "intent/posterior", "Posterior"),
        ("rps", "sim_head.yaml", "rps/control", "Control"),
        ("identity", "sim_identity.yaml", "identity/posterior", "Posterior"),
        ("sim", None, "cues/gaze", "Ray"),
    ],
)
def test_each_node_starts_itself_and_is_silent_while_inactive(robot, node, file, topic, kind):
    heard = robot.listen(topic, f"fusion_msgs/{kind}")
    robot.start(executable=f"{node}_node", file=file and ROOT / "config" / file, wait=False)
    robot.until(lambda: heard)
    assert change(robot, "deactivate", node)
    robot.spin(0.2)
    heard.clear()
    robot.spin(1.1)
    assert not heard and change(robot, "activate", node)
    robot.until(lambda: heard)


def test_a_managed_node_keeps_a_bond_while_it_is_active(robot):
    pytest.importorskip("bond.msg", reason="bond is absent; it comes with Nav2")
    beats = robot.listen("bond", "bond/Status")
    robot.start("autostart:=false", wait=False)
    assert change(robot, "configure") and change(robot, "activate")
    robot.until(lambda: len(beats) > 3)
    assert {(each.id, each.active) for each in beats} == {("intent", True)}
    change(robot, "deactivate")
    robot.until(lambda: not beats[-1].active)
