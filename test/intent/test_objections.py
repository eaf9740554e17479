"""Stops, objections and late words: what was said when decides, not what arrived when."""

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    KITCHEN,
    KNIFE,
    RED_CUP,
    Run,
    committed,
    exchange,
    say,
    scene,
    stare,
)

from fusion_nodes import BadInput
from fusion_nodes.events import Outcome, Scores, Speech, Status

GESTURES = {"sources": ["objects", "speech", "gaze", "gesture"], "gesture__type": "scores"}


@pytest.mark.parametrize("wait", [0.5, 1, 3, 5])
@pytest.mark.parametrize("pause", [0.1, 0.5, 0.8, 1.5, 4])
@pytest.mark.parametrize("text", ["no, wait", "never mind", "actually don't"])
def test_an_objection_wins_whenever_it_comes(text, pause, wait):
    run = exchange(say("give me the knife"), say(text, 1 + pause, 0.1), request__wait=wait)
    assert run.deeds in (["LAPSED"], ["bring knife", "STOP"])
    assert run.deeds == ["LAPSED"] or pause + 0.1 >= wait


def test_talk_straight_after_an_objection_draws_no_question():
    run = exchange(say("cancel that", 1, 1), say("it is warm in here", 2.1, 0.3))
    assert run.decisions == []


@pytest.mark.parametrize(
    ("text", "start", "after"),
    [
        ("wait!", 8, ["STOP"]),
        ("that's the wrong one", 8, ["STOP"]),
        ("never mind the knife", 8, ["STOP"]),
        ("hang on a second, robot", 4, ["STOP"]),
        ("not the knife", 4, ["STOP"]),
        ("not the knife, give me the bowl", 8, ["STOP", "bring bowl"]),
        ("give me the bowl, not the knife", 8, ["STOP", "bring bowl"]),
        ("no, I said the knife", 8, ["STOP", "CLARIFY", "LAPSED"]),
        ("no, the bowl", 8, ["STOP", "bring bowl"]),
        ({"know": 0.4, "no": 0.35, "no no": 0.2}, 8, ["STOP"]),
        ({"no": 0.1, "now": 0.9}, 4, []),
        ("no hurry", 4, []),
        ("thank you", 4, []),
        ("no", 22.5, ["STOP"]),
        ("no", 23.5, []),
        ("give me the cup, not the red one", 4, ["bring blue_cup"]),
    ],
)
def test_words_after_a_commit(text, start, after):
    assert committed().play(say(text, start), until=40).deeds[1:] == after


@pytest.mark.parametrize(("person", "stops"), [("ann", True), ("", True), ("bob", False)])
def test_the_objection_is_the_askers_or_unattributed(person, stops):
    here = [*stare(KNIFE, 0, 9, 5, person="ann"), *stare(BOWL, 5, 9, 5, person="bob")]
    run = exchange(*here, say("give me the knife", person="ann"), say("no", 6, person=person))
    assert run.deeds == ["bring knife"] + ["STOP"] * stops


def test_an_objection_counts_under_the_askers_new_id():
    faces = [*stare(KNIFE, 0, 4, 5, person="a1"), *stare(KNIFE, 4.5, 9, 5, person="a2")]
    run = exchange(*faces, say("give me the knife", person="a1"), say("no", 6, person="a2"))
    assert run.deeds == ["bring knife", "STOP"]


def test_over_the_robots_voice_only_an_objection_counts():
    run = committed()
    run.engine.robot_speaks(True, 4.0)
    run.offer(say("give me the bowl", 4.2), 6)
    assert run.deeds == ["bring knife"]
    run.offer(say("no, not that one, the bowl", 6), 8)
    assert run.wait(20).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize(
    ("reports", "stops"),
    [
        ([Status.STARTED], True),
        ([Status.STARTED, Status.DONE], False),
        ([Status.STARTED, Status.FAILED], False),
        ([], False),
    ],
)
def test_an_objection_counts_until_the_task_ends(reports, stops):
    run = committed()
    for status in reports:
        run.engine.report(Outcome(1, status), 4.0)
    assert run.play(say("no, wait", 90), until=99).deeds[1:] == ["STOP"] * stops


def test_a_reset_does_not_make_a_task_deaf():
    run = committed()
    run.engine.reset(4.0)
    assert run.play(say("no", 5), until=9).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize("first", ["stop", "don't"])
@pytest.mark.parametrize("second", ["bringing me the knife", "give me the knife"])
def test_what_carries_on_from_a_stop_or_a_dont_asks_for_nothing(first, second):
    run = committed().play(say(first, 8, 0.3), say(second, 8.5, 1.5), until=30)
    assert run.deeds == ["bring knife", "STOP"]


def test_a_dont_that_arrives_after_the_commit_stops_it():
    run = Run(scene(0, KITCHEN), say("give me the knife", 0.5), objects__max_age=60)
    run.add(say("don't", 0, 0.3), 4.3)
    assert run.wait(20).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize("last", ["don't", "I really would rather you did not"])
def test_talk_that_is_cut_at_the_limit_commits_nothing(last):
    talk = [say("it is a lovely day", 2.0 * at, 1.8) for at in range(10)]
    run = exchange(*talk, say(last, 19.9, 0.3), say("give me the knife", 20.4))
    assert not run.standing


@pytest.mark.parametrize("then", ["", "a2"])
def test_a_lost_face_does_not_split_a_sentence(then):
    faces = stare(KNIFE, 0, 1.3, 10, person="a1") + stare(KNIFE, 1.5, 4, 10, person=then)
    words = say("don't", 1, 0.3, "a1"), say("give me the knife", 1.5, person=then)
    assert exchange(*faces, *words, until=12).deeds == []


@pytest.mark.parametrize(
    ("first", "second", "deeds"),
    [
        ("I washed", "the bowl", []),
        ("thank you", "give me the bowl", ["bring bowl"]),
        ("give me the cup", "the red one", ["CLARIFY", "bring red_cup"]),
        ("give me the cup", "please", ["CLARIFY"]),
        ("give me the red cup", "thank you", ["bring red_cup"]),
        ("give me the red cup", "not the blue one", ["bring red_cup"]),
        ("give me the red cup", "not yet", ["bring red_cup", "STOP"]),
        ("give me the red cup", "in five minutes", ["bring red_cup", "STOP", "CLARIFY"]),
        ("give me the red cup", "I mean the bowl", ["bring red_cup", "STOP", "bring bowl"]),
    ],
)
def test_a_segment_that_comes_after_the_decision_is_read_with_its_turn(first, second, deeds):
    assert exchange(say(first), say(second, 1.3, 1.5), until=9).deeds == deeds


def test_an_old_stop_does_not_undo_a_newer_one():
    run = Run(scene(0, KITCHEN), objects__max_age=60)
    run.add(say("stop", 5, 0.3), 5.5)
    run.add(say("stop", 1, 0.3), 5.6)
    run.add(say("give me the knife", 3), 5.7)
    assert run.wait(20).deeds == ["STOP", "STOP", "LAPSED"]


def test_words_under_a_held_stop_gesture_lapse():
    held = [Scores("gesture", 1 + at / 10, ["stop"], [0.9]) for at in range(25)]
    run = exchange(*held, say("give me the knife", 2), until=12, **GESTURES)
    assert run.deeds == ["STOP", "LAPSED"]


@pytest.mark.parametrize(
    "broken",
    [
        Speech("speech", 1.0, ["stop"], [], float("nan")),
        Speech("speech", 1.0, ["stop"], [], -1.0),
        Speech("speech", float("inf"), ["stop"]),
        Speech("speech", 5000.0, ["stop"], [250.0]),
        Speech("speech", 1.0, ["stop", "shop"], [0.9]),
        Speech("speech", 1.0, ["stop"] * 101),
        Speech("speech", 1.0, ["la " * 1000 + "stop"]),
        Speech("speech", 1.0, ["stop"], person="x" * 500),
    ],
)
def test_a_stop_is_looked_for_before_any_check(broken):
    run = Run()
    run.add(broken, 2.0)
    assert run.deeds == ["STOP"]


def test_an_objection_in_a_bad_message_counts_and_the_fault_is_still_reported():
    run = committed()
    with pytest.raises(BadInput, match="scores"):
        run.add(Speech("speech", 4.0, ["no wait", "know weight"], [0.9], 0.5), 5.0)
    assert run.wait(5.0).deeds == ["bring knife", "STOP"]


def test_a_stop_is_answered_before_a_backlog_is_read():
    run, read = Run(scene(0, KITCHEN)).wait(2.0), []
    run.engine.settings.__dict__["read"] = lambda text: read.append(text) or []
    for at in range(8):
        run.engine.add(say({f"{n} " + "la " * 600: 0.01 for n in range(100)}, at / 10), 2.0)
    run.engine.add(say("stop", 1.5, 0.2), 2.0)
    assert [each.kind.name for each in run.engine.advance(2.0)] == ["STOP"] and not read
    assert not run.wait(30).decisions and 0 < len(read) <= 16


def test_each_of_two_close_requests_ends_in_a_decision():
    run = exchange(say("pick up the cup"), say("give me the bowl", 1.7, 0.5))
    assert run.deeds == ["CLARIFY", "bring bowl", "LAPSED"]
    assert [each.request_id for each in run.decisions] == [1, 2, 1]


def test_a_backlog_of_unstamped_requests_gives_a_decision_each():
    run = Run(scene(0, KITCHEN)).wait(2.0)
    for _ in range(80):
        run.engine.add(Speech("speech", 0.0, ["give me the bowl"], [], 1.4, estimated=True), 2.0)
    assert run.wait(20).deeds == ["bring bowl"] * 80


def test_an_answer_begins_after_its_question():
    early = exchange(say("John, pass the knife"), say("yeah", 2.2, 0.3))
    assert early.deeds == ["CLARIFY", "LAPSED"]
    assert exchange(say("John, pass the knife"), say("yeah", 4, 0.3)).deeds[1] == "bring knife"


def test_cancel_that_declines_even_with_a_look_at_a_candidate():
    run = exchange(say("give me the cup"), say("cancel that", 5), *stare(RED_CUP, 4, 7))
    assert [each.reason_code for each in run.decisions] == ["ambiguous", "declined"]


def test_an_open_question_does_not_waive_the_wake_word():
    asked = say("Pepper, give me the cup")
    assert not exchange(asked, say("can you pass the knife", 5), words__wake=["pepper"]).standing
    answered = exchange(
        asked, say("the blue one", 5), *stare(BLUE_CUP, 5, 6), words__wake=["pepper"]
    )
    assert answered.standing == ["bring blue_cup"]


def test_an_objection_needs_no_wake_word_though_its_request_does():
    words = say("Pepper, give me the knife"), say("no, give me the bowl", 5)
    assert exchange(*words, words__wake=["pepper"]).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize(
    ("reports", "said"),
    [
        ([(60, Status.STARTED, 0)], 63),  # it was queued for long
        ([(4, Status.FAILED, 0), (5, Status.STARTED, 1)], 40),
        ([(4, Status.FAILED, 0)], 6),
        ([(4, Status.DONE, -2)], 6),
        ([(4, Status.STARTED, 0), (9, Status.STARTED, 1), (9.1, Status.DONE, 0)], 40),
        ([(4, Status.STARTED, 0), (7.1, Status.DONE, 0), (7.2, Status.DONE, 1)], 6),
    ],
)
def test_no_order_of_outcomes_makes_a_task_deaf(reports, said):
    run = Run(scene(0, KITCHEN), say("give me both cups"), objects__max_age=600).wait(3)
    for now, status, step in reports:
        run.wait(now).engine.report(Outcome(1, status, step), now)
    assert run.play(say("no, wait", said), until=70).deeds[2:] == ["STOP"]


@pytest.mark.parametrize(("found", "said"), [(2.5, 9), (9, 12), (4.5, 50)])
def test_once_the_asker_is_lost_an_objection_counts_under_any_id(found, said):
    run = Run(scene(0, KITCHEN), objects__max_age=600)
    faces = [*stare(KNIFE, 0, 4, 5, person="a1"), *stare(KNIFE, found, said + 2, 5, person="a3")]
    run.play(say("give me the knife", person="a1"), *(each for each in faces if each.time < 4))
    run.engine.report(Outcome(1, Status.STARTED), 4.0)
    run.play(*(each for each in faces if each.time >= 4), say("no", said, person="a3"))
    assert run.deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize(("text", "deeds"), [("no", ["STOP"]), ("thanks", [])])
def test_dwell_does_not_commit_again_after_words(text, deeds):
    run = exchange(*stare(KNIFE, 0, 12), say(text, 4), until=12, commit__dwell=1)
    assert run.deeds == ["knife", *deeds]


def test_words_that_went_with_a_pointed_answer_are_read_with_it():
    words = say("give me the cup"), say("that one is dirty so give me the blue one", 5, 3)
    run = exchange(*words, *stare(RED_CUP, 5, 6, source="pointing"), until=20)
    assert "bring red_cup" not in run.standing


def test_a_trigger_that_late_words_join_to_another_request_still_ends():
    run = Run(scene(0, KITCHEN), objects__max_age=60)
    run.add(say("give me the knife", 1, 0.3), 1.3)
    number = run.wait(2.8).engine.trigger(2.8)
    run.add(say("please", 1.4, 1.0), 3.0)
    assert number in [each.request_id for each in run.wait(20).decisions]


def test_an_objection_that_a_reset_overtakes_still_stops():
    run = Run(scene(0, KITCHEN), say("give me the knife"), objects__max_age=60).wait(7.1)
    run.engine.reset(7.1)
    run.add(say("no, wait", 6, 1.0), 7.3)
    assert run.wait(10).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize("pause", [1.2, 2.1, 3])
@pytest.mark.parametrize("start", ["but not", "and not", "and leave"])
def test_a_thing_that_is_ruled_out_after_a_long_pause_is_not_brought(start, pause):
    run = exchange(say(f"give me the bowl {start}"), say("the knife", 1 + pause))
    assert "CLARIFY" in run.deeds and "bring knife" not in run.deeds
