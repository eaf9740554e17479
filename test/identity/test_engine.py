"""Calibration, the gallery, the engine and authority, with no torch and no ROS."""

import os
import signal
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pytest
from helpers import BOWL, ROOT, Run, fusion, real_data, say, scenes, settings_with, stare

from fusion_nodes import BadInput
from fusion_nodes.files.embeddings import unit
from fusion_nodes.files.pair_table import read_pairs
from fusion_nodes.identity.calibration import Calibration, read_calibration
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.gallery import Gallery, Record, read_gallery
from fusion_nodes.identity.judges import ScoreJudge
from fusion_nodes.identity.settings import build_identity_settings
from fusion_nodes.intent.authority import Claim
from fusion_nodes.learn.identity.verification import (
    calibrate,
    cllr,
    equal_error_rate,
    true_accepts_at,
)
from fusion_nodes.settings.parameters import Parameters

# Each matcher's log-likelihood ratio is 20 (score - 0.5), and they add.
LINES = Calibration(
    {"face": (-0.2, 1.0), "voice": (-0.2, 1.0)}, [[0], [20, -10], [20, -10], [20, 20, -20]]
)
ANN, BOB, EVE = unit(np.random.default_rng(0).normal(size=(3, 256)))


def test_calibration_recovers_known_gaussians_and_discounts_a_copy():
    random, genuine = np.random.default_rng(0), np.arange(40_000) < 10_000
    first, second = random.normal(2.0 * genuine, 1, (2, len(genuine)))
    calibration = calibrate(["a", "b", "copy"], np.c_[first, -second, first], genuine)
    rows = np.array(
        [[2, np.nan, np.nan], [2, -2, np.nan], [2, np.nan, 2], [2, -999, np.nan], [np.nan] * 3]
    )
    assert calibration.llr(rows) == pytest.approx([2, 4, 2, 2, 0], abs=0.12)
    assert equal_error_rate(first, genuine) == pytest.approx(0.1587, abs=0.005)
    assert true_accepts_at(first, genuine, 0.0228) == pytest.approx(0.5, abs=0.02)
    assert cllr(0 * first, genuine) == pytest.approx(1)


def test_real_scores(capsys, tmp_path):
    folder, model = real_data("bssr1"), tmp_path / "model.json"
    assert fusion(capsys, "identity", "calibrate", folder / "train.csv.gz", "-o", model)[0] == 0
    test, lines = (
        read_pairs(folder / "test.csv.gz"),
        fusion(capsys, "identity", "score", model, folder / "test.csv.gz")[1].splitlines(),
    )
    assert lines[0] == "probe,reference,llr"
    assert (
        equal_error_rate(np.array([float(line.split(",")[2]) for line in lines[1:]]), test.genuine)
        <= 0.0041
    )
    two = read_calibration(model).llr(np.where([1, 0, 1, 0], test.scores, np.nan))
    assert equal_error_rate(two, test.genuine) <= 0.012


def enrol(capsys, folder, name, vector, *more):
    np.savez(folder / "one.npz", face=vector, voice=vector, face_extractor="net 1")
    return fusion(
        capsys,
        "identity",
        "enrol",
        folder / "gallery",
        name,
        folder / "one.npz",
        "--consent",
        "form 7",
        *more,
    )


def test_the_gallery_is_private_records_consent_and_really_deletes(capsys, tmp_path):
    path, tomorrow = tmp_path / "gallery", date.today() + timedelta(1)
    assert (
        enrol(capsys, tmp_path, "ann", ANN)[0]
        == enrol(capsys, tmp_path, "bob", BOB, "--expires", tomorrow)[0]
        == 0
    )
    assert (
        "enrolled already" in enrol(capsys, tmp_path, "ann", EVE)[2]
        and "gallery's have 256" in enrol(capsys, tmp_path, "eve", EVE[:9])[2]
    )
    listed = fusion(capsys, "identity", "list", path)[1]
    assert path.stat().st_mode & 0o777 == 0o600 and all(
        str(each) in listed for each in ("form 7", date.today(), tomorrow)
    )
    gallery = read_gallery(path)
    template = gallery.templates["face"][0].tobytes()
    gallery.drop_expired(tomorrow + timedelta(1))
    assert list(gallery.records) == ["ann"] and template in path.read_bytes()
    assert (
        fusion(capsys, "identity", "delete", path, "ann")[0] == 0
        and template[:32] not in path.read_bytes()
    )
    path.chmod(0o644)
    assert "chmod 600" in fusion(capsys, "identity", "list", path)[2]


def test_a_kill_during_a_write_loses_nothing_and_leaves_no_template_for_long(capsys, tmp_path):
    enrol(capsys, tmp_path, "ann", ANN)
    code = (
        "import os, sys; from fusion_nodes.cli.main import main; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); main(sys.argv[1:])"
    )
    arguments = [
        "identity",
        "enrol",
        tmp_path / "gallery",
        "bob",
        tmp_path / "one.npz",
        "--consent",
        "yes",
    ]
    assert (
        subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT).returncode
        == -signal.SIGKILL
    )
    assert (
        list(read_gallery(tmp_path / "gallery").records) == ["ann"]
        and len(os.listdir(tmp_path)) == 3
    )
    fusion(capsys, "identity", "delete", tmp_path / "gallery", "ann")
    assert sorted(os.listdir(tmp_path)) == ["gallery", "one.npz"]


def test_a_pickle_is_never_loaded(capsys, tmp_path):
    np.savez(tmp_path / "bad.npz", face=np.array([{}], object))
    assert (
        "plain arrays"
        in fusion(
            capsys,
            "identity",
            "enrol",
            tmp_path / "g",
            "ann",
            tmp_path / "bad.npz",
            "--consent",
            "yes",
        )[2]
    )


class Door:
    def __init__(self, calibration=LINES):
        gallery = Gallery()
        for name, each in (("ann", ANN), ("bob", BOB)):
            gallery.enrol(
                name,
                Record("yes", "2027-01-01"),
                {"face": each[None], "voice": each[None]},
                {"face": "", "voice": ""},
            )
        self.engine = IdentityEngine(
            build_identity_settings(Parameters({})), ScoreJudge(calibration), gallery
        )

    def show(self, now, person="p", **samples):
        for name, each in samples.items():
            if isinstance(each, float):
                self.engine.add_scores(name, person, {"ann": each}, now, now)
            else:
                self.engine.add_embedding(name, person, each, "", 0.0, now, now)
        return {each.person: each.finding for each in self.engine.advance(now)}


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


@pytest.mark.parametrize(("code", "seen"), [(-1.0, True), (0.0, True), (-1.0, False)])
def test_a_distances_failure_code_is_no_match(code, seen):
    random, genuine = np.random.default_rng(0), np.arange(5000) < 500
    distances = np.abs(random.normal(np.where(genuine, 0.4, 1.2), 0.1))
    distances[(random.random(5000) < 0.02) & seen] = code
    llrs = calibrate(["face"], distances[:, None], genuine).llr(np.array([[code], [0.3], [1.2]]))
    assert llrs[0] == 0 and llrs[1] > 3 > -3 > llrs[2]


def test_a_column_of_labels_is_no_matcher():
    genuine = np.arange(100) < 20
    with pytest.raises(BadInput, match="Remove that column"):
        calibrate(["genuine"], genuine[:, None].astype(float), genuine)


def test_a_calibration_judges_only_what_it_was_made_from(capsys, tmp_path):
    people, model = tmp_path / "people.npz", tmp_path / "model.json"
    fusion(capsys, "identity", "generate", "embeddings", "-o", people, "--people", 30)
    fusion(capsys, "identity", "calibrate", people, "-o", model)
    calibration = read_calibration(model)
    size, extractor = calibration.embeddings["face"]
    calibration.check("face", size, extractor)
    for other in ((size, "another net"), (size + 1, extractor), (None, "")):
        with pytest.raises(BadInput, match="Calibrate on what you publish"):
            calibration.check("face", *other)
    with pytest.raises(BadInput, match="not cosines"):
        Door(Calibration({"face": (0.1, 1.0)}, [[0], [-20, 10]])).show(0, face=EVE)


def test_slips_neither_misname_nor_overwrite_templates(capsys, tmp_path):
    gallery = tmp_path / "gallery.npz"
    np.savez(tmp_path / "bob.npz", face=BOB, person="bob")
    enrolling = ("identity", "enrol", gallery)
    assert (
        "no samples of 'ann'"
        in fusion(capsys, *enrolling, "ann", tmp_path / "bob.npz", "--consent", "yes")[2]
    )
    fusion(capsys, *enrolling, "bob", tmp_path / "bob.npz", "--consent", "yes")
    assert "exists" in fusion(capsys, "identity", "generate", "embeddings", "-o", gallery)[2]
    assert list(read_gallery(gallery).records) == ["bob"]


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


def decided(claims, text="the bowl", person="p", more=(), **settings):
    """`claims(now)` gives the identity posteriors at each moment."""
    run = Run(**({"authorise__people": ["ann"]} | settings))
    events = sorted([*scenes(0, 3.2), *more], key=lambda each: each.time)
    for event in events:
        run.add(event, event.time)
        for claim in claims(event.time):
            run.engine.identify(claim)
        if event.kind == "scene" and event.time == pytest.approx(2):
            run.add(say(text, person=person), event.time)
    (decision,) = run.decisions
    return decision.reason_code, decision.identity


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (lambda now: [Claim("p", now, "ann", 0.99)], ("confident", "ann")),
        (lambda now: [Claim("p", now, "bob", 0.99)], ("not_authorised", "bob")),
        (lambda now: [Claim("p", now, "ann", 0.7)], ("identity_unknown", "")),
        (lambda now: [Claim("p", now, "ann", 0.99, 0.4)], ("identity_conflict", "")),
        (
            lambda now: [Claim("p", now, "ann", 0.99, 0.0, "uncalibrated")],
            ("identity_uncalibrated", ""),
        ),
        (lambda now: [Claim("q", now, "ann", 0.99)], ("identity_stale", "")),
        (lambda now: [Claim("p", now, "ann", 0.99)] * int(now < 1), ("identity_down", "")),
        (lambda now: [Claim("p", now, "ann", 0.99 * (now > 2.5))], ("identity_unknown", "")),
        (lambda now: [Claim("p", now, "ann", 0.99)] * int(now > 1.5), ("identity_unknown", "")),
        (  # a voice sample from the request itself, which took a second to work out
            lambda now: [Claim("p", now, "ann", 0.99, age=now - 1)] * int(now > 2),
            ("confident", "ann"),
        ),
        (lambda now: [], ("identity_down", "")),
    ],
)
def test_only_a_fresh_sure_listed_identity_may_command(claims, expected):
    assert decided(claims) == expected
    assert decided(claims, "stop")[0] == "stop"
    assert decided(claims, authorise__people=[""])[0] == "confident"


def test_an_unattributed_request_authorises_nothing_among_several_people():
    def claims(now):
        return [Claim(person, now, "ann", 0.99) for person in ("", "p")]

    assert decided(claims, person="", more=stare(BOWL, 0, 3, person="p")) == ("confident", "ann")
    assert (
        decided(
            claims, person="", more=stare(BOWL, 0, 3, person="p") + stare(BOWL, 0, 3, person="q")
        )[0]
        == "identity_unknown"
    )


def test_someone_whom_only_the_identity_node_sees_may_be_the_speaker():
    def claims(now):
        return [Claim("p", now, "ann", 0.99), Claim("q", now, "ann", 0.01)]

    gaze = stare(BOWL, 0, 3, person="p")
    assert decided(claims, person="", more=gaze) == ("identity_unknown", "")
    assert decided(claims, person="p", more=gaze) == ("confident", "ann")


def test_a_misspelt_list_of_who_may_command_is_fatal():
    with pytest.raises(BadInput, match=r"authorise\.people"):
        settings_with(authorize__people=["ann"])


def test_spaces_in_a_name_do_not_decide_whether_a_pair_is_genuine(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("probe,reference,face\nAnn Lee,Ann\u00a0Lee,0.9\nAnn Lee,Bo,0.1\n", "utf-8")
    assert read_pairs(path).genuine.tolist() == [True, False]
