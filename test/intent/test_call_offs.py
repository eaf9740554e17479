"""Which wordings call a task off or correct it, and which do not."""

import pytest
from helpers import (
    committed,
    exchange,
    say,
)

from fusion_nodes.events import Speech


@pytest.mark.parametrize("pause", [", ", ". ", " "])
@pytest.mark.parametrize("objection", ["cancel that", "hang on", "no wait", "that's the wrong one"])
@pytest.mark.parametrize(
    "reason",
    ["it's too hot", "I have got one already", "my wife has come home", "it belongs to my sister"],
)
def test_an_objection_counts_when_its_reason_follows(objection, pause, reason):
    (run := committed()).offer(say(objection + pause + reason, 5, 1.5), 6.6)
    assert run.wait(12).deeds[1] == "STOP" and not run.standing


@pytest.mark.parametrize(
    "text",
    [
        "There's a kid behind you, wait.",
        "hold on tom is in the way",
        "Oh, for God's sake, no, wait, the baby is right there",
        "Tom is using it, cancel that, I'll sort it out later",
        "wrong one, it's next to the bowl",
        "forget I said anything",
        "you cant take the knife",
    ],
)
def test_an_objection_counts_wherever_it_stands_among_other_words(text):
    (run := committed()).offer(say(text, 5, 1.5), 6.6)
    assert run.wait(12).deeds == ["bring knife", "STOP"]


@pytest.mark.parametrize(
    "text",
    [
        "hold up",
        "time out",
        "Hold your horses.",
        "give it a rest",
        "take it away",
        "let it be",
        "Too close, too close!",
        "You're going to crash into Grandma!",
        "Did I say knife? I meant spoon.",
    ],
)
def test_idioms_and_warnings_call_a_task_off(text):
    (run := committed()).offer(say(text, 5, 1.5), 6.6)
    assert run.wait(12).deeds[1] == "STOP" and not run.standing


@pytest.mark.parametrize(
    "text", ["Give me the knife. Never mind, it's dirty.", "get the knife hang on kids are coming"]
)
def test_a_request_that_is_taken_back_with_a_reason_asks_for_nothing(text):
    assert exchange(say(text)).decisions == []


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("John, pass the knife", "I'm fine, thanks"),
        ("bring the knife at noon", "it's okay thanks"),
        ("give me the cup", "oh it doesn't matter anymore"),
    ],
)
def test_a_polite_refusal_is_no_yes(asked, answer):
    assert exchange(say(asked), say(answer, 5)).deeds == ["CLARIFY", "REJECT"]


@pytest.mark.parametrize(
    "text",
    [
        "no problem, take your time",
        "don't spill the water",
        "not bad",
        "not bad, it's quick",
    ],
)
def test_talk_that_only_begins_like_an_objection_stops_nothing(text):
    (run := committed()).offer(say(text, 5, 1.5), 6.6)
    assert run.wait(12).deeds == ["bring knife"]


@pytest.mark.parametrize("text", ["Wait, the knife!", "no, the knife", "no, bring it"])
def test_words_that_object_never_commit_the_same_deed_again(text):
    (run := committed()).offer(say(text, 5, 1.5), 6.6)
    assert run.wait(12).deeds == ["bring knife", "STOP", "CLARIFY"]


@pytest.mark.parametrize("text", ["no, to the bowl", "change that to the bowl"])
def test_a_correction_that_may_swap_the_thing_does_not_carry_the_old_one(text):
    (run := committed()).offer(say(text, 5, 1.5), 6.6)
    assert run.wait(12).deeds[1] == "STOP"
    assert not any("knife" in each for each in run.standing)


@pytest.mark.parametrize("text", ["give me the bowl, not that", "bring the bowl rather than that"])
def test_a_thing_that_is_asked_for_in_place_of_that_stops_the_task(text):
    run = committed().play(say(text, 5, 1.5), until=12)
    assert run.deeds[1] == "STOP" and "bring knife" not in run.standing


def test_an_unsure_correction_offers_the_new_thing():
    heard = Speech("speech", 5.0, ["no, the bowl", "no, wait"], [0.55, 0.45], 1.0)
    run = committed().play(heard, until=10)
    assert run.deeds[1:] == ["STOP", "CLARIFY"] and "bowl" in run.decisions[-1].reason
