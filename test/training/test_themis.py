import numpy as np
import pytest
from helpers import fusion
from numpy.testing import assert_allclose

from fusion_nodes import BadInput
from fusion_nodes.identity.embeddings import read_embeddings
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.judges import ThemisJudge
from fusion_nodes.identity.settings import ThemisTraining, build_identity_settings
from fusion_nodes.learn.identity.trials import IdentityTrials
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.sim.people import PAPER_SIZES, embedding_arrays

torch = pytest.importorskip("torch", reason="torch is absent; use ./run test")

from fusion_nodes.training.themis import ThemisTrainer  # noqa: E402


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("themis")
    taught = embedding_arrays(1000, 6, 0)
    taught["iris"][::7] = np.nan
    np.savez(folder / "taught.npz", **taught)
    np.savez(folder / "unseen.npz", **embedding_arrays(150, 8, 1))
    trainer = ThemisTrainer(read_embeddings(folder / "taught.npz"), ThemisTraining(epochs=15))
    (folder / "themis.onnx").write_bytes(trainer.fit())
    return folder, trainer


def test_it_has_the_papers_size_and_every_parameter_learns(trained):
    trainer = trained[1]
    trainer.network.zero_grad()
    sum(trainer.loss(torch.arange(50)) for _ in range(10)).backward()
    assert sum(each.numel() for each in trainer.network.parameters()) == 47_749
    assert all(
        each.grad.isfinite().all() and each.grad.any() for each in trainer.network.parameters()
    )


def test_the_export_matches_torch_and_masks_what_is_missing(trained):
    folder, trainer = trained
    trust = torch.tensor([[1.0, 0.5, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0]])
    inputs = torch.randn(3, 384) / 10, torch.randn(3, 4), trust, torch.rand(3, 48)
    found = ThemisJudge(folder / "themis.onnx").step(*(each.numpy() for each in inputs))
    for own, expected in zip(found, trainer.network(*inputs), strict=True):
        assert_allclose(own, expected.detach(), atol=1e-5)
    assert not found[2][1, 1:3].any() and np.array_equal(found[1][2], inputs[3][2])


def test_it_halves_the_errors_on_unseen_people_and_names_the_fake(trained, capsys):
    folder, _ = trained
    status, output, _ = fusion(
        capsys,
        "identity",
        "eval",
        folder / "themis.onnx",
        folder / "unseen.npz",
        "--report",
        folder / "r.html",
    )
    rates = {
        line[:22].strip(): float(line[22:].split("%")[0]) for line in output.splitlines()[1:11]
    }
    single = min(rate for name, rate in rates.items() if name.split()[0] in PAPER_SIZES)
    refused, named = (
        float(word[:-1]) for word in output.splitlines()[-1].split() if word.endswith("%")
    )
    assert (
        status == 0
        and single > 4
        and rates["Themis"] < single / 2
        and refused >= 95
        and named >= 92
    )
    assert "simulated" in output and "<svg" in (folder / "r.html").read_text()
    assert (
        "trained on this"
        in fusion(capsys, "identity", "eval", folder / "themis.onnx", folder / "taught.npz")[2]
    )


def test_a_thousand_repeats_add_nothing_and_real_inputs_are_refused(trained):
    folder, _ = trained
    unseen, judge = read_embeddings(folder / "unseen.npz"), ThemisJudge(folder / "themis.onnx")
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
