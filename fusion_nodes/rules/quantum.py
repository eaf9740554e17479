"""The quantum-like rule, in which the order of incompatible cues matters."""

from math import pi

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import Array, inner, normalise, ones, total
from fusion_nodes.rules.common import Cues, checked_likelihoods, checked_weights, per_cue

_TIE = 1 - 1e-9


def quantum_fusion(
    likelihoods: ArrayLike, thetas: ArrayLike = 0.0, prior: ArrayLike | None = None
) -> Array:
    """P(h) is proportional to (K_m ... K_1 sqrt(prior))_h^2, with K = R diag(sqrt L) R^T.

    R turns the cue's best hypothesis by theta towards the runner-up, or towards the equal
    superposition of tied runners-up. With u the turned axis, and a and b the two largest of
    sqrt L, K = diag(min(sqrt L, b)) + (a - b) u u^T, which costs O(K) to apply.
    """
    values = checked_likelihoods(likelihoods)
    cues, count = values.shape[-2:]
    angles = per_cue(thetas, cues, -pi, pi, "thetas")
    state = ones(count) if prior is None else np.sqrt(checked_weights(prior, count, "prior"))
    if count == 1:
        return np.ones_like(values[..., 0, :])

    roots = np.sqrt(values)
    ranked = roots.copy()
    ranked.partition(count - 2)
    first, second = ranked[..., -1:], ranked[..., -2:-1]
    diagonal = np.minimum(roots, second)
    best = np.sign(roots - diagonal)
    runners_up = (roots >= second * _TIE) - best
    axis = np.cos(angles) * best + np.sin(angles) / np.sqrt(total(runners_up)) * runners_up
    push = (first - second) * axis

    for cue in range(cues):
        along = inner(axis[..., cue, :], state)
        state = diagonal[..., cue, :] * state + push[..., cue, :] * along
        if cue % 4 == 3:
            state = state / np.sqrt(inner(state, state))
    return normalise(state * state)


def rule(cues: Cues) -> tuple[Array, float]:
    return quantum_fusion(cues.discounted(), cues.thetas, cues.prior), 0.0
