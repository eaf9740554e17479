"""Simulated biometrics: embeddings of unrelated people, and two matchers for the demo."""

from random import Random
from typing import Any

import numpy as np

from fusion_nodes.sim import SIMULATED

OWNER = "owner"
PAPER_SIZES = {"face": 64, "iris": 128, "voice": 64, "finger": 128}

_TRAITS = 16  # dimensions of each modality that are about the person
_NOISE = 0.74


def embedding_arrays(people: int, samples: int, seed: int, spread: float = 0.6) -> dict[str, Any]:
    """As an embedding file. The extractors are the same for every seed, and the people are not.

    `spread` is that of the samples' log variances.
    """
    world, random = np.random.default_rng(0), np.random.default_rng([1, seed])
    arrays: dict[str, Any] = {
        "person": np.repeat([f"{SIMULATED} {seed}.{at}" for at in range(people)], samples)
    }
    for name, size in PAPER_SIZES.items():
        basis = np.linalg.qr(world.normal(size=(size, _TRAITS)))[0]
        traits = np.repeat(random.normal(size=(people, _TRAITS)), samples, axis=0)
        quality = random.normal(0, spread, (len(traits), 1))
        # Most of the noise is in the traits themselves, where no projection can remove it.
        jitter = random.normal(size=traits.shape) @ basis.T + random.normal(
            0, 2 / size**0.5, (len(traits), size)
        )
        arrays[name] = (traits @ basis.T + _NOISE * np.exp(quality / 2) * jitter).astype(np.float32)
        arrays |= {
            f"{name}_log_variance": quality[:, 0],
            f"{name}_extractor": f"{SIMULATED} {name}",
        }
    return arrays


def matcher_score(is_owner: bool, random: Random) -> float:
    """Of the demo's face matcher or voice matcher, against the owner."""
    return random.gauss(0.75 if is_owner else 0.2, 0.08)
