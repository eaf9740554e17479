"""How cues become a posterior, and when that is enough to act."""

from math import cos, radians, sin

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    CEILING,
    RED_CUP,
    TABLE,
    ask,
    chance,
    look,
    outcome,
    point,
    say,
    stare,
)
from numpy.testing import assert_allclose

from fusion_nodes.events import Ray, SceneObject, Scores

GESTURE = {
    "sources": ["objects", "speech", "gaze", "pointing", "gesture"],
    "gesture__type": "scores",
}


@pytest.mark.parametrize("rule", ["bayes", "dempster_shafer", "quantum"])
def test_two_cups_need_a_ray(rule):
    assert ask(say("give me the cup"), rule=rule)[1].candidates == ["blue_cup", "red_cup"]
    assert outcome(ask(say("give me the cup"), look(RED_CUP), rule=rule)[1]) == (
        "COMMIT",
        "red_cup",
    )


@pytest.mark.parametrize("objects", [TABLE, [BOWL]])
def test_that_one_needs_a_ray_on_an_object(objects):
    assert outcome(ask(say("give me that one"), look(BOWL), objects=objects)[1]) == (
        "COMMIT",
        "bowl",
    )
    posterior, decision = ask(say("give me that one"), look(CEILING), objects=objects)
    assert posterior.unknown > 0.5 and decision.reason_code == "none_of_these"
    assert ask(say("give me that one"), objects=objects)[1].kind.name == "CLARIFY"
    assert ask(objects=objects, at=0.0)[1].kind.name == "CLARIFY"


def test_a_broad_ray_that_misses_everything_supports_none_of_these():
    things = [SceneObject(str(a), {}, (cos(radians(a)), sin(radians(a)), 0)) for a in (45, 75, 105)]
    posterior, _ = ask(Ray("gaze", 0, (1, 0, 0)), objects=things, at=0, gaze__kappa=8)
    assert posterior.unknown > 0.5 and posterior.probabilities.max() < 0.34


def test_a_ray_on_a_large_object_is_on_target():
    edge = look((0.6, 0.45, 0.8))
    assert ask(edge, objects=[BOWL], at=0.5)[1].kind.name == "REJECT"
    assert ask(edge, objects=[BOWL._replace(size=0.9)], at=0.5)[1].kind.name == "COMMIT"


def test_a_streams_rate_does_not_change_the_confidence():
    slow, fast = (ask(say("that"), *stare(BOWL, 0, 1, rate))[0].confidence for rate in (2, 200))
    assert slow == pytest.approx(fast)


def test_the_floor_does_not_grow_with_the_scene():
    things = [BOWL, *(SceneObject(f"o{n}", {f"label{n}": 0.9}) for n in range(1000))]
    heard = say("give me the bowl", score=1.0)
    assert ask(heard, objects=things, speech__reliability=1)[0].confidence > 0.998


def test_detector_confidence_weighs_but_never_settles():
    cups = [RED_CUP._replace(labels={"cup": 0.95}), BLUE_CUP._replace(labels={"cup": 0.3})]
    posterior, decision = ask(say("give me the cup"), objects=cups)
    assert posterior.confidence > 0.8
    assert (decision.kind.name, decision.candidates) == ("CLARIFY", ["red_cup", "blue_cup"])


def test_a_weak_second_label_is_no_rival():
    things = [RED_CUP, BOWL._replace(labels={"bowl": 0.9, "cup": 0.05})]
    assert ask(say("give me the cup"), objects=things)[1].target == "red_cup"


def test_dempster_shafer_leaves_out_a_cue_that_favours_nothing():
    flat = Scores("gesture", 0.5, [each.id for each in TABLE], [0.3, 0.3, 0.3])
    alone, both = (
        ask(say("give me the bowl"), *more, rule="dempster_shafer", **GESTURE)[0]
        for more in ([], [flat])
    )
    assert_allclose(both.probabilities, alone.probabilities)
    assert 0 < alone.ignorance < 0.1


def test_scores_give_the_worked_values():
    cues = [
        Scores("a", 0, list("xyz"), [0.7, 0.2, 0.1]),
        Scores("b", 0.01, list("xyz"), [0.25, 0.6, 0.15]),
    ]
    settings = {
        "sources": ["objects", "a", "b"],
        "a__type": "scores",
        "b__type": "scores",
        "hypotheses": list("xyz"),
    }
    posterior, _ = ask(*cues, rule="dempster_shafer", b__reliability=0.6, **settings)
    assert_allclose(posterior.probabilities, [0.597439, 0.296674, 0.105887], atol=1e-6)


def test_a_low_score_is_not_certainty_and_a_foreign_id_is_a_miss():
    assert ask(Scores("gesture", 0, ["bowl"], [0.2]), at=0, **GESTURE)[1].kind.name == "CLARIFY"
    assert ask(Scores("gesture", 0, ["spanner"], [1.0]), at=0, **GESTURE)[0].unknown > 0.5


def test_the_quantum_rule_takes_cues_as_they_happened():
    turned = {"rule": "quantum", "gaze__theta": 0.5, "pointing__theta": 0.5, "at": 0.2}
    first, listed_last, last = (
        ask(*cues, **turned)[0].probabilities
        for cues in (
            [look(BOWL, 0.0), point(RED_CUP, 0.1)],
            [point(RED_CUP, 0.1), look(BOWL, 0.0)],
            [point(RED_CUP, 0.0), look(BOWL, 0.1)],
        )
    )
    assert_allclose(first, listed_last)
    assert abs(first - last).max() > 0.05


def test_a_rotation_alone_never_commits():
    posterior, decision = ask(
        look(BOWL), objects=[BOWL, RED_CUP], at=0.5, rule="quantum", gaze__theta=1.3
    )
    assert posterior.best == "red_cup" and posterior.confidence > 0.8
    assert decision.kind.name == "CLARIFY"


def test_an_object_with_no_position_gets_neutral_ray_evidence():
    posterior, _ = ask(look(BOWL), objects=[*TABLE, SceneObject("pen", {"pen": 0.9})])
    assert chance(posterior, "pen") == pytest.approx(0.25)


def test_people_and_furniture_are_ignored():
    things = [
        BOWL,
        SceneObject("a", {"Person": 0.9}),
        SceneObject("b", {"red": 0.9, "dining_table": 0.8}),
    ]
    assert ask(objects=things)[0].ids == ["bowl"]
    assert ask(objects=things, objects__ignore=[""])[0].ids == ["a", "b", "bowl"]


def test_fixed_hypotheses():
    fixed = {
        "hypotheses": ["kitchen", "garden_gate"],
        "positions": ["kitchen: 0 5 1", "garden_gate: 0 -5 1"],
    }
    assert ask(say("point at the garden gate"), **fixed)[1].target == "garden_gate"
    assert ask(say("give me that one"), point((0, 5, 1)), **fixed)[1].position == (0, 5, 1)


def test_an_empty_scene():
    posterior, decision = ask(say("give me that"), look(BOWL), objects=[])
    assert (posterior.unknown, posterior.best, decision.reason_code) == (1.0, "", "no_objects")


def test_the_posterior_explains_itself():
    posterior, _ = ask(say("give me the cup"), look(RED_CUP), point(BLUE_CUP, 0.7))
    assert [cue.source for cue in posterior.cues] == ["speech", "gaze", "pointing"]
    product = (
        posterior.cues[0].likelihood * posterior.cues[1].likelihood * posterior.cues[2].likelihood
    )
    assert_allclose(posterior.probabilities, product / product.sum())
    assert posterior.conflict > 0.8
