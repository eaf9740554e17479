import numpy as np
import pytest

from fusion_nodes import BadInput
from fusion_nodes.bistable import (
    compare_dwell_models,
    fit_exponential,
    fit_zeno,
    sample_zeno,
    zeno_mean_dwell,
)

STEPS = np.repeat([0.03, 0.07, 0.15], 500)


def test_zeno_dwell_is_geometric_with_the_stated_mean():
    dwells = sample_zeno(2.0, 0.07, 50_000)
    assert zeno_mean_dwell(2.0, 0.07) == pytest.approx(3.5949, abs=1e-3)
    assert dwells.mean() == pytest.approx(3.5949, rel=0.02)
    assert fit_zeno(dwells, 0.07).parameters["g"] == pytest.approx(2.0, rel=0.01)


def test_one_interval_cannot_tell_zeno_from_exponential():
    dwells = sample_zeno(2.0, 0.07, 1000)
    assert fit_zeno(dwells, 0.07).log_likelihood == pytest.approx(
        fit_exponential(dwells, 0.07).log_likelihood, abs=1e-3
    )


def test_several_intervals_find_the_true_model():
    random = np.random.default_rng(0)
    data = {
        "zeno": np.concatenate([sample_zeno(2.0, dt, 500) for dt in np.unique(STEPS)]),
        "exponential": random.exponential(3.0, len(STEPS)),
        "gamma": random.gamma(4.0, 0.7, len(STEPS)),
    }
    assert [compare_dwell_models(dwells, STEPS)[0].model for dwells in data.values()] == list(data)


def test_bad_dwells():
    with pytest.raises(BadInput, match="above 0"):
        fit_zeno([1.0, -1.0], 0.1)
