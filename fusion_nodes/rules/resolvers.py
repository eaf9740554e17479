"""Rules over named cues, for trying them in different orders."""

from collections.abc import Sequence
from math import pi

import numpy as np
from numpy.typing import ArrayLike

from fusion_nodes.arrays import Array, entropy, normalise, ones
from fusion_nodes.errors import BadInput
from fusion_nodes.rules.bayes import bayes_fusion
from fusion_nodes.rules.common import checked_weights
from fusion_nodes.rules.quantum import quantum_fusion


class BayesIntentResolver:
    """The classical baseline: angles are ignored, and order does not matter."""

    def __init__(self, intents: Sequence[str], prior: ArrayLike | None = None) -> None:
        self.intents = list(intents)
        count = len(self.intents)
        if not count or len(set(self.intents)) < count:
            raise BadInput("Give one or more intents, each only once.")
        self.prior = None if prior is None else checked_weights(prior, count, "prior")
        self.cues: dict[str, Array] = {}
        self.thetas: dict[str, float] = {}

    def add_cue(
        self, name: str, likelihood: ArrayLike, theta: float = 0.0
    ) -> "BayesIntentResolver":
        """Registers a likelihood over the intents, and its incompatibility angle in radians."""
        if not -pi <= theta <= pi:
            raise BadInput(f"cue '{name}': theta must be from -pi to pi radians.")
        self.cues[name] = checked_weights(likelihood, len(self.intents), f"cue '{name}'")
        self.thetas[name] = theta
        return self

    def posterior(self, cues: Sequence[str]) -> Array:
        """The probability of each intent after the named cues, in that order."""
        for name in cues:
            if name not in self.cues:
                raise BadInput(f"cue '{name}' is not known. Register it with add_cue.")
        if not len(cues):
            return normalise(ones(len(self.intents)) if self.prior is None else self.prior)
        return self._fuse([self.cues[name] for name in cues], [self.thetas[name] for name in cues])

    def resolve(self, cues: Sequence[str]) -> tuple[str, float, float]:
        """The most probable intent, its probability, and the posterior's entropy in bits."""
        posterior = self.posterior(cues)
        best = int(posterior.argmax())
        return self.intents[best], float(posterior[best]), float(entropy(posterior))

    def order_effect(self, first: str, second: str) -> float:
        """The total variation distance between the two orders of two cues."""
        difference = self.posterior([first, second]) - self.posterior([second, first])
        return float(np.abs(difference).sum() / 2)

    def _fuse(self, likelihoods: list[Array], thetas: list[float]) -> Array:
        return bayes_fusion(likelihoods, self.prior)


class QuantumIntentResolver(BayesIntentResolver):
    """Each cue is a Kraus operator, turned by its angle. With all angles zero it is Bayes."""

    def _fuse(self, likelihoods: list[Array], thetas: list[float]) -> Array:
        return quantum_fusion(likelihoods, thetas, self.prior)
