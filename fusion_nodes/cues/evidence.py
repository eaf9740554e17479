"""What one source says about the hypotheses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, Mask, softmax
from fusion_nodes.rules.common import discount, undiscount

TRACE = 1e-12  # keeps the logarithm of a fully reliable zero finite


@dataclass(slots=True, eq=False)
class Evidence:
    """One source's cue, over a whole window."""

    source: str
    onset: float  # orders the cues for the quantum rule
    newest: float
    shape: Array  # the likelihood, if the cue is about one of the hypotheses
    weight: float  # the probability that it is
    miss: float = 0.0  # the probability that it is about something else
    miss_odds: float = 1.0  # how much likelier a miss is when something else is meant
    theta: float = 0.0
    text: str = ""
    fitted: Array | None = None  # the likelihood, where a weight or a model has changed it
    reported: Array | None = None  # a classifier's own probabilities

    @property
    def likelihood(self) -> Array:
        return discount(self.shape, self.weight) if self.fitted is None else self.fitted

    @property
    def mass(self) -> tuple[Array, Any]:
        """The shape and the weight that the rules are given."""
        return (self.shape, self.weight) if self.fitted is None else undiscount(self.fitted)

    @property
    def unknown(self) -> float:
        """The likelihood of "none of these", on the scale of `likelihood`."""
        return (1 - self.weight + self.miss * (self.miss_odds - 1)) / len(self.shape)

    @property
    def supported(self) -> Mask:
        """The hypotheses that the cue is a reason to believe in, rather than in none."""
        return self.likelihood > 1.5 * self.unknown

    def supports(self, index: int) -> bool:
        return bool(self.supported[index])

    def reweighed(
        self, weight: float, logits: Array | None = None, extra: Array | None = None
    ) -> "Evidence":
        """Gives it its fitted likelihood. `logits` replace its own, and `extra` add to them."""
        if weight != 1 or logits is not None or extra is not None:
            logits = np.log(self.likelihood + TRACE) if logits is None else logits
            self.fitted = softmax(weight * (logits if extra is None else logits + extra))
        return self
