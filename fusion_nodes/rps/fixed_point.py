"""The proximal fixed point z = (I - A) E(x) + A T z, where A is alpha on present blocks and 1 on
missing ones. A missing modality is thus filled in from the others, not read as zero."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.arrays import Array


class Iterated(NamedTuple):
    latent: Array
    residual: float  # the length of the last step
    bound: float  # on the distance to the fixed point
    steps: int


class FixedPoint:
    def __init__(self, translator: Array, sizes: Sequence[int], alpha: float) -> None:
        self.translator, self.sizes, self.alpha = translator, sizes, alpha

    def blend(self, present: Any) -> Array:
        """The diagonal of A."""
        return np.repeat(np.where(present, self.alpha, 1.0), self.sizes)

    def contraction(self, present: Any) -> float:
        """|A T|, exactly. It is greatest with everything missing, where it is |T|."""
        return float(np.linalg.norm(self.blend(present)[:, None] * self.translator, 2))

    def resolvent(self, present: Any) -> Array:
        """(I - A T)^-1 (I - A), which takes the encodings straight to the fixed point."""
        blend = self.blend(present)
        return np.linalg.solve(
            np.eye(len(blend)) - blend[:, None] * self.translator, np.diag(1 - blend)
        ).astype(float)

    def iterate(
        self, encoded: Array, present: Any, steps: int = 5, tolerance: float = 1e-6
    ) -> Iterated:
        """The paper's algorithm, with Banach's bound."""
        blend, rate = self.blend(present), self.contraction(present)
        latent, residual, taken = encoded * np.repeat(present, self.sizes), np.inf, 0
        while taken < steps and residual > tolerance:
            moved = (1 - blend) * encoded + blend * (self.translator @ latent)
            latent, residual, taken = moved, float(np.linalg.norm(moved - latent)), taken + 1
        return Iterated(
            latent, residual, residual * rate / (1 - rate) if rate < 1 else np.inf, taken
        )

    def disagreement(self, latent: Array) -> float:
        """The root mean square of z - T z: how far the modalities are from predicting each
        other."""
        return float(np.sqrt(np.mean((latent - self.translator @ latent) ** 2)))
