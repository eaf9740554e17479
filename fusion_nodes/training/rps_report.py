"""What a trained RPS model is worth, on the validation data."""

from typing import Any

import numpy as np
import torch

from fusion_nodes.arrays import Array
from fusion_nodes.training.rps import RpsTrainer
from fusion_nodes.training.rps_data import Steps, joined

_MOST_FRAMES = 50_000


def assess(trainer: RpsTrainer) -> dict[str, Any]:
    card, fixed_point = trainer.network.card, trainer.network.fixed_point
    count = len(card.modalities)
    cases = {"all present": None} | {
        f"without {name}": at for at, name in enumerate(card.modalities) if count > 1
    }
    return {
        "coherence": _coherence(trainer, shuffled=False),
        "shuffled": _coherence(trainer, shuffled=True),
        "contraction": [fixed_point.contraction([present] * count) for present in (True, False)],
        "errors": {
            name: dict(zip(card.controls, trainer.errors(at).tolist(), strict=True))
            for name, at in cases.items()
        },
    }


def _coherence(trainer: RpsTrainer, shuffled: bool) -> dict[str, float]:
    """Held-out R^2 of each modality's encoding, predicted linearly from the others'."""
    card, random = trainer.network.card, np.random.default_rng(0)
    blocks = np.repeat(np.arange(len(card.sizes)), card.sizes)
    parts = [
        _encoded(trainer, joined(each), blocks) for each in (trainer.train, trainer.validation)
    ]
    found = {}
    for at, name in enumerate(card.modalities):
        (known, own), (asked, truth) = (
            (
                np.c_[encoded[mask[:, at]][:, blocks != at], np.ones(mask[:, at].sum())],
                encoded[mask[:, at]][:, blocks == at],
            )
            for encoded, mask in parts
        )
        if len(own) > 1 and len(truth) > 1:
            known, asked = (
                random.permutation(each) if shuffled else each for each in (known, asked)
            )
            ridge = 1e-3 * len(known) * np.eye(known.shape[1])
            predicted = asked @ np.linalg.solve(known.T @ known + ridge, known.T @ own)
            found[name] = float(
                1 - ((truth - predicted) ** 2).sum() / (((truth - own.mean(0)) ** 2).sum() + 1e-12)
            )
    return found


@torch.no_grad()
def _encoded(trainer: RpsTrainer, frames: Steps, blocks: Any) -> tuple[Array, Any]:
    frames, network = (
        frames.at(slice(None, None, 1 + len(frames.mask) // _MOST_FRAMES)),
        trainer.network,
    )
    mask = frames.mask.numpy() > 0
    return network.encode(network.standardised(frames.features)).double().numpy() * mask[
        :, blocks
    ], mask
