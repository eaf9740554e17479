import pytest
from helpers import BOWL, Run, ask, look, say, scenes

from fusion_nodes.events import Scores

GESTURES = {"sources": ["objects", "speech", "gaze", "gesture"], "gesture__type": "scores"}
WAVE = {"actions": ["bring", "wave"], "action__wave__needs_target": False}


def gesture(time, **scores):
    return Scores(
        "gesture", time, [name.replace("_", " ") for name in scores], list(scores.values())
    )


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("bring the bowl", "bring"),
        ("point at the bowl", "point_at"),
        ("pick the bowl up", "pick_up"),
        ("the bowl please", "bring"),
    ],
)
def test_words_name_the_action(text, action):
    decision = ask(say(text))[1]
    assert (decision.action, decision.target) == (action, "bowl")


def test_a_gesture_names_the_action_and_says_nothing_of_the_target():
    posterior, decision = ask(
        say("the bowl please"), gesture(0.5, point_at=0.95, none=0.05), **GESTURES
    )
    assert (decision.action, decision.target) == ("point_at", "bowl")
    assert posterior.unknown == ask(say("the bowl please"))[0].unknown
    assert (
        dict(zip(posterior.actions, posterior.action_probabilities, strict=True))["point_at"] > 0.85
    )


def test_a_gesture_settles_words_that_were_unclear():
    heard = say({"bring the bowl": 0.5, "point at the bowl": 0.45})
    assert ask(heard)[1].candidates == ["bring", "point_at"]
    assert ask(heard, gesture(0.5, bring=0.1, point_at=0.9), **GESTURES)[1].action == "point_at"


@pytest.mark.parametrize("answer", ["point at it", "point"])
def test_a_question_about_the_action_keeps_the_target(answer):
    run = Run(
        *scenes(0, 9), say({"bring the bowl": 0.5, "point at the bowl": 0.45}), say(answer, 5)
    )
    assert [(each.reason_code, each.action, each.target) for each in run.decisions] == [
        ("ambiguous_action", "", ""),
        ("confident", "point_at", "bowl"),
    ]


def test_an_action_may_need_no_target():
    decision = ask(say("please wave"), look(BOWL), objects=[], **WAVE)[1]
    assert (decision.kind.name, decision.action, decision.target) == ("COMMIT", "wave", "")
    assert ask(say("don't wave"), **WAVE)[1] is None


def test_a_held_stop_gesture_stops_once_even_during_a_question():
    run = Run(
        *scenes(0, 9),
        say("give me the cup"),
        *(gesture(4 + n / 10, stop=0.9) for n in range(20)),
        **GESTURES,
    )
    assert run.outcomes == [("CLARIFY", ""), ("STOP", "")] and run.decisions[1].time == 4
