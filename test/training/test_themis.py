import re

import numpy as np
import pytest
from helpers import fusion

from fusion_nodes import BadInput
from fusion_nodes.identity.embeddings import read_embeddings
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.findings import finding_of
from fusion_nodes.identity.judges import Sample
from fusion_nodes.identity.settings import build_identity_settings
from fusion_nodes.identity.themis import read_themis
from fusion_nodes.learn.identity.themis import fit_themis
from fusion_nodes.learn.identity.trials import IdentityTrials
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.sim.people import embedding_arrays

pytest.importorskip("torch", reason="torch is absent; use ./run test")

from fusion_nodes.training.themis_network import ThemisNetwork


def train(folder, spread):
    taught = embedding_arrays(1000, 6, 0, spread)
    taught["iris"][::7] = np.nan
    np.savez(folder / "taught.npz", **taught)
    np.savez(folder / "unseen.npz", **embedding_arrays(300, 8, 1, spread))
    people = read_embeddings(folder / "taught.npz")
    network = ThemisNetwork(fit_themis(people, 0, lambda _: None))
    (folder / "themis.onnx").write_bytes(network.onnx(people))
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("themis"), 0.6)


def evaluate(capsys, folder, *options):
    """Each method's equal error rate, and the shares authorised, refused and named."""
    files = folder / "themis.onnx", folder / "unseen.npz"
    *rows, genuine, fakes = fusion(capsys, "identity", "eval", *files, *options)[1].splitlines()
    cells = (re.split(r"  +|%", row) for row in rows[1:])
    shares = map(float, re.findall(r"([\d.]+)%", genuine + fakes))
    return {name: float(rate) for name, rate, *_ in cells}, *shares


def test_it_is_no_worse_than_score_fusion_admits_the_genuine_and_names_a_fake(trained, capsys):
    rates, authorised, refused, named = evaluate(capsys, trained, "--report", trained / "r.html")
    assert rates["Themis"] <= rates["calibrated score fusion"] < rates["face cosine"] / 2
    assert authorised >= 95 and refused >= 95 and named >= 92
    assert "<svg" in (page := (trained / "r.html").read_text()) and "simulated" in page
    errors = fusion(capsys, "identity", "eval", trained / "themis.onnx", trained / "taught.npz")[2]
    assert "trained on this" in errors


def test_it_halves_the_errors_of_score_fusion_where_quality_varies(tmp_path, capsys):
    rates = evaluate(capsys, train(tmp_path, 1.5))[0]
    assert rates["Themis"] < rates["calibrated score fusion"] / 2


def test_training_says_when_score_fusion_is_better(tmp_path, capsys):
    """Noise that is the same in every direction and every sample leaves nothing to learn."""
    random, verdicts = np.random.default_rng(0), set()
    for seed in range(4):
        face = random.normal(size=(24, 32)).repeat(4, axis=0) + random.normal(0, 1.5, (96, 32))
        np.savez(tmp_path / "few.npz", person=np.arange(24).repeat(4), face=face)
        files = tmp_path / "few.npz", "-o", tmp_path / f"{seed}.onnx"
        output = fusion(capsys, "identity", "train", *files)[1]
        ours, theirs = map(float, re.findall(r"([\d.]+)%", output))
        assert ours == theirs or ("worse choice" in output) == (ours > theirs)
        verdicts.add("worse choice" in output)
    assert True in verdicts


def test_the_report_adds_up_and_a_weak_agreeing_modality_does_no_harm(trained):
    unseen, judge = read_embeddings(trained / "unseen.npz"), read_themis(trained / "themis.onnx")
    gallery = IdentityTrials(unseen).gallery
    face, voice = (Sample(unseen.values[name][0]) for name in ("face", "voice"))
    alone, both = (
        finding_of(judge.judge(gallery, samples)[0], 0.5)
        for samples in ({"face": face}, {"face": face, "voice": voice._replace(trust=0.1)})
    )
    assert both.confidence >= alone.confidence and both.ids[0] == "0"
    assert sum(both.weights.values()) == pytest.approx(1) and both.weights["voice"] < 0.3


def test_no_claim_of_quality_makes_a_stranger_match(trained):
    unseen, judge = read_embeddings(trained / "unseen.npz"), read_themis(trained / "themis.onnx")
    gallery = IdentityTrials(unseen).gallery
    for claim in (-1e30, -3, 0, 3, 1e30):
        samples = {name: Sample(rows[-1], claim) for name, rows in unseen.values.items()}
        assert judge.judge(gallery, samples)[0].llrs[0] < 0


def test_a_thousand_repeats_add_nothing_and_real_inputs_are_refused(trained):
    folder = trained
    unseen, judge = read_embeddings(folder / "unseen.npz"), read_themis(folder / "themis.onnx")
    engine = IdentityEngine(
        build_identity_settings(Parameters({})), judge, IdentityTrials(unseen).gallery
    )
    weak, seen = unseen.values["face"][4] + 1.5 * unseen.values["face"][900], []
    for tick in range(1000):
        engine.add_embedding("face", "p", weak, "simulated face", 1.0, tick / 5, tick / 5)
        seen.append(engine.advance(tick / 5)[0].finding.confidence)
    assert max(seen) < 0.9 and seen[-1] == pytest.approx(seen[20], abs=0.02)
    with pytest.raises(BadInput, match="simulated face"):
        engine.add_embedding("face", "p", weak, "arcface", 0.0, 200, 200)
