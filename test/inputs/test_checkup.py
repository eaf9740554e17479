"""What the doctor questions in cues that are well formed."""

import pytest
from helpers import BOWL, TABLE, look, say, scene, settings_with
from wire import Wire

from fusion_nodes.inputs.checkup import Checkup
from fusion_nodes.inputs.plausibility import Plausibility


def findings(*events):
    plausibility = Plausibility(settings_with(pointing__answers=False))
    for event in events:
        plausibility.see(event)
    return " ".join(plausibility.findings())


def scaled(factor, size=0.1, shift=0.0):
    moved = ([factor * it + shift for it in each.position] for each in TABLE)
    return [
        each._replace(position=tuple(at), size=size) for each, at in zip(TABLE, moved, strict=True)
    ]


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (scaled(1000), "over 50 m"),
        (scaled(1000)[:1], "over 50 m"),
        (scaled(0.001), "within 5 mm"),
        (scaled(0.001)[:1], "within 5 mm"),
        (scaled(1, size=80), "over 10 m across"),
        (scaled(1, size=0.0001), "under 2 mm across"),
    ],
)
def test_what_no_room_could_hold(objects, words):
    assert words in findings(look(BOWL), scene(0, objects))


def test_a_table_far_out_on_a_map_is_fine():
    assert not findings(look(BOWL, origin=(5e5, 5e5, 5e5)), scene(0, scaled(1, shift=5e5)))


@pytest.mark.parametrize(
    ("speaker", "lookers", "questioned"),
    [
        ("ann", ["ann", "bob"], False),
        ("", ["bob"], False),
        ("ann", [""], False),
        ("ann", ["bob"], True),
        ("", ["ann", "bob"], True),
    ],
)
def test_people_who_never_get_both_speech_and_rays(speaker, lookers, questioned):
    found = findings(say("that", person=speaker), *(look(BOWL, person=each) for each in lookers))
    assert ("nobody has both" in found) == questioned


@pytest.mark.parametrize(("reliability", "questioned"), [(0.7, True), (0.3, False)])
def test_an_arm_from_inverse_kinematics(monkeypatch, reliability, questioned):
    monkeypatch.setattr(Wire, "frames", lambda _: None)
    arm = {"type": "tf", "frame": "r_elbow_<body>", "reliability": reliability}
    wire = Wire(**{f"pointing__{name}": value for name, value in arm.items()})
    topics = {"/humans/bodies/b1/joint_states": "sensor_msgs/msg/JointState"}
    checkup = Checkup(wire.intake.settings, topics, {})
    checkup.conclude(wire.intake)
    assert any("hri_body_detect" in each for each in checkup.findings) == questioned
