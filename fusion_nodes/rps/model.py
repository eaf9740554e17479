"""A trained model, run one step at a time with onnxruntime."""

from functools import lru_cache
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.errors import BadInput
from fusion_nodes.files.onnx_file import read_network
from fusion_nodes.files.text import FilePath
from fusion_nodes.rps.card import KIND, VERSION, Card
from fusion_nodes.rps.fixed_point import FixedPoint

OUTPUTS = ["controls", "latent", "next_state"]


def fixed_point_of(card: Card, translator: Array) -> FixedPoint:
    """Switched off, it passes present encodings through and leaves missing ones at zero."""
    if card.fixed_point:
        return FixedPoint(translator, card.sizes, card.alpha)
    return FixedPoint(0 * translator, card.sizes, 0.0)


def check_contraction(fixed_point: FixedPoint) -> None:
    finite = np.isfinite(fixed_point.translator).all() and 0 <= fixed_point.alpha < 1
    norm = fixed_point.contraction([False] * len(fixed_point.sizes)) if finite else np.inf
    if not norm < 1:
        raise BadInput(
            f"it is not contractive: |T| is {norm:.3g}. Train it with sigma_max under 1."
        )


class RpsModel:
    def __init__(self, path: FilePath) -> None:
        self._session, document, _ = read_network(path, KIND, VERSION)
        try:
            self.card = Card.of(document)
            self.fixed_point = fixed_point_of(self.card, np.array(document["translator"], float))
            check_contraction(self.fixed_point)
        except (ValueError, LookupError, TypeError) as error:
            raise BadInput(f"{path}: {error}") from None
        self._for_mask = lru_cache(maxsize=64)(self._masked_inputs)
        self._state_size = self.card.layers * self.card.gru + 2 * sum(self.card.sizes)
        self.reset()

    def reset(self) -> None:
        self._state = np.zeros(self._state_size, np.float32)

    def step(self, features: Any, present: tuple[bool, ...]) -> tuple[Any, Any]:
        """Takes every modality's features in a row, as float32.

        Gives the controls and the latent.
        """
        inputs = {"features": features, "state": self._state, **self._for_mask(present)}
        controls, latent, self._state = self._session.run(OUTPUTS, inputs)
        return controls, latent

    def _masked_inputs(self, present: tuple[bool, ...]) -> dict[str, Any]:
        resolvent = self.fixed_point.resolvent(present).astype(np.float32)
        return {"mask": np.array(present, np.float32), "resolvent": resolvent}
