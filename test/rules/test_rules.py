import numpy as np
import pytest
from numpy.testing import assert_allclose

from fusion_nodes import (
    BadInput,
    BayesIntentResolver,
    QuantumIntentResolver,
    bayes_fusion,
    dempster_shafer_fusion,
    quantum_fusion,
)
from fusion_nodes.rules import RULES
from fusion_nodes.rules.common import Cues
from fusion_nodes.rules.dempster_shafer import conflict

A, B = [0.7, 0.2, 0.1], [0.25, 0.6, 0.15]


def cues_of(likelihoods, reliability=0.9, theta=0.4):
    likelihoods = np.array(likelihoods, float)
    *batch, count, size = likelihoods.shape
    full = np.ones((*batch, count))
    return Cues(likelihoods, full * reliability, full * theta, np.ones((*batch, size)) / size)


def random_problem(seed):
    random = np.random.default_rng(seed)
    size, count = random.integers(2, 8), random.integers(1, 7)
    return random, random.dirichlet(np.ones(size), count), random.dirichlet(np.ones(size))


def test_worked_values():
    assert_allclose(bayes_fusion([A, B]), [0.564516, 0.387097, 0.048387], atol=1e-6)
    probabilities, ignorance = dempster_shafer_fusion([A, B], [0.9, 0.6])
    assert_allclose(
        [*probabilities, ignorance], [0.597439, 0.296674, 0.105887, 0.063755], atol=1e-6
    )
    resolver = QuantumIntentResolver("xyz").add_cue("a", A, 0.5).add_cue("b", B, 0.5)
    assert_allclose(resolver.posterior("ab"), [0.481774, 0.497741, 0.020486], atol=1e-6)
    assert_allclose(resolver.posterior("ba"), [0.560984, 0.418635, 0.020381], atol=1e-6)
    assert resolver.order_effect("a", "b") == pytest.approx(0.07921, abs=1e-5)
    assert resolver.resolve("ab") == (
        "y",
        pytest.approx(0.497741, abs=1e-6),
        pytest.approx(1.1235, abs=1e-3),
    )


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_quantum_mind(seed):
    peer = pytest.importorskip("quantum_mind.applications.fusion")
    peer_intent = pytest.importorskip("quantum_mind.applications.intent")
    random, likelihoods, prior = random_problem(seed)
    trust, names = random.random(len(likelihoods)), [str(each) for each in range(len(likelihoods))]
    assert_allclose(bayes_fusion(likelihoods, prior), peer.bayes_fusion(likelihoods, prior))
    assert_allclose(
        np.append(*dempster_shafer_fusion(likelihoods, trust)),
        np.append(*peer.dempster_shafer_fusion(likelihoods, trust)),
    )
    for own in (BayesIntentResolver, QuantumIntentResolver):
        pair = [
            kind(range(len(prior)), prior) for kind in (own, getattr(peer_intent, own.__name__))
        ]
        for resolver in pair:
            for name, likelihood, theta in zip(names, likelihoods, trust * 1.5, strict=True):
                resolver.add_cue(name, likelihood, theta)
        assert_allclose(pair[0].posterior(names), pair[1].posterior(names), atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_py_dempster_shafer(seed):
    pyds = pytest.importorskip("pyds")
    random, likelihoods, prior = random_problem(seed)
    trust, everything = random.random(len(likelihoods)), frozenset(range(len(prior)))
    combined = pyds.MassFunction({everything: 1.0})
    for likelihood, r in zip(likelihoods, trust, strict=True):
        masses = {frozenset([at]): r * value for at, value in enumerate(likelihood)}
        combined = combined.combine_conjunctive(
            pyds.MassFunction({**masses, everything: 1 - r}), normalization=False
        )
    assert conflict(Cues(likelihoods, trust, trust, prior)) == pytest.approx(
        combined[frozenset()], abs=1e-9
    )
    combined = pyds.MassFunction({key: mass for key, mass in combined.items() if key}).normalize()
    probabilities, ignorance = dempster_shafer_fusion(likelihoods, trust)
    assert_allclose(probabilities, [combined.pignistic()[{at}] for at in range(len(prior))])
    assert ignorance == pytest.approx(combined[everything])


@pytest.mark.parametrize("seed", range(10))
def test_quantum_without_angles_is_bayes(seed):
    _, likelihoods, prior = random_problem(seed)
    assert_allclose(quantum_fusion(likelihoods, 0.0, prior), bayes_fusion(likelihoods, prior))


@pytest.mark.parametrize("rule", [rule for name, rule in RULES.items() if name != "povm"])
class TestEveryRule:
    def test_one_hypothesis(self, rule):
        assert_allclose(rule(cues_of([[1.0], [1.0]]))[0], [1.0])

    def test_total_conflict(self, rule):
        assert_allclose(
            rule(cues_of([[1, 0, 0], [0, 1, 0]], 1.0, 0.0))[0], [0.5, 0.5, 0], atol=1e-9
        )

    def test_many_cues_do_not_underflow(self, rule):
        likelihoods = np.full((1000, 100), 0.0099)
        likelihoods[:, 7] = 0.0199
        probabilities = rule(cues_of(likelihoods, theta=0.0))[0]
        assert probabilities[7] > 0.999 and probabilities.sum() == pytest.approx(1)

    @pytest.mark.parametrize("tied", [[0.7, 0.1, 0.1, 0.1], [0.4, 0.4, 0.1, 0.1], [0.25] * 4])
    def test_list_order_never_matters(self, rule, tied):
        likelihoods, order = np.array([tied, [0.1, 0.2, 0.3, 0.4]]), [2, 0, 3, 1]
        assert_allclose(
            rule(cues_of(likelihoods[:, order]))[0], rule(cues_of(likelihoods))[0][order]
        )

    def test_a_batch_equals_its_rows(self, rule):
        batch = np.random.default_rng(0).dirichlet(np.ones(4), (2, 3, 5))
        assert_allclose(rule(cues_of(batch))[0][1, 2], rule(cues_of(batch[1, 2]))[0])


@pytest.mark.parametrize("fuse", [bayes_fusion, dempster_shafer_fusion, quantum_fusion])
@pytest.mark.parametrize("bad", [[np.nan, 1, 1], [-1, 1, 1], [0, 0, 0], [np.inf, 1, 1]])
def test_a_bad_cue_is_named(fuse, bad):
    with pytest.raises(BadInput, match="cue 1"):
        fuse([A, bad])
    with pytest.raises(BadInput, match="cue 'gaze'"):
        QuantumIntentResolver("xyz").add_cue("gaze", bad)
