"""A target is a thing, and not a track id."""

import pytest
from helpers import BOWL, Run, say, scene, scenes, stare, thing

LEFT, RIGHT = thing("cup_1", 0.6, -0.4), thing("cup_2", 0.6, 0.4)
KNIFE = thing("knife", 0.6, 0.0)


def asked(before, after, change, text="give me that cup", at=LEFT):
    frames = scenes(0, change, before) + scenes(change, 5, after)
    (decision,) = Run(*frames, *stare(at, 0, 1), say(text)).decisions
    return decision


@pytest.mark.parametrize("change", [0.5, 2.0])
def test_twins_that_swap_ids(change):
    swapped = [LEFT._replace(id="cup_2"), RIGHT._replace(id="cup_1")]
    decision = asked([LEFT, RIGHT], swapped, change)
    assert (decision.target, decision.position) == ("cup_2", LEFT.position)


@pytest.mark.parametrize("change", [0.5, 2.0])
def test_different_things_that_swap_ids(change):
    swapped = [LEFT._replace(id="knife"), KNIFE._replace(id="cup_1")]
    decision = asked([LEFT, KNIFE], swapped, change)
    assert (decision.target_label, decision.position) == ("cup", LEFT.position)


@pytest.mark.parametrize("change", [0.5, 2.0])
def test_a_new_id_is_no_twin(change):
    assert asked([LEFT], [LEFT._replace(id="cup_7")], change, "give me the cup").target == "cup_7"


def test_a_twin_beside_a_thing_that_has_gone_does_not_take_its_place():
    beside = thing("cup_2", 0.6, -0.3)
    assert asked([LEFT, beside], [beside], 1.5, "give me cup number one").reason_code == "gone"


def test_a_short_occlusion():
    assert asked([LEFT, BOWL], [BOWL], 2.4).target == "cup_1"


def test_a_thing_is_followed_while_a_question_is_open():
    swapped = [LEFT._replace(id="cup_2"), RIGHT._replace(id="cup_1")]
    frames = scenes(0, 4, [LEFT, RIGHT]) + scenes(4, 12, swapped)
    run = Run(*frames, say("give me the cup"), say("the first one", 6), viewpoint="1.6 0 1.2")
    assert run.decisions[0].candidates[0] == "cup_1"
    assert run.decisions[1].position == LEFT.position


def test_a_detector_that_has_died_supports_no_commit():
    assert Run(*scenes(0, 2), say("give me the bowl", 3.8), until=9).deeds == ["REJECT"]
    assert Run(scene(2), say("give me the bowl", 3.8), until=9).deeds == ["bring bowl"]
