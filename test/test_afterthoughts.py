"""Words that arrive once their request has closed."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from helpers import RED_CUP, TABLE, Run, say, scenes, stare

from fusion_nodes import BadInput


def two_segments(first, second):
    """The second is so long that it arrives after the first has closed."""
    return Run(*scenes(0, 9), say(first), say(second, 1.3, 1.5))


@pytest.mark.parametrize(
    ("first", "second", "kinds"),
    [
        ("don't", "give me the bowl", []),
        ("I washed", "the bowl", []),
        ("thank you", "give me the bowl", ["COMMIT"]),
        ("how are you", "give me the bowl", ["CLARIFY"]),
        ("give me the", "red cup", ["CLARIFY", "COMMIT"]),
        ("give me the cup next to", "the white bowl", ["CLARIFY", "CLARIFY"]),
        ("give me the cup", "please", ["CLARIFY"]),
    ],
)
def test_a_late_segment_is_read_with_the_one_before(first, second, kinds):
    assert [kind for kind, _ in two_segments(first, second).outcomes] == kinds


def test_a_negation_holds_however_many_segments_follow():
    texts = ["don't", "give me the bowl", "please", "thank you"]
    assert (
        Run(*scenes(0, 12), *(say(text, 1.8 * at, 1.5) for at, text in enumerate(texts))).outcomes
        == []
    )


@pytest.mark.parametrize(
    "second", ["no wait I mean the bowl", "sorry, the blue cup", "in five minutes", "not yet"]
)
def test_a_late_segment_that_changes_the_commit_stops_the_robot(second):
    run = two_segments("give me the red cup", second)
    assert run.outcomes == [("COMMIT", "red_cup"), ("STOP", "")]
    assert run.decisions[1].reason_code == "retracted"


@pytest.mark.parametrize(
    "second", ["thank you", "thanks a lot", "for my coffee", "not the blue one"]
)
def test_one_that_changes_nothing_does_not(second):
    run = Run(*scenes(0, 3.5), *stare(RED_CUP, 0, 1), say("give me that cup"))
    with pytest.raises(BadInput, match=r"request\.wait"):
        run.add(say(second, 1.3, 1.5), 3.8)
    assert run.outcomes == [("COMMIT", "red_cup")]


@pytest.mark.parametrize(
    ("text", "start", "person", "after"),
    [
        ("No, not that one!", 3.5, "ann", ["STOP"]),
        ("no, the blue one", 3.5, "ann", ["STOP"]),
        ("cancel", 5.5, "ann", ["STOP"]),
        ("don't", 3.5, "ann", ["STOP"]),
        ("wait", 3.5, "ann", ["STOP"]),
        ("hang on a second, robot", 3.5, "ann", ["STOP"]),
        ("not the red one, the blue one", 3.5, "ann", ["STOP"]),
        ("no, give me the bowl", 3.5, "ann", ["STOP", "COMMIT"]),
        ({"now": 0.1, "no": 0.9}, 3.5, "ann", ["STOP"]),
        ({"no": 0.1, "now": 0.9}, 3.5, "ann", []),
        ("no", 7, "ann", []),
        ("no", 3.5, "bob", []),
        ("no hurry", 3.5, "ann", []),
        ("give me the cup, not the red one", 3.5, "ann", ["COMMIT"]),
    ],
)
def test_a_prompt_objection_stops_the_robot(text, start, person, after):
    run = Run(*scenes(0, 12), say("the red cup", person="ann"), say(text, start, person=person))
    assert [kind for kind, _ in run.outcomes] == ["COMMIT", *after]


@pytest.mark.parametrize("seed", range(150))
def test_no_request_ends_twice_and_no_question_is_left_open(seed):
    random, events, time = Random(seed), scenes(0, 15)[::5], 0.0
    texts = ["give me the cup", "the red one", "the bowl", "yes", "no", "don't", "that one", "stop"]
    for _ in range(5):
        time += random.choice([0.5, 4]) * random.random()
        events.append(
            say(random.choice(texts), time, 2 * random.random(), random.choice(["", "", "a", "b"]))
        )
        whose = {"source": random.choice(["gaze", "pointing"]), "person": random.choice(["", "a"])}
        events += stare(random.choice(TABLE), time, time + 1, 4, **whose)
    run = Run()
    for event in sorted(events, key=lambda each: each.time + getattr(each, "duration", -1) + 1):
        with suppress(BadInput):
            run.play(event)
    run.wait(60)
    ends = Counter(each.request_id for each in run.decisions if each.kind.name != "CLARIFY")
    assert all(ends[each.request_id] == 1 for each in run.decisions)
