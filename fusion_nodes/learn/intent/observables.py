"""Estimating the POVM rule's observables from labelled classifier outputs."""

from itertools import combinations
from math import pi

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from fusion_nodes.arrays import Array, Indices, Mask, normalise
from fusion_nodes.rules.povm import measure, povm_fusion, state

_TURNS = np.linspace(0, 2 * pi, 180, endpoint=False)
_STARTS = 3


def fit_observables(probabilities: Array, present: Mask, targets: Indices) -> Array:
    """From probabilities (trials, C, K), the Bloch vectors (K, C, 3)."""
    count = probabilities.shape[-1]
    says = probabilities.argmax(axis=-1)
    found = [
        _one_against_the_rest(probabilities[..., at], says == at, present, targets == at)
        for at in range(1 if count == 2 else count)
    ]
    # The second of two hypotheses is the first upside down.
    return np.array([found[0], found[0]] if count == 2 else found)


def fuse_present(probabilities: Array, present: Mask, observables: Array) -> Array:
    """The rule on trials that each have some of the sources."""
    fused = normalise(np.ones_like(probabilities[:, 0]))
    for pattern, rows in _patterns(present):
        fused[rows] = povm_fusion(probabilities[rows][:, pattern], observables[:, pattern])
    return fused


def _patterns(present: Mask) -> list[tuple[Mask, Mask]]:
    return [
        (each, (present == each).all(axis=1)) for each in np.unique(present, axis=0) if each.any()
    ]


def _one_against_the_rest(positive: Array, says: Mask, present: Mask, truth: Mask) -> Array:
    height = 2 * truth.mean() - 1
    dataset = np.array([np.sqrt(1 - height**2), 0, height])
    observables = _solve(dataset, says, present)
    # Turning all observables about the data set's vector keeps every equation, and changes the
    # result. States turn with them, so one solve serves every angle.
    states, truths = [np.zeros((1, 3))], [np.ones(1, bool)]
    for pattern, rows in _patterns(present):
        if pattern.sum() > 1:
            states.append(state(positive[rows][:, pattern], observables[pattern]))
            truths.append(truth[rows])
    bloch, truth = np.concatenate(states), np.concatenate(truths)
    turns = Rotation.from_rotvec(_TURNS[:, None] * dataset).as_matrix()
    scores = []
    for turn in turns:
        chance = measure(bloch @ turn.T)
        scores.append(np.log(np.where(truth, chance, 1 - chance) + 1e-6).sum())
    return observables @ turns[int(np.argmax(scores))].T


def _solve(dataset: Array, says: Mask, present: Mask) -> Array:
    """Least squares on n_M . g = 2 P_M(+) - 1 and n_i . n_j = corr_ij."""
    sources = says.shape[1]
    rates = 2 * (says & present).sum(axis=0) / np.maximum(present.sum(axis=0), 1) - 1
    pairs = list(combinations(range(sources), 2))
    correlations = [_correlation(says[present[:, i] & present[:, j]][:, [i, j]]) for i, j in pairs]

    def unit(flat: Array) -> Array:
        vectors = flat.reshape(sources, 3)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def residuals(flat: Array) -> Array:
        vectors = unit(flat)
        agreement = [
            vectors[i] @ vectors[j] - wanted
            for (i, j), wanted in zip(pairs, correlations, strict=True)
        ]
        return np.concatenate([vectors @ dataset - rates, agreement])

    starts = np.random.default_rng(0).normal(size=(_STARTS, 3 * sources))
    return unit(
        min((least_squares(residuals, start) for start in starts), key=lambda each: each.cost).x
    )


def _correlation(pair: Mask) -> float:
    return (
        float(np.asarray(np.corrcoef(pair.T))[0, 1])
        if len(pair) and pair.std(axis=0).all()
        else 0.0
    )
