"""Questions and their answers."""

import pytest
from helpers import BLUE_CUP, BOWL, RED_CUP, TABLE, Run, arm, look, say, scenes, stare

from fusion_nodes.events import SceneObject

RED_BALL = SceneObject("red_ball", {"ball": 0.9, "red": 0.9}, (0.2, -0.9, 0.8))
CLARIFY = ("CLARIFY", "")


def asked(*events, request="pick up the cup", **settings):
    """The question comes at 3 s."""
    return Run(*scenes(0, 25, [*TABLE, RED_BALL]), say(request), *events, **settings)


@pytest.mark.parametrize(
    ("answer", "target"),
    [
        ([say("the red one", 5)], "red_cup"),
        ([say("blue", 5)], "blue_cup"),
        ([say("the blue one is fine", 5)], "blue_cup"),
        ([say("I prefer the blue one", 5)], "blue_cup"),
        (arm(4, 12, pointing_at=BLUE_CUP, during=(6, 7)), "blue_cup"),
        ([say("it's the blue one", 5)], "blue_cup"),
        ([say("not the red one", 5)], "blue_cup"),
        ([say("on my left", 5), look((0, 0, 3), 5)], "red_cup"),
        ([say("that one", 5), *stare(BLUE_CUP, 5, 6)], "blue_cup"),
        ([say("no, the bowl", 5)], "bowl"),
        ([say("thank you", 4), say("the blue one", 8)], "blue_cup"),
        (stare(BLUE_CUP, 5, 6, source="pointing"), "blue_cup"),
        ([look(BLUE_CUP, 5, "pointing")], "blue_cup"),
        (
            [*stare((0, 0, 3), 4, 6, source="pointing"), *stare(RED_CUP, 6, 7, source="pointing")],
            "red_cup",
        ),
        ([*stare(BLUE_CUP, 5, 8, source="pointing"), say("that one", 5)], "blue_cup"),
    ],
)
def test_an_answer_settles_it(answer, target):
    run = asked(*answer)
    assert run.outcomes == [CLARIFY, ("COMMIT", target)]
    assert run.decisions[0].candidates == ["blue_cup", "red_cup"]
    assert {(each.request_id, each.action) for each in run.decisions} == {(1, "pick_up")}


@pytest.mark.parametrize(
    "no_answer",
    [
        [],
        stare(BLUE_CUP, 4, 12),
        stare(BOWL, 4, 12, source="pointing"),
        [say("I washed the red one", 5)],
        [say("that one is dirty", 6.1), *stare(RED_CUP, 6, 7, source="pointing")],
        [say("the red one is dirty", 5)],
        [say("thank you", 5)],
    ],
)
def test_an_unanswered_question_lapses(no_answer):
    run = asked(*no_answer)
    assert run.outcomes == [CLARIFY, ("LAPSED", "")]
    assert 13 <= run.decisions[1].time < 14


def test_yes_confirms_only_a_lone_candidate():
    assert asked(say("yes", 5), request="the bowl").outcomes == [CLARIFY, ("COMMIT", "bowl")]
    assert asked(say("yes", 5)).outcomes[:2] == [CLARIFY, CLARIFY]


@pytest.mark.parametrize("answer", ["no", "never mind", "not that one", "neither", "okay, wait"])
def test_no_ends_it(answer):
    assert asked(say(answer, 5), request="the bowl").decisions[1].reason_code == "declined"


@pytest.mark.parametrize("talk", ["are you sure", "she said yes"])
def test_talk_is_not_a_yes(talk):
    assert asked(say(talk, 5), request="the bowl").outcomes == [CLARIFY, ("LAPSED", "")]


@pytest.mark.parametrize(
    "answer", ["yeah, go ahead", "yes, I do", "yes thank you very much", "that's correct", "yup"]
)
def test_ways_to_say_yes(answer):
    assert asked(say(answer, 5), request="the bowl").outcomes == [CLARIFY, ("COMMIT", "bowl")]


@pytest.mark.parametrize("answer", ["Right.", "yes, right", "no blue", "no blue one"])
def test_an_answer_that_can_be_read_both_ways_is_asked_again(answer):
    run = asked(
        *stare(RED_CUP, 0, 1.5), look((0, 0, 3), 5), say(answer, 5), request="pass me that cap"
    )
    assert run.decisions[0].candidates == ["red_cup"] and not run.standing


def test_okay_with_a_glance_chooses_nothing():
    assert asked(say("okay", 5), *stare(RED_CUP, 4, 8)).outcomes[:2] == [CLARIFY, CLARIFY]


def test_pointing_at_a_neighbour_does_not_choose_a_candidate():
    beside = BOWL._replace(position=(0.6, -0.2, 0.8))
    table = scenes(0, 15, [RED_CUP, BLUE_CUP, beside])
    run = Run(*table, say("give me the cup"), *stare(beside, 5, 6, source="pointing"))
    assert run.outcomes == [CLARIFY, ("LAPSED", "")]


def test_a_request_straight_after_an_answer_has_its_own_id():
    run = asked(say("the blue one", 5, 0.8), say("the bowl please", 6.45, 0.3))
    assert [(each.request_id, each.target) for each in run.decisions[1:]] == [
        (1, "blue_cup"),
        (2, "bowl"),
    ]


def test_a_new_request_has_its_own_action():
    assert asked(say("I want the bowl", 5)).decisions[1].action == "bring"


@pytest.mark.parametrize("seen", [(0, 1), (4, 9)])
def test_an_answer_reaches_its_question_though_tracking_changes(seen):
    run = asked(*stare((0, 0, 3), seen[0] * 1.1, seen[1], person="ann"), say("the red one", 7))
    assert run.outcomes == [CLARIFY, ("COMMIT", "red_cup")]


def test_it_does_not_ask_for_ever():
    run = asked(say("the cup", 5), say("the cup", 10))
    assert [each.reason_code for each in run.decisions] == ["ambiguous", "ambiguous", "unresolved"]


def test_pointing_that_was_already_there_is_no_answer():
    run = asked(*stare(RED_CUP, 0, 9, source="pointing"), request="give me the bowl")
    assert set(run.decisions[0].candidates) == {"bowl", "red_cup"}
    assert run.outcomes == [CLARIFY, ("LAPSED", "")]


def test_pointing_waits_for_the_words_that_go_with_it():
    run = asked(*stare(RED_CUP, 5, 6.5, source="pointing"), say("not that one", 5, 1.5))
    assert run.outcomes == [CLARIFY, ("REJECT", "")]


def test_only_the_person_asked_can_answer():
    run = Run(
        *scenes(0, 20),
        say("give me the cup", person="ann"),
        say("not the red one", 5, person="bob"),
    )
    assert run.outcomes == [CLARIFY, ("LAPSED", "")]


def test_a_question_does_not_delay_stop():
    run = asked(say("stop", 5))
    assert run.outcomes == [CLARIFY, ("STOP", "")] and run.decisions[1].time == 7


def test_a_side_in_an_answer_is_from_the_view_that_the_question_took():
    twins = [each._replace(labels={"cup": 0.9}) for each in (RED_CUP, BLUE_CUP)]
    words = say("give me the cup"), say("the left one", 5)
    run = Run(*scenes(0, 9, twins), *words, viewpoint="1.6 0 1.2")
    assert "on your left" in run.decisions[0].reason and run.standing == ["bring red_cup"]
