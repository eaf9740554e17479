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
    return Operators(values).apply(angles, state)


class Operators:
    """What the cues' operators share at every angle, so that fitting works it out once."""

    def __init__(self, likelihoods: Array) -> None:
        roots = np.sqrt(likelihoods)
        ranked = roots.copy()
        ranked.partition(max(roots.shape[-1] - 2, 0))
        first, second = ranked[..., -1:], ranked[..., -2:][..., :1]
        self._gap, self._diagonal = first - second, np.minimum(roots, second)
        self._best = np.sign(roots - self._diagonal)
        tied = (roots >= second * _TIE) - self._best
        self._runners_up = tied / np.sqrt(total(tied))

    def apply(self, angles: Array, state: Array) -> Array:
        """The probabilities, for angles (..., C, 1) and the first amplitudes."""
        axis = np.cos(angles) * self._best + np.sin(angles) * self._runners_up
        push = self._gap * axis
        for cue in range(axis.shape[-2]):
            along = inner(axis[..., cue, :], state)
            state = self._diagonal[..., cue, :] * state + push[..., cue, :] * along
            if cue % 4 == 3:
                state = state / np.sqrt(inner(state, state))
        return normalise(state * state)


def rule(cues: Cues) -> tuple[Array, float]:
    return quantum_fusion(cues.discounted(), cues.thetas, cues.prior), 0.0
