"""Whole tasks: destinations, actions, steps and memory."""

from dataclasses import replace
from math import dist

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    HOUSEHOLD,
    RED_CUP,
    TABLE,
    Run,
    ask,
    deed,
    point,
    say,
    scene,
    stare,
    steps,
    thing,
)

from fusion_nodes.events import Outcome, SceneObject, Status

BANANA, SHELF = thing("banana", 0.6, 0.8), thing("shelf", -1.0, 2.0, 1.2, 0.8)
ROOM = [*TABLE, BANANA, SHELF, thing("lamp", 2.0, -2.0)]
PLACES = {"places": ["kitchen: 4 1 0"]}
SPOT = (1.0, -0.75, 0.8)


def pointing(at, start, end):
    return stare(at, start, end, source="pointing")


def household(*events, objects=ROOM, until=30, **settings):
    settings = HOUSEHOLD | PLACES | {"objects__max_age": 600} | settings
    return Run(scene(0, objects), *events, **settings).wait(until)


@pytest.mark.parametrize(
    ("text", "deeds"),
    [
        ("put the banana in the bowl", ["put banana bowl"]),
        ("take the bowl to the kitchen", ["bring bowl kitchen"]),
        ("could you set the red cup on the shelf", ["put red_cup shelf"]),
        ("take the banana and put it in the bowl", ["put banana bowl"]),
        ("pick up the bowl and give it to me", ["bring bowl"]),
        ("go to the kitchen and bring me the banana", ["go_to kitchen", "bring banana"]),
        ("bring me both cups", ["bring blue_cup", "bring red_cup"]),
        ("find the lamp and switch it on", ["find lamp", "turn_on lamp"]),
        ("point at the shelf", ["point_at shelf"]),
        ("let go", ["release"]),
        ("give me the bowl and the cup", ["CLARIFY"]),
        ("give me the bowl and the spanner", ["REJECT"]),
        ("bring me the shelf", ["REJECT"]),
        ("put the bowl in the bowl", ["CLARIFY"]),
    ],
)
def test_what_is_committed(text, deeds):
    decisions = steps(say(text), objects=ROOM, **PLACES)
    assert list(map(deed, decisions)) == deeds
    if deeds[0].islower():
        assert [(each.step, each.steps) for each in decisions] == [
            (at, len(deeds)) for at in range(len(deeds))
        ]


@pytest.mark.parametrize(
    "text", ["put the banana in the bowl", "switch on the lamp", "wash the bowl", "cut the banana"]
)
def test_an_action_that_the_robot_lacks_is_refused_aloud(text):
    decision = ask(say(text), objects=ROOM)[1]
    assert decision.reason_code == "unsupported_action" and decision.reason.startswith("I cannot")


def test_a_commit_describes_its_target_and_its_destination():
    turned = BANANA._replace(size=0.2, orientation=(0, 0, 1, 0))
    (decision,) = steps(say("put the banana in the bowl"), objects=[turned, BOWL])
    assert (decision.target_label, decision.target_size) == ("banana", 0.2)
    assert (decision.orientation, decision.destination_position) == ((0, 0, 1, 0), BOWL.position)


def test_next_to_is_not_in():
    (decision,) = steps(say("put the banana next to the bowl"), objects=ROOM)
    assert decision.destination == "bowl"
    assert decision.destination_position == pytest.approx((0.6, 0.1, 0.8))


def test_a_tracked_person_can_be_given_things():
    john = stare(BOWL, 0, 1, person="john", origin=(0.0, 2.0, 1.5))
    (decision,) = steps(say("give the bowl to John", person="ann"), *john)
    assert (deed(decision), decision.destination_position) == ("bring bowl john", (0, 2, 1.5))


@pytest.mark.parametrize("rule", ["bayes", "dempster_shafer", "quantum"])
def test_each_slot_takes_the_rays_around_its_own_words(rule):
    rays = pointing(RED_CUP, 0.1, 0.9) + pointing(BOWL, 1.3, 2.2)
    run = household(say("put that in there", 0, 2), *rays, rule=rule)
    assert run.deeds == ["put red_cup bowl"]
    place, target = run.results[run.results.index(run.decisions[0]) - 2 :][:2]
    assert [(each.slot, each.best, each.rule) for each in (place, target)] == [
        ("destination", "bowl", rule),
        ("target", "red_cup", rule),
    ]


def test_word_times_are_used_where_the_recogniser_gives_them():
    rays = pointing(BLUE_CUP, 0, 1.5) + pointing(RED_CUP, 2.4, 3.2) + pointing(BOWL, 3.4, 4.2)
    late = replace(say("put that there", 0, 4), word_starts=[0, 2.8, 3.7], word_ends=[0.3, 3.1, 4])
    assert list(map(deed, steps(late, *rays))) == ["put red_cup bowl"]


def test_a_bare_spot():
    (decision,) = steps(
        say("put that there", 0, 2), *pointing(BLUE_CUP, 0, 1), *pointing(SPOT, 1.3, 2.2)
    )
    assert deed(decision) == "put blue_cup" and dist(decision.destination_position, SPOT) < 0.01


@pytest.mark.parametrize("text", ["put the banana there", "put the banana in that"])
def test_one_long_gesture_at_the_destination_is_no_conflict(text):
    rays = pointing(BOWL, 0, 2)
    assert list(map(deed, steps(say(text, 0, 2), *rays, objects=ROOM))) == ["put banana bowl"]


@pytest.mark.parametrize(
    "text", ["put the banana", "put the banana there", "take the banana to the garage"]
)
@pytest.mark.parametrize(
    "answer",
    [
        [say("in the bowl", 5)],
        [say("the bowl", 5)],
        [say("put it in the bowl", 5)],
        [say("there", 5), *pointing(BOWL, 5, 6)],
        pointing(BOWL, 5, 6),
    ],
)
def test_it_asks_where_and_keeps_the_target(text, answer):
    question, commit = household(say(text), *answer).decisions
    assert question.reason_code == "no_destination" and "Where shall I" in question.reason
    assert (commit.target, commit.destination, commit.request_id) == ("banana", "bowl", 1)


def test_open_slots_are_asked_about_in_turn_and_nothing_moves_until_all_are_clear():
    words = say("point at the lamp, then put the cup", 0, 2), say("the red one", 6)
    run = household(*words, say("on the shelf", 11))
    assert run.deeds == ["CLARIFY", "CLARIFY", "point_at lamp", "put red_cup shelf"]


@pytest.mark.parametrize(
    ("answer", "deeds"),
    [
        ("either", ["bring blue_cup"]),
        ("both", ["bring blue_cup", "bring red_cup"]),
        ("the first one", ["bring blue_cup"]),
        ("the second one", ["bring red_cup"]),
        ("the one next to the banana", ["bring blue_cup"]),
    ],
)
def test_answers_that_lean_on_the_question(answer, deeds):
    run = household(say("give me the cup"), say(answer, 5))
    assert run.decisions[0].reason == "Do you mean the blue cup or the red cup?"
    assert run.deeds[1:] == deeds


@pytest.mark.parametrize(
    ("first", "then", "deeds"),
    [
        ("pick up the red cup", [say("put it in the bowl", 6)], ["put red_cup bowl"]),
        ("pick up the red cup", [say("no, the other one", 6)], ["STOP", "pick_up blue_cup"]),
        ("pick up the red cup", [say("now give me the other one", 6)], ["bring blue_cup"]),
        ("pick up the red cup", [say("the same again", 6)], ["pick_up red_cup"]),
        (
            "put the red cup on the shelf",
            [say("no, the blue one", 6)],
            ["STOP", "put blue_cup shelf"],
        ),
        (
            "put the red cup on the shelf",
            [say("no, in the bowl", 6)],
            ["STOP", "put red_cup bowl"],
        ),
        (
            "put the red cup on the shelf",
            [say("that too", 6), *pointing(BANANA, 6, 7)],
            ["put banana shelf"],
        ),
        ("put the red cup in the bowl", [say("no, the banana", 6)], ["STOP", "CLARIFY", "LAPSED"]),
        ("pick up the red cup", [say("give it to me", 6), point(BOWL, 6.5)], ["CLARIFY", "LAPSED"]),
    ],
)
def test_memory(first, then, deeds):
    assert household(say(first), *then).deeds[1:] == deeds


def test_memory_is_per_person_and_fades():
    asked = say("pick up the red cup", person="ann")
    assert household(asked, say("give it to me", 6, person="bob")).deeds[1] == "CLARIFY"
    assert (
        household(asked, say("give it to me", 50, person="ann"), until=60).deeds[1]
        == "bring red_cup"
    )
    assert household(asked, say("give it to me", 70, person="ann"), until=80).deeds[1] == "CLARIFY"


@pytest.mark.parametrize("hidden", [False, True])
def test_it_is_what_the_robot_holds_even_out_of_sight(hidden):
    run = household(say("pick up the red cup"), until=4)
    run.engine.report(Outcome(1, Status.DONE, holding="red_cup"), 4.0)
    seen = [each for each in ROOM if not (hidden and each is RED_CUP)]
    run.play(scene(100, seen), say("put it in the bowl", 101), until=110)
    assert run.deeds[1:] == ["put red_cup bowl"]


def test_what_is_held_out_of_sight_is_asked_about_by_name():
    run = household(say("pick up the banana"), until=4)
    run.engine.report(Outcome(1, Status.DONE, holding="banana"), 4.0)
    run.play(scene(100, TABLE), say("put it down", 101), until=105)
    assert run.decisions[-1].reason == "Where shall I put the banana?"


@pytest.mark.parametrize(
    "words",
    [
        [say("put the banana in the bowl and put the red cup in it")],
        [say("put the banana in the bowl"), say("put the red cup in it", 5)],
    ],
)
def test_in_it_is_asked_about_where_it_may_be_the_last_destination(words):
    run = household(*words, until=10)
    assert "Where shall I put the red cup?" in run.decisions[-1].reason


@pytest.mark.parametrize(
    ("first", "answers"),
    [
        ("bring me the cup", [say("to the shelf", 6), say("the red one", 11)]),
        ("put the cup", [say("the red one", 6), say("on the shelf", 9)]),
    ],
)
def test_a_destination_among_the_answers_is_kept(first, answers):
    assert household(say(first), *answers, until=20).decisions[-1].destination == "shelf"


def test_a_correction_does_not_revive_what_was_never_agreed():
    run = household(say("John, pass the banana"), say("no, the bowl", 20), until=25)
    assert run.deeds == ["CLARIFY", "LAPSED", "CLARIFY"]


def test_an_action_that_is_removed_meanwhile_is_refused():
    run = household(say("put the banana"), until=4)
    fewer = {"actions": ["bring"], "objects__max_age": 600}
    run.engine.settings = Run(**HOUSEHOLD | fewer).engine.settings
    run.play(say("in the bowl", 6), until=12)
    assert run.decisions[-1].reason_code == "unsupported_action"


def test_it_follows_what_the_robot_says_was_meant():
    run = household(say("point at the red cup"), until=4)
    run.engine.report(Outcome(1, Status.WRONG, meant="blue_cup"), 4.0)
    assert run.play(say("give it to me", 6), until=12).deeds[1:] == ["bring blue_cup"]


def test_me_is_the_person_where_the_speaker_stands():
    people = [SceneObject(name, {"person": 0.9}, (1.6, y, 1.0)) for name, y in (("a", 0), ("b", 3))]
    assert list(map(deed, steps(say("follow me"), objects=people, viewpoint="1.6 0 1.5"))) == [
        "follow a"
    ]


@pytest.mark.parametrize(
    ("first", "then", "standing"),
    [
        ("put the blue cup in the red cup", "no, the other one", []),
        ("put the cup in the red cup", "the red one", []),
        ("put the banana", "no, the bowl", []),
        ("put the banana", "just give it to me", ["bring banana"]),
        ("put the banana in the red cup", "no, the blue one", ["put banana blue_cup"]),
        ("put the cup in the bowl", "take the red one", ["put red_cup bowl"]),
        ("give me the cup and the banana", "the red one", ["bring red_cup", "bring banana"]),
        ("give me the cup and the banana", "just give me the red cup", []),
        ("give me the cup", "pick up the red one", ["pick_up red_cup"]),
        ("give me the cup", "throw away the red cup", []),
        ("put the cup in the bowl", "bring me the red cup instead", ["bring red_cup"]),
        ("put the cup in the bowl", "just point at the red one", ["point_at red_cup"]),
        ("give me the banana", "no, the bowl and the cup", []),
        ("go to the bowl", "no, to the shelf", []),
        ("pick up the banana", "no, in the bowl", ["bring banana bowl"]),
        ("John, pass the banana", "no, the bowl", []),
        ("give me the cup", "the red one and the blue one", ["bring blue_cup", "bring red_cup"]),
        ("give me the red cup", "no, both", ["bring blue_cup", "bring red_cup"]),
        ("give me the red cup", "the other one", ["bring blue_cup"]),
        ("give me both cups", "no, just the red one", ["bring red_cup"]),
    ],
)
def test_an_answer_or_a_correction_changes_only_its_own_slot(first, then, standing):
    assert household(say(first), say(then, 5)).standing == standing


@pytest.mark.parametrize("between", ["wash the bowl", "find the scissors", "the bowl is so nice"])
def test_it_is_forgotten_once_another_thing_has_been_spoken_of(between):
    run = household(say("point at the banana"), say(between, 5), say("give it to me", 10))
    assert run.standing == ["point_at banana"]


def test_it_is_not_one_of_several():
    run = household(say("give me both cups"), say("put it on the shelf", 5))
    assert run.deeds[2] == "CLARIFY"


def test_them_is_all_of_them():
    both = ["put blue_cup shelf", "put red_cup shelf"]
    assert household(say("pick up both cups"), say("put them on the shelf", 5)).deeds[2:] == both
    at_once = say("pick up the blue cup and the red cup and put them on the shelf")
    assert household(at_once).deeds == both


def test_a_destination_after_a_pause_is_not_dropped():
    run = household(say("take the banana"), say("to the kitchen", 2.4))
    assert run.standing == ["bring banana kitchen"]


def test_a_correction_leaves_out_the_steps_that_are_done():
    run = household(say("point at the lamp and give me the red cup"), until=4)
    run.engine.report(Outcome(1, Status.DONE, 0), 4.0)
    assert run.play(say("no, the blue one", 5), until=12).standing == ["bring blue_cup"]


def test_a_held_thing_that_is_out_of_sight_still_has_its_name():
    run = household(say("pick up the banana"), until=4)
    run.engine.report(Outcome(1, Status.DONE, holding="banana"), 4.0)
    run.play(scene(5, TABLE), scene(7, TABLE), say("put the banana in the bowl", 8), until=12)
    assert run.deeds[1:] == ["put banana bowl"]


def test_a_thing_is_not_moved_to_where_it_is_taken_from():
    room = [thing("sofa", 2.0, 0.0, 0.4, 1.5), thing("box", 2.0, 0.2), thing("lamp", -2.0, 0.0)]
    words = say("move the box from the big sofa to the small sofa")
    (decision,) = steps(words, objects=room)
    assert decision.reason.startswith("It is there already.")


@pytest.mark.parametrize(
    ("apart", "deeds"), [(0.1, ["CLARIFY"]), (0.3, ["bring bowl", "put knife tray"])]
)
def test_a_thing_that_lies_at_its_destination_is_asked_about(apart, deeds):
    table = [BOWL, thing("tray", 0.6, 0.8, size=0.4), thing("knife", 0.6, 0.8 + apart, 0.81)]
    decisions = steps(say("bring the bowl and leave the knife on the tray"), objects=table)
    assert [deed(each) for each in decisions] == deeds


def test_a_door_that_no_detector_sees_is_its_furniture():
    room = [*TABLE, thing("microwave", 2.0, 0.0, 1.0, 0.5)]
    assert list(map(deed, steps(say("open the microwave door"), objects=room))) == [
        "open microwave"
    ]
