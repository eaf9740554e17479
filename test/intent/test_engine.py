"""Time: alignment, requests, people and publishing."""

from random import Random

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    RED_CUP,
    TABLE,
    Run,
    arm,
    ask,
    look,
    outcome,
    point,
    say,
    scene,
    scenes,
    stare,
)
from numpy.testing import assert_allclose

from fusion_nodes import BadInput
from fusion_nodes.events import SceneObject, Speech


def test_late_speech_meets_the_gaze_of_its_own_time():
    run = Run(
        *scenes(0, 9), *stare(RED_CUP, 0, 2), *stare(BLUE_CUP, 2, 9), say("give me that cup", 1)
    )
    assert run.outcomes == [("COMMIT", "red_cup")]
    assert run.decisions[0].time == pytest.approx(4.0)
    assert run.decided.request_id == run.decisions[0].request_id == 1


@pytest.mark.parametrize("seed", range(5))
def test_arrival_order_changes_nothing(seed):
    events = [
        *scenes(0, 1.5),
        *stare(RED_CUP, 0, 0.6, person="ann"),
        *stare(BOWL, 0.6, 1.5),
        point(RED_CUP, 0.7),
        point(BOWL, 0.7),
        say("give me", 0.1, 0.4),
        say("that one", 0.8, 0.4, person="ann"),
    ]
    settings = {"rule": "quantum", "gaze__theta": 0.3, "speech__theta": 0.2}
    run = Run(**settings)
    for event in Random(seed).sample(events, len(events)):
        run.add(event, 1.5)
    run.wait(4)
    assert len(run.decisions) == 1
    assert_allclose(run.decided.probabilities, ask(*events[15:], **settings)[0].probabilities)


def test_a_ray_meets_the_scene_of_its_own_time_and_the_decision_has_the_newest_pose():
    swapped = [
        RED_CUP._replace(position=BLUE_CUP.position),
        BLUE_CUP._replace(position=RED_CUP.position),
    ]
    run = Run(
        *scenes(0, 0.75),
        *scenes(0.8, 4, swapped),
        *stare(RED_CUP, 0, 0.6),
        say("that cup"),
        until=4,
    )
    assert run.outcomes == [("COMMIT", "red_cup")]
    assert run.decisions[0].position == BLUE_CUP.position


def test_a_target_that_has_gone_is_rejected():
    run = Run(*scenes(0, 1.5), *scenes(1.5, 4, [RED_CUP]), say("give me the bowl"), until=4)
    assert run.decisions[0].reason_code == "gone"


def test_one_missed_detection_hides_neither_a_rival_nor_the_target():
    flicker = [scene(n / 10, [RED_CUP] if n in (0, 10, 30) else TABLE) for n in range(31)]
    assert Run(*flicker, say("give me the cup"), until=3.05).outcomes == [("CLARIFY", "")]
    assert Run(*flicker, say("give me the bowl", duration=1.01), until=3.05).outcomes == [
        ("COMMIT", "bowl")
    ]


def test_one_frame_renames_nothing():
    def flickering(thing, label, others=()):
        odd = thing._replace(labels={label: 0.45})
        return [scene(n / 10, [odd if n == 10 else thing, *others]) for n in range(40)]

    run = Run(
        *flickering(RED_CUP, "vase", [BLUE_CUP]), say("give me the cup on my left"), look((0, 0, 3))
    )
    assert run.outcomes == [("COMMIT", "red_cup")]
    assert Run(*flickering(BOWL, "person"), say("give me the bowl")).outcomes == [
        ("COMMIT", "bowl")
    ]
    assert Run(*flickering(BOWL, "cup"), say("give me the cup")).outcomes == [("CLARIFY", "")]


def test_a_thing_that_took_over_the_targets_id_is_not_committed():
    knife = BOWL._replace(labels={"knife": 0.9, "white": 0.9})
    run = Run(*scenes(0, 0.85, [BOWL]), *scenes(0.9, 4, [knife]), say("give me the bowl"))
    assert [each.reason_code for each in run.decisions] == ["gone"]


def test_a_ray_on_furniture_is_not_a_ray_on_its_neighbour():
    chair = SceneObject("chair", {"chair": 0.9}, (-0.9, 0.55, 0.2))  # 11 degrees from the bowl
    table = SceneObject("table", {"dining table": 0.9}, (0.6, 0.15, 0.75))
    hand = SceneObject("hand", {"hand": 0.9}, (1.1, 0.07, 1.0))

    def pointing(at, *others):
        return outcome(ask(say("give me that"), point(at), objects=[BOWL, *others])[1])

    assert pointing(chair) == ("COMMIT", "bowl") != pointing(chair, chair)
    assert (
        pointing(BOWL, chair)
        == pointing(table, table)
        == pointing(hand, hand)
        == ("COMMIT", "bowl")
    )


def test_an_arm_at_rest_is_no_cue_but_shows_that_someone_is_there():
    run = Run(*scenes(0, 5), *arm(0, 5, BLUE_CUP, (1.5, 2.5)), say("give me that one", 1, 1.2))
    assert run.outcomes == [("COMMIT", "blue_cup")]
    resting = stare((1.6, 0, 0), 0, 5, source="pointing", person="bob")
    run = Run(*scenes(0, 5), *resting, *stare(BOWL, 0, 5, person="ann"), say("give me that one", 1))
    assert run.outcomes == [("CLARIFY", "")]


def test_pointing_straight_down_at_a_thing_is_no_rest():
    above = (0.8, 0.4, 1.4)
    assert outcome(ask(say("that one"), point(BLUE_CUP, origin=above))[1]) == ("COMMIT", "blue_cup")


def test_an_old_ray_does_not_say_where_the_speaker_stands():
    opposite = look(BOWL, 0, origin=(-0.4, 0, 1.2))
    run = Run(
        *scenes(0, 25), opposite, say("give me the cup on my left", 20), viewpoint="1.6 0 1.2"
    )
    assert run.outcomes == [("COMMIT", "red_cup")]


def test_stale_cues_and_scenes_drop_out():
    run = Run(*scenes(0, 7), look(BOWL, 0), say("give me that one", 3), until=7)
    assert run.outcomes == [("CLARIFY", "")] and [cue.source for cue in run.decided.cues] == [
        "speech"
    ]
    run = Run(scene(0), say("give me that", 6), until=10)
    assert run.decisions[0].reason_code == "no_objects" and run.posteriors[-1].ids == []


def test_close_segments_are_one_request():
    assert Run(*scenes(0, 6), say("give me the", 0), say("red cup", 1.2, 0.6)).outcomes == [
        ("COMMIT", "red_cup")
    ]
    assert Run(*scenes(0, 6), say("don't", 0), say("bring the bowl", 1.2, 0.6)).outcomes == []
    run = Run(*scenes(0, 6), say("give me the bowl", 0), say("give me the red cup", 1.7, 0.2))
    assert run.outcomes == [("COMMIT", "bowl"), ("COMMIT", "red_cup")]
    assert [each.request_id for each in run.decisions] == [1, 2]


def test_a_delayed_request_is_never_decided_after_a_newer_one():
    run = Run(*scenes(0, 7), say("give me the red cup", 5))
    run.add(say("give me the bowl", 1), 7.5)
    assert run.play(until=10).outcomes == [("COMMIT", "bowl"), ("COMMIT", "red_cup")]


def test_a_request_that_is_taken_back_lapses():
    assert Run(*scenes(0, 6), say("give me the bowl"), say("never mind", 1.2, 0.5)).outcomes == [
        ("LAPSED", "")
    ]


def test_a_ray_that_comes_after_the_decision_is_refused():
    run = Run(*scenes(0, 3.5), say("give me the bowl"))
    with pytest.raises(BadInput, match=r"request\.wait"):
        run.add(look(RED_CUP, 0.5), 3.5)
    assert run.play(until=9).outcomes == [("COMMIT", "bowl")]


@pytest.mark.parametrize("again", [2.0, 3.5])
def test_a_repeated_message_is_one_request(again):
    run = Run(*scenes(0, 2.1), say("give me the bowl"))
    run.add(say("give me the bowl"), again)
    assert [each.transcript for each in run.wait(9).decisions] == ["give me the bowl"]


def test_a_trigger_is_a_request():
    run = Run(*scenes(0, 1), *stare(BOWL, 0, 1))
    assert run.engine.trigger(1.0) == 1
    assert run.play(until=5).outcomes == [("COMMIT", "bowl")]


def test_looking_and_pointing_never_commit_unless_dwell_is_on():
    events = [*scenes(0, 9), *stare(BOWL, 0, 4), *stare(BLUE_CUP, 4, 4.5), *stare(RED_CUP, 4.5, 9)]
    assert Run(*events, *stare(BOWL, 0, 4, source="pointing")).outcomes == []
    run = Run(*events, commit__dwell=1.5)
    assert run.outcomes == [("COMMIT", "bowl"), ("COMMIT", "red_cup")]
    assert run.decisions[0].time >= 1.5


def test_stop_never_waits_and_nothing_from_before_it_commits():
    run = Run(
        *scenes(0, 2.2),
        say("give me the bowl", person="ann"),
        say("give me the red cup", person="bob"),
    )
    run.add(say("stop", 2.0, 0.2, person="bob"), 2.3)
    assert run.outcomes == [("STOP", ""), ("LAPSED", "")]
    run.add(say("give me the blue cup", 1.0, person="cat"), 2.4)
    assert [each.reason_code for each in run.wait(20).decisions] == ["stop", "stopped", "stopped"]


def test_stop_passes_whatever_its_stamp_or_scores():
    run = Run()
    run.add(Speech("speech", 5000.0, ["stop"], [250.0]), 1.0)
    assert run.outcomes == [("STOP", "")]


def test_people_never_mix():
    both = [
        *scenes(0, 5),
        *stare(RED_CUP, 0, 5, person="ann"),
        *stare(BLUE_CUP, 0, 5, person="bob"),
    ]
    run = Run(*both, say("that cup", 1, person="ann"), say("that cup", 1, person="bob"))
    assert [(each.person, each.target) for each in run.decisions] == [
        ("ann", "red_cup"),
        ("bob", "blue_cup"),
    ]
    assert {(each.person, each.best) for each in run.posteriors[-2:]} == {
        ("ann", "red_cup"),
        ("bob", "blue_cup"),
    }
    anonymous = Run(*both, say("give me that cup", 1)).decisions[0]
    assert (anonymous.person, anonymous.kind.name) == ("", "CLARIFY")


def test_an_unattributed_cue_joins_the_only_person():
    decision = Run(
        *scenes(0, 5), *stare(RED_CUP, 0, 5, person="ann"), say("that cup", 1)
    ).decisions[0]
    assert (decision.person, decision.target) == ("ann", "red_cup")


def test_posteriors_keep_to_the_rate_and_the_heartbeat():
    assert len(Run(until=5.5).posteriors) == 6
    assert len(Run(*stare(BOWL, 0, 2, 500), posterior__rate=10).posteriors) == pytest.approx(
        20, abs=1
    )


def test_a_backward_jump_resets_but_a_late_message_does_not():
    run = Run(*scenes(0, 2.1), say("give me the bowl"))
    run.add(look(BOWL, -5.0), 2.1)
    assert run.decisions == []
    results = run.engine.advance(0.0) + run.engine.advance(0.0)
    assert (results[0].kind.name, results[0].reason_code, results[1].ids) == ("LAPSED", "reset", [])


def test_a_request_is_not_acted_on_long_after():
    run = Run(scene(0), say("give me the bowl"), objects__max_age=100)
    assert run.engine.advance(60.0)[0].reason_code == "overdue"


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (look(BOWL, 20, frame="camera"), "frame is 'camera', not 'map'"),
        (scene(20, frame="camera"), "frame is 'camera', not 'map'"),
        (look(BOWL, 60), "future.*gaze.offset"),
        (say("give me the bowl", 1), "past.*speech.stamp"),
        (say("give me the bowl", 19, score=250), "'log'"),
        (look(BOWL, 20, source="head"), "sources"),
    ],
)
def test_unusable_events_are_refused_with_the_fix(event, words):
    run = Run(scene(20, frame="map"))
    with pytest.raises(BadInput, match=words):
        run.add(event, 20)
