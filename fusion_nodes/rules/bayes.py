"""Bayes' rule for cues that are independent given the hypothesis."""

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import TINY, Array, ones, softmax
from fusion_nodes.rules.common import Cues, checked_likelihoods, checked_weights


def bayes_fusion(likelihoods: ArrayLike, prior: ArrayLike | None = None) -> Array:
    """P(h) is proportional to prior(h) prod_c L_c(h).

    Where the cues rule out everything, the hypotheses ruled out least often share the belief.
    """
    values = checked_likelihoods(likelihoods)
    logits = log_product(values)
    if prior is not None:
        logits = logits + np.log(checked_weights(prior, values.shape[-1], "prior") + TINY)
    return softmax(logits)


def log_product(likelihoods: Array) -> Array:
    """log prod_c L_c, which does not underflow."""
    return ones(likelihoods.shape[-2]).dot(np.log(likelihoods))


def rule(cues: Cues) -> tuple[Array, float]:
    return bayes_fusion(cues.discounted(), cues.prior), 0.0
