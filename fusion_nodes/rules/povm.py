"""POVM fusion (Gkoumas et al. 2021): classifiers as unsharp measurements of one qubit."""

import numpy as np

from fusion_nodes.arrays import Array, normalise
from fusion_nodes.rules import bayes
from fusion_nodes.rules.common import Cues

_NEWTON_STEPS = 12


def povm_fusion(probabilities: Array, observables: Array) -> Array:
    """Fuses probabilities (..., C, K), each hypothesis against the rest.

    `observables` (K, C, 3) are unit Bloch vectors; two hypotheses need only the first's.
    """
    if probabilities.shape[-2] == 1:
        return probabilities[..., 0, :]
    if probabilities.shape[-1] == 2:
        first = measure(state(probabilities[..., 0], observables[0]))
        return np.stack([first, 1 - first], axis=-1)
    each = [measure(state(probabilities[..., at], own)) for at, own in enumerate(observables)]
    return normalise(np.stack(each, axis=-1) + 1e-12)


def state(positive: Array, observables: Array) -> Array:
    """The shortest r in the unit ball that best solves N r = 2p - 1, for p of shape (..., C).

    r is the sample's Bloch vector times 1 - eta, the sharpness of the measurement.
    """
    left, sizes, right = np.linalg.svd(observables, full_matrices=False)
    used = sizes > 1e-6
    pulls, squares = ((2 * positive - 1) @ left[:, used]) * sizes[used], sizes[used] ** 2
    # Outside the ball, Newton's method finds the ridge that brings r onto its surface.
    ridge = np.zeros((*pulls.shape[:-1], 1))
    for _ in range(_NEWTON_STEPS):
        solution = pulls / (squares + ridge)
        length = np.linalg.norm(solution, axis=-1, keepdims=True)
        if length.max() < 1 + 1e-9:
            break
        slope = (solution**2 / (squares + ridge)).sum(axis=-1, keepdims=True) + 1e-300
        ridge += np.maximum(length - 1, 0) * length**2 / slope
    return solution @ right[used]


def measure(bloch: Array) -> Array:
    """P(+) = (1 + r_z / |r|) / 2, and 1/2 for r = 0."""
    return np.clip((1 + bloch[..., 2] / (np.linalg.norm(bloch, axis=-1) + 1e-12)) / 2, 0, 1)


def rule(cues: Cues) -> tuple[Array, float]:
    """It knows only the classifiers that it was fitted to. Any other cue joins by Bayes' rule."""
    if cues.classifiers is None:
        return bayes.rule(cues)
    probabilities, observables, others = cues.classifiers
    return normalise((povm_fusion(probabilities, observables) + 1e-12) * others), 0.0
