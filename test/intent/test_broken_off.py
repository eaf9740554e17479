"""A sentence that breaks off just before what it rules out, or before a landmark."""

import pytest
from helpers import KITCHEN, KNIFE, Run, exchange, look, say, scene, stare


@pytest.mark.parametrize("pause", [0.7, 1.8, 4, 7])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("give me the bowl and not", "the knife"),
        ("give me the bowl and not the", "knife"),
        ("Give me the bowl, but not...", "The knife, please."),
        ("give me the bowl instead of", "the knife"),
        ("give me everything except", "the knife"),
        ("give me the cup next to", "the knife"),
        ("give me the cup near", "the knife"),
        ("please don't bring me", "the knife"),
    ],
)
def test_its_end_asks_for_nothing(start, end, pause):
    began = 1.5 + pause
    run = exchange(say(start, 0, 1.5), say(end, began, 0.7), *stare(KNIFE, began, began + 0.7))
    assert "bring knife" not in run.deeds


def test_a_filler_may_come_in_between():
    words = say("give me anything but"), say("um", 2, 0.3), say("the knife please", 3.5)
    assert "bring knife" not in exchange(*words).deeds


def test_a_start_that_arrives_late_stops_what_its_end_began():
    run = Run(scene(0, KITCHEN), say("the knife please", 13), until=16, objects__max_age=600)
    assert run.deeds == ["bring knife"]
    run.add(say("give me anything but", 11), 16)
    assert run.wait(18).deeds[1] == "STOP" and not run.standing


def test_a_yes_settles_it():
    words = say("don't"), say("give me the knife", 2), say("yes", 7)
    assert exchange(*words).deeds == ["CLARIFY", "bring knife"]


@pytest.mark.parametrize("before", ["no, wait", "never mind", "forget it", "thank you", "um"])
def test_a_request_after_a_finished_remark_is_not_doubted(before):
    assert exchange(say(before), say("give me the knife", 2.2)).standing == ["bring knife"]


def test_thanks_negate_nothing():
    assert exchange(say("thanks"), say("the knife please", 2.2)).deeds == ["bring knife"]


@pytest.mark.parametrize("which", ["on the left", "on the right", "in front"])
def test_an_answer_is_no_landmark_for_a_finished_sentence(which):
    words = say(f"give me the cup {which}"), look((0, 0, 3), 0.5), say("the blue cup", 5)
    assert exchange(*words).deeds == ["CLARIFY", "bring blue_cup"]
