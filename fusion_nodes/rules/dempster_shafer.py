"""Dempster's rule for masses on single hypotheses and on "any"."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import Array, normalise, ones, peak, total
from fusion_nodes.rules.common import Cues, checked_likelihoods, per_cue

_ALMOST_ONE = 1 + 1e-15  # leaves each cue a trace of ignorance, so total conflict has a result


def dempster_shafer_fusion(
    likelihoods: ArrayLike, reliabilities: ArrayLike | None = None
) -> tuple[Array, Any]:
    """The pignistic probabilities m(h) + w / K, and the ignorance w. Reliability defaults to 0.9.

    Combining all cues at once, m(h) + w is proportional to prod_c (r_c L_c(h) + 1 - r_c), and w
    to prod_c (1 - r_c). That equals the cue-by-cue rule.
    """
    values = checked_likelihoods(likelihoods)
    given = 0.9 if reliabilities is None else reliabilities
    trust = per_cue(given, values.shape[-2], 0, 1, "reliabilities")
    masses, ignorance = _combine(values, trust / ((_ALMOST_ONE - trust) * total(values)))
    count = values.shape[-1]
    mass = total(masses) + ignorance
    ignorance = ignorance / mass
    return masses / mass + ignorance / count, ignorance if masses.ndim == 1 else ignorance[..., 0]


def conflict(cues: Cues) -> float:
    """The mass that Dempster's rule throws away, for one set of cues."""
    doubt = _ALMOST_ONE - cues.reliabilities
    masses, ignorance = _combine(cues.likelihoods, (cues.reliabilities / doubt)[:, None])
    kept = (total(masses) + ignorance) * doubt.prod() / ignorance if ignorance else 0.0
    return max(0.0, 1.0 - float(kept))


def _combine(likelihoods: Array, odds: Array) -> tuple[Array, Any]:
    """The masses m(h) and w, up to a common factor."""
    logs = ones(likelihoods.shape[-2]).dot(np.log1p(likelihoods * odds))
    top = peak(logs)
    ignorance = np.exp(-top)
    return np.exp(logs - top) - ignorance, ignorance


def rule(cues: Cues) -> tuple[Array, Any]:
    # A flat prior would dilute the other cues if it were a mass, so it weighs the result.
    probabilities, ignorance = dempster_shafer_fusion(cues.likelihoods, cues.reliabilities)
    return normalise(probabilities * cues.prior), ignorance
