import numpy as np
import pytest
from identity.enrolled import ANN, BOB, EVE, Door

from fusion_nodes.identity.gallery import Gallery, Record


def test_each_person_has_a_belief_that_includes_strangers():
    door = Door()
    door.show(0, "p", face=ANN)
    found = door.show(0.2, "q", face=EVE, voice=EVE)
    assert (found["p"].ids[0], found["p"].confidence > 0.99, found["q"].unknown > 0.99) == (
        "ann",
        True,
        True,
    )


def test_a_belief_decays_and_does_not_pass_to_the_next_person():
    door = Door()
    fresh, older = door.show(0, face=0.7)["p"], door.show(4)["p"]
    assert (
        fresh.match_probability == pytest.approx(1 / (1 + np.exp(-4)))
        and older.confidence < fresh.confidence - 0.1
    )
    assert door.show(6) == {"p": None}
    door.show(7, "", voice=ANN)
    assert door.show(8, "next", face=0.5)["next"].confidence < 0.5
    assert door.show(9, "", voice=BOB)["next"].scores.keys() == {"face", "voice"}


def test_repeats_do_not_add_up():
    door = Door()
    first = door.show(0, face=0.55)["p"].confidence
    assert [door.show(n / 5, face=0.55) for n in range(1, 1001)][-1][
        "p"
    ].confidence == pytest.approx(first) and first < 0.6


def test_conflict_lowers_confidence_and_weak_agreement_does_not():
    alone, helped, opposed = (
        Door().show(0, face=0.95, **more)["p"] for more in ({}, {"voice": 0.51}, {"voice": 0.45})
    )
    assert helped.confidence >= alone.confidence > 0.99 and not helped.conflicts
    assert (
        opposed.confidence < 0.3
        and opposed.suspect == "face"
        and opposed.conflicts[0][:2] == ("face", "voice")
    )


def test_feedback_weighs_every_fusion_but_cannot_hide_a_conflict():
    door = Door()
    assert [door.engine.feedback("voice", False) for _ in range(2)] == pytest.approx([0.9, 0.81])
    assert door.show(0, face=0.7, voice=0.7)["p"].weights["voice"] == pytest.approx(0.81 / 1.81)
    for _ in range(100):
        door.engine.feedback("voice", False)
    assert door.show(1, face=0.95, voice=0.1)["p"].conflicts


def test_a_failure_code_is_a_missing_sample():
    assert Door().show(0, face=0.9, voice=-999.0)["p"].scores.keys() == {"face"}


def test_a_voice_that_is_someone_elses_objects_though_the_best_enrolled_no_voice():
    door, gallery = Door(), Gallery()
    for name, samples in (("ann", {"face": ANN}), ("bob", {"face": BOB, "voice": BOB})):
        rows = {modality: each[None] for modality, each in samples.items()}
        gallery.enrol(name, Record("yes", "2027-01-01"), rows, dict.fromkeys(rows, ""))
    door.engine.use(gallery)
    assert door.show(0, face=ANN, voice=BOB)["p"].suspect == "face"
    assert door.show(1, "q", face=ANN, voice=EVE)["q"].confidence > 0.99


def test_a_matcher_that_lists_nobody_objects():
    door = Door()
    door.engine.add_scores("voice", "p", {}, 0, 0)
    assert door.show(0, face=ANN)["p"].conflicts


def test_editing_the_gallery_ends_no_conflict():
    door = Door()
    door.show(0, face=ANN, voice=EVE)
    door.engine.use(Door().engine.gallery)
    assert door.show(0.5, face=ANN)["p"].conflicts


def test_a_voice_from_a_crowd_does_not_join_whoever_stays():
    door = Door()
    door.show(0, "q", face=EVE)
    door.show(3, "p", face=0.5)
    door.show(4, "", voice=ANN)
    door.show(4.5, "p", face=0.5)
    found = door.show(5.5, "p", face=0.5)
    assert found["p"].scores.keys() == {"face"}


def test_a_stream_of_embeddings_is_averaged_and_two_utterances_are_not():
    stream, talk = Door(), Door()
    for at, face in enumerate([ANN, ANN, ANN, EVE]):
        found = stream.show(at * 0.11, face=face)
    talk.show(0, voice=ANN)
    assert found["p"].confidence > 0.99 and talk.show(0.3, voice=EVE)["p"].confidence < 0.01


def test_an_overtaken_sample_gets_a_finding_only_if_it_says_something_new():
    engine = Door().engine
    for time, score in ((0.95, 0.9), (1.0, 0.9), (0.97, 0.1), (0.3, 0.9)):
        engine.add_scores("voice", "p", {"ann": score, "bob": 0.0}, time, 1.0)
    found = engine.advance(1.0)
    assert [each.ages["voice"] for each in found] == pytest.approx([0.03, 0.7, 0])
    assert found[-1].ages["face"] == np.inf and len(engine.advance(2.0)) == 1
