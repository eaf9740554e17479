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
from fusion_nodes.intent.authority import Claim
from fusion_nodes.learn.verification import calibrate, cllr, equal_error_rate, true_accepts_at
from fusion_nodes.settings.identity import build_identity_settings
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


def test_a_misspelt_list_of_who_may_command_is_fatal():
    with pytest.raises(BadInput, match=r"authorise\.people"):
        settings_with(authorize__people=["ann"])


def test_spaces_in_a_name_do_not_decide_whether_a_pair_is_genuine(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("probe,reference,face\nAnn Lee,Ann\u00a0Lee,0.9\nAnn Lee,Bo,0.1\n", "utf-8")
    assert read_pairs(path).genuine.tolist() == [True, False]
