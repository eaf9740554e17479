import numpy as np
import pytest
from helpers import fusion, fusion_json, real_data
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from fusion_nodes import povm_fusion
from fusion_nodes.arrays import normalise
from fusion_nodes.rules.povm import state

PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])


def directions(random, *shape):
    vectors = random.normal(size=(*shape, 3))
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("seed", range(5))
def test_it_inverts_the_papers_operators(seed):
    random = np.random.default_rng(seed)
    observables, ket, eta = (
        directions(random, 3),
        normalise(random.random(2)) ** 0.5 * [1, np.exp(2j)],
        0.3,
    )
    projectors = (np.eye(2) + np.tensordot(observables, PAULI, 1)) / 2
    positive = (ket.conj() @ (eta / 2 * np.eye(2) + (1 - eta) * projectors) @ ket).real
    fused = povm_fusion(np.stack([positive, 1 - positive], axis=1), observables[None])
    assert_allclose(fused, np.abs(ket) ** 2)


@pytest.mark.parametrize("sources", [2, 3, 5])
def test_the_state_is_the_best_in_the_ball(sources):
    random = np.random.default_rng(sources)
    observables, positive = directions(random, sources), random.random((20, sources))
    for found, each in zip(state(positive, observables), positive, strict=True):

        def error(r, each=each):
            return ((observables @ r - 2 * each + 1) ** 2).sum()

        best = minimize(
            error, np.zeros(3), constraints={"type": "ineq", "fun": lambda r: 1 - r @ r}
        )
        assert found @ found < 1 + 1e-6 and error(found) <= best.fun + 1e-5


def test_edge_cases():
    observables = directions(np.random.default_rng(0), 3, 2)
    assert_allclose(povm_fusion(np.full((2, 2), 0.5), observables), [0.5, 0.5])
    assert_allclose(povm_fusion(np.array([[0.2, 0.3, 0.5]]), observables[:, :1]), [0.2, 0.3, 0.5])
    assert povm_fusion(
        np.array([[0.2, 0.3, 0.5], [0.1, 0.8, 0.1]]), observables
    ).sum() == pytest.approx(1)


def test_real_sentiment_and_a_missing_source(capsys, tmp_path):
    folder, output = real_data("mosi"), tmp_path / "povm.yaml"
    assert fusion(capsys, "fit", folder / "train.csv", "-o", output, "--rule", "povm")[0] == 0
    assert (
        float(fusion(capsys, "resolve", folder / "test.csv", "--params", output)[2].split()[1])
        >= 0.765
    )
    (tmp_path / "one.csv").write_text(
        "language.positive,language.negative,visual.positive,visual.negative\n0.8,0.2,,\n"
    )
    assert fusion_json(capsys, "resolve", tmp_path / "one.csv", "--params", output)[0]["posterior"][
        "positive"
    ] == pytest.approx(0.8)
