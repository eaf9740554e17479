"""Words that were hard to hear, or heard in several ways."""

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    RED_CUP,
    TABLE,
    ask,
    outcome,
    point,
    say,
    thing,
)

from fusion_nodes.events import Speech


def test_a_ray_picks_between_alternatives_of_the_nbest_list():
    heard = say({"give me the bowl": 0.55, "give me the blue cup": 0.4})
    assert outcome(ask(heard)[1]) == ("CLARIFY", "")
    assert outcome(ask(heard, point(BLUE_CUP))[1]) == ("COMMIT", "blue_cup")


def test_faint_words_are_confirmed():
    assert outcome(ask(say("pass the cup", score=0.3), objects=[RED_CUP])[1]) == ("CLARIFY", "")
    assert ask(say("pass the bowl", score=0.3))[1].kind.name == "CLARIFY"
    assert ask(say("that one", score=0.1), point(BOWL))[1].reason_code == "unheard"


def test_a_request_that_is_second_in_the_list_gets_a_question():
    words = say({"can you grab the battle": 0.51, "can you grab the bowl": 0.27})
    assert outcome(ask(words)[1]) == ("CLARIFY", "")


@pytest.mark.parametrize(
    ("heard", "scores"),
    [
        (["Pick up the ben honor.", "Pick up the banana."], [0.78, 0.22]),
        (["Give me the bandana.", "Give me the banana."], [0.8, 0.2]),
        (["Give me the battle.", "Give me the banana."], [0.7, 0.3]),
    ],
)
def test_a_misheard_name_gets_a_question_if_a_plausible_transcript_fits(heard, scores):
    objects = [*TABLE, thing("banana", 0.5, 0.6)]
    decision = ask(Speech("speech", 1, heard, scores, 1.0), objects=objects)[1]
    assert decision.kind.name == "CLARIFY" and list(decision.candidates) == ["banana"]
