import re
from pathlib import Path
from time import time

import numpy as np
import pytest
from helpers import ROOT, fusion, say, scene
from identity.enrolled import ANN, BOB, EVE, LINES, enrol

from fusion_nodes.events import Scores


def start(robot, folder, *parameters):
    (folder / "lines.json").write_text(LINES.text())
    found = robot.listen("identity/posterior", "fusion_msgs/Posterior")
    process = robot.start(
        f"gallery:={folder}/gallery",
        f"calibration:={folder}/lines.json",
        *parameters,
        executable="identity_node",
        wait=False,
    )
    robot.until(lambda: found)
    return found, process


def keep_showing(robot, shown):
    def show():
        for name, values in shown.items():
            features = robot.type("fusion_msgs/Features")(
                values=values.tolist(), person="p", extractor="net 1" * (name == "face")
            )
            robot.publish(f"biometrics/{name}", features)

    show()
    robot.node.create_timer(0.1, show)


def template_values_in(text):
    """Compares each number in full, because any digits can occur inside a log's timestamps."""
    written = np.array(re.findall(r"-?\d+\.\d{3,}", text), float)
    return [each for each in written if np.abs(np.r_[ANN, EVE] - each).min() < 1e-3]


def test_the_leak_check_sees_a_template_and_ignores_a_timestamp():
    assert template_values_in(f"got {ANN[:1]}") and template_values_in(f"got {EVE[9]:.3f}.")
    assert not template_values_in(f"[INFO] [179889807{abs(ANN[0]):.9f}] [identity]: Ready.")


def test_who_may_command_follows_the_gallery_and_the_node(robot, capsys, tmp_path):
    enrol(capsys, tmp_path, "ann", ANN)
    reports = robot.listen("identity/report", "fusion_msgs/ForensicReport")
    found, process = start(robot, tmp_path)
    robot.start("authorise.people:=[ann]", "objects.max_age:=100", "request.wait:=0.2")
    robot.send(scene(robot.connect()))
    keep_showing(robot, shown := {"face": ANN, "voice": ANN})

    def answer(once):
        robot.until(once)
        count = len(robot.decisions)
        robot.send(say("give me the bowl", time() + 0.7, 0.1, "p"))
        robot.until(lambda: len(robot.decisions) > count)
        return robot.decisions[-1].reason_code, robot.decisions[-1].identity

    # Nothing else shows when the two nodes have found each other.
    answers = (answer(lambda: found[-1].confidence > 0.99) for _ in range(10))
    assert ("confident", "ann") in answers
    shown["voice"] = EVE
    assert answer(lambda: found[-1].conflict > 0.9) == ("identity_conflict", "")
    assert (reports[-1].suspect, reports[-1].conflicts_against) == ("face", ["voice"])
    shown["voice"] = ANN
    fusion(capsys, "identity", "delete", tmp_path / "gallery", "ann")
    assert answer(lambda: not found[-1].ids) == ("identity_stale", "")
    assert "torch" not in Path(f"/proc/{process.pid}/maps").read_text()
    robot.until(lambda: "Request 3" in robot.log)
    assert not template_values_in(robot.log)
    robot.stop(process)
    robot.spin(1)
    assert answer(lambda: True) == ("identity_down", "")
    assert not robot.set("authorise.people", [""]).successful


@pytest.mark.parametrize("allowed", [True, False])
def test_feedback_and_enrolment_over_the_network(robot, capsys, tmp_path, allowed):
    from fusion_msgs.srv import Enrol, Feedback

    enrol(capsys, tmp_path, "ann", ANN)
    found, _ = start(robot, tmp_path, f"allow_enrolment:={str(allowed).lower()}")
    assert robot.call(
        Feedback, "identity/feedback", Feedback.Request(modality="face")
    ).reliability == pytest.approx(0.9)
    if not allowed:
        assert not robot.node.create_client(Enrol, "identity/enrol").wait_for_service(1)
    else:
        keep_showing(robot, {"face": BOB})
        robot.until(lambda: found[-1].ids)
        assert not robot.call(
            Enrol, "identity/enrol", Enrol.Request(person="p", name="ann", consent="said yes")
        ).success
        assert robot.call(
            Enrol, "identity/enrol", Enrol.Request(person="p", name="bob", consent="said yes")
        ).success
        robot.until(lambda: found[-1].best == "bob")


def test_a_face_alone_commands_only_where_the_owner_allows_it(robot, capsys, tmp_path):
    enrol(capsys, tmp_path, "ann", ANN)
    found, _ = start(robot, tmp_path)
    keep_showing(robot, {"face": ANN})
    for modalities in ("['']", "[face]"):
        intent = robot.start(
            "authorise.people:=[ann]", f"authorise.modalities:={modalities}", "objects.max_age:=100"
        )
        robot.connect()
        robot.until(
            lambda: robot.send(scene(time())) or robot.spin(0.1) or robot.posteriors[-1].ids
        )
        robot.spin(2)
        count = len(robot.decisions)
        robot.send(say("give me the bowl", time() - 0.5, 0.5, "p"))
        robot.until(lambda count=count: len(robot.decisions) > count)
        robot.stop(intent)
    assert found[-1].best == "ann"
    assert [each.reason_code for each in robot.decisions] == ["identity_stale", "confident"]


def test_a_simulated_calibration_never_judges_real_inputs(robot):
    process = robot.start(
        f"calibration:={ROOT}/config/sim_calibration.json", executable="identity_node", wait=False
    )
    assert process.wait(30) == 1 and "simulated people" in robot.log


def seen(score, start, end):
    return [(at, "face", at, score) for at in np.arange(start, end, 0.1).tolist()]


OWNER, STRANGER = 0.75, 0.2
# A request's length and its recogniser's delay, then (arrival, modality, stamp, score) of samples.
VISITS = [
    (1, 2, [*seen(OWNER, 0, 4), (3, "voice", 1, OWNER)]),
    (1, 1, [*seen(OWNER, 0, 3), (1.1, "voice", 1, STRANGER), (1.5, "voice", 1.5, OWNER)]),
    (4, 1, [*seen(OWNER, 0, 6), (4.1, "voice", 0, STRANGER)]),
    (1, 2, [*seen(STRANGER, 0, 1.2), *seen(OWNER, 1.6, 4), (1.7, "voice", 1.7, OWNER)]),
    (1, 1, [*seen(OWNER, -3, -2), (-2, "voice", -2, OWNER)]),
    (1, 1, seen(OWNER, 0, 3)),
    (4, 1, [*seen(OWNER, 0, 6), (4.1, "voice", 0, OWNER)]),
]


def test_the_owner_commands_and_nobody_who_is_near_her_does(robot):
    config = ROOT / "config" / "sim_identity.yaml"
    robot.start(executable="identity_node", file=config, wait=False)
    robot.start(file=config)
    for modality in ("face", "voice"):
        robot.publisher(f"biometrics/{modality}", robot.type("fusion_msgs/Scores"))
    robot.connect()
    robot.node.create_timer(0.1, lambda: robot.send(scene(time())))
    robot.spin(1)
    for count, (length, delay, samples) in enumerate(VISITS):
        start, person = time() - min(samples)[0], f"visitor_{count}"
        for arrival, name, stamp, score in sorted([*samples, (length + delay, "speech", 0, 0)]):
            robot.spin(start + arrival - time())
            if name == "speech":
                robot.send(say("give me the bowl", start, length, person))
            else:
                sample = Scores(name, start + stamp, ["owner"], [score], person)
                robot.publish(f"biometrics/{name}", robot.messages.event(sample))
        robot.until(lambda count=count: len(robot.decisions) > count)
    assert [each.reason_code for each in robot.decisions] == [
        "confident",
        "identity_conflict",
        "identity_conflict",
        "identity_unknown",
        "identity_stale",
        "identity_stale",
        "confident",
    ]
