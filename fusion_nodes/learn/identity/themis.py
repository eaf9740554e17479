"""Fitting Themis: a projector and a quality gate for each modality, and a weight for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.errors import BadInput
from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.embeddings import Embeddings, unit
from fusion_nodes.learn.identity.trials import IdentityTrials
from fusion_nodes.learn.identity.verification import (
    calibrate,
    cllr,
    enough_pairs,
    equal_error_rate,
    logistic,
)

_FEWEST_PEOPLE, _FOLDS, _MOST_IN_A_FOLD = 20, 4, 250
POWERS = 3
_SHRINKAGES = (1.0, 0.9, 0.6, 0.3, 0.1, 0.01)  # at 1, a projector only centres


class Projector(NamedTuple):
    centre: Array
    matrix: Array

    def apply(self, rows: Any) -> Any:
        return unit((rows - self.centre) @ self.matrix)


class Gate(NamedTuple):
    """The slope and the intercept are polynomials in a sample's quality, which is from -1 to 1."""

    low: float  # the log variances that training saw
    high: float
    slope: Array
    intercept: Array


def quality_of(log_variances: Any, low: Any, high: Any) -> Any:
    """For arrays and for tensors."""
    return (low + high - 2 * log_variances.clip(low, high)) / (high - low + 1e-6)


@dataclass
class ThemisFit:
    projectors: dict[str, Projector]
    gates: dict[str, Gate]
    weights: dict[str, float]  # under 1 where modalities repeat each other
    baseline: Calibration
    # The equal error rate and Cllr, on people whom the projectors had not seen.
    errors: tuple[float, float]
    baseline_errors: tuple[float, float]


def fit_themis(embeddings: Embeddings, seed: int, report: Callable[[str], None]) -> ThemisFit:
    """The gates learn from people held out of the projectors, or they would be overconfident."""
    people = [each for each in embeddings.rows_by_person() if len(each) > 1]
    if len(people) < _FEWEST_PEOPLE:
        raise BadInput(
            f"Training needs {_FEWEST_PEOPLE} or more people with two samples each. "
            "Try 'fusion identity calibrate'."
        )
    random, names = np.random.default_rng(seed), list(embeddings.values)
    people = [people[at] for at in random.permutation(len(people))]
    folds = [
        IdentityTrials(embeddings.of(np.concatenate(people[at::_FOLDS][:_MOST_IN_A_FOLD])))
        for at in range(_FOLDS)
    ]
    genuine = np.concatenate([each.genuine for each in folds])
    used = enough_pairs(genuine, random)
    genuine, plain = genuine[used], np.concatenate([each.cosines() for each in folds])[used]
    baseline = calibrate(names, plain, genuine)
    projectors, gates, llrs = {}, {}, np.zeros(plain.shape)
    for column, (name, values) in enumerate(embeddings.values.items()):
        report(f"fitting {name}")
        known, tried = ~np.isnan(plain[:, column]), []
        for at, fold in enumerate(folds):
            scatter = _Scatter.of(values, [it for n, it in enumerate(people) if n % _FOLDS != at])
            tried.append([fold.cosines_of(name, scatter.projector(it).apply) for it in _SHRINKAGES])
        cosines = np.concatenate(tried, axis=1)[:, used][:, known]
        best = int(np.argmax([_separation(each, genuine[known]) for each in cosines]))
        projectors[name] = _Scatter.of(values, people).projector(_SHRINKAGES[best])
        noise = np.concatenate([each.log_variances(column) for each in folds])[used][known]
        gates[name], llrs[known, column] = _gate(cosines[best], noise, genuine[known])
    weights = np.clip(logistic(llrs, genuine)[:-1], 0, 1)
    ours, theirs = (
        (equal_error_rate(each, genuine), cllr(each, genuine))
        for each in (llrs @ weights, baseline.llr(plain))
    )
    by_name = dict(zip(names, weights.tolist(), strict=True))
    return ThemisFit(projectors, gates, by_name, baseline, ours, theirs)


@dataclass
class _Scatter:
    centre: Array
    between: Array  # people
    within: Array  # each person

    @classmethod
    def of(cls, values: Any, people: list[Any]) -> "_Scatter":
        own = [rows for each in people if len(rows := values[each][values[each].any(axis=1)])]
        means = np.array([each.mean(axis=0) for each in own], float)
        errors = np.concatenate([each - mean for each, mean in zip(own, means, strict=True)])
        centre = means.mean(axis=0)
        spreads = (each.T @ each / len(each) for each in (means - centre, errors))
        return cls(centre, *spreads)

    def projector(self, shrinkage: float) -> Projector:
        """Linear discriminants, each scaled as a Gaussian model of the two scatters weighs it."""
        size = len(self.centre)
        between, within = (
            (1 - shrinkage) * each + shrinkage * (np.trace(each) / size + 1e-9) * np.eye(size)
            for each in (self.between, self.within)
        )
        ratios, axes = eigh(between, within)
        return Projector(self.centre, axes * np.sqrt(ratios / (1 + 2 * ratios)))


def _separation(cosines: Array, genuine: Mask) -> float:
    own, others = cosines[genuine], cosines[~genuine]
    return float((own.mean() - others.mean()) / np.sqrt(own.var() + others.var() + 1e-12))


def _gate(cosines: Array, log_variances: Array, genuine: Mask) -> tuple[Gate, Array]:
    """With the log-likelihood ratios that it gives these pairs."""
    low, high = np.percentile(log_variances, [0.5, 99.5]).tolist()
    quality = quality_of(log_variances.astype(float), low, high)
    powers = quality[:, None] ** np.arange(POWERS)
    terms = np.c_[powers * cosines[:, None], powers[:, 1:]]
    *weights, bias = logistic(terms, genuine)
    gate = Gate(low, high, np.array(weights[:POWERS]), np.array([bias, *weights[POWERS:]]))
    return gate, terms @ weights + bias
