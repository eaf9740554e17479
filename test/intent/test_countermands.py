"""A new order, while the robot is carrying something."""

import pytest
from helpers import BOWL, HOUSEHOLD, KITCHEN, KNIFE, TABLE, Run, say, scene, stare

from fusion_nodes.events import Outcome, Status


def at_work(text, **settings):
    run = Run(scene(0, KITCHEN), say(text), objects__max_age=600, **HOUSEHOLD | settings).wait(3.0)
    run.engine.report(Outcome(1, Status.STARTED, 0), 3.0)
    return run


@pytest.mark.parametrize("perform", ["", "perform"])
@pytest.mark.parametrize(
    "text",
    ["put it down", "drop it", "let go of that", "put the knife in the bowl"],
)
def test_another_order_for_the_thing_being_carried_stops_the_task_and_asks(text, perform):
    run = at_work("give me the knife", perform=perform).play(say(text, 5), until=10)
    assert run.deeds == ["bring knife", "STOP", "CLARIFY"]


@pytest.mark.parametrize(
    ("first", "events"),
    [
        ("put the knife in the bowl", [say("put the knife next to the bowl", 5)]),
        ("give me the knife", [say("give me the bowl and put the knife in the red cup", 5)]),
        ("give me the knife", [say("drop it", 5, person="bob")]),
        (
            "give me the knife",
            [scene(4, [*TABLE, KNIFE._replace(id="k2")]), say("put the knife in the bowl", 5)],
        ),
    ],
)
def test_the_other_order_counts_whatever_its_placing_step_speaker_or_track(first, events):
    assert at_work(first).play(*events, until=10).deeds[1:] == ["STOP", "CLARIFY"]


@pytest.mark.parametrize("text", ["put that down", "put that there", "put this in the bowl"])
def test_an_order_for_a_thing_that_is_not_settled_may_be_for_the_one_being_carried(text):
    run = at_work("give me the knife").play(say(text, 5), until=10)
    assert run.deeds == ["bring knife", "STOP", "CLARIFY"]


@pytest.mark.parametrize(
    "events",
    [
        [say("put that down now", 5)],
        [say("put down what you're holding", 5)],
        [say("put that sharp thing down", 5)],
        [scene(4, TABLE), say("put it down", 5)],
        [scene(4, TABLE), say("put the knife down", 5)],
        [*stare(BOWL, 4.5, 7), say("put it down", 5)],
    ],
)
def test_an_order_that_is_too_unsure_to_act_on_still_stops_the_task(events):
    run = at_work("give me the knife").play(*events, until=10)
    assert run.deeds[1] == "STOP" and not run.standing


@pytest.mark.parametrize("verb", ["give me", "pick up"])
@pytest.mark.parametrize("ending", [", not the red cup", " rather than the red one"])
def test_an_order_that_rules_out_the_thing_in_hand_stops_the_task(verb, ending):
    order = say(f"{verb} the blue cup{ending}", 5)
    assert at_work(f"{verb} the red cup").play(order, until=10).deeds[1:] == ["STOP", "CLARIFY"]
    assert "STOP" not in at_work(f"{verb} the knife").play(order, until=10).deeds


def test_an_agreement_that_begins_with_no_confirms_nothing():
    run = at_work("give me the knife").play(say("drop it", 5), say("no, carry on", 10), until=14)
    assert not run.standing


def test_the_other_order_is_carried_out_once_it_is_confirmed():
    run = at_work("give me the knife", perform="perform")
    run.play(say("put it in the bowl", 5), say("yes", 10), until=14)
    assert run.standing == ["put knife bowl"]


@pytest.mark.parametrize(
    ("first", "text"),
    [
        ("give me the knife", "give me the knife"),
        ("give me the knife", "give me the bowl"),
        ("give me the knife and the bowl", "give me the knife"),
        ("put the knife in the bowl", "put the knife in the bowl"),
        ("give me the knife", "pick up the cup"),
        ("give me the knife", "pick up the ball"),
        ("give me the knife", "give me that"),
        ("put the knife in the bowl", "give me another knife"),
        ("pick up the knife", "put it in the bowl"),
    ],
)
def test_an_order_that_can_follow_the_task_does_not_stop_it(first, text):
    assert "STOP" not in at_work(first).play(say(text, 5), until=10).deeds
