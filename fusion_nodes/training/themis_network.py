"""A fitted Themis as the network that a node runs."""

from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor, nn

from fusion_nodes.identity.embeddings import Embeddings
from fusion_nodes.identity.themis_model import KIND, VERSION
from fusion_nodes.learn.identity.themis import POWERS, ThemisFit, quality_of
from fusion_nodes.sim import SIMULATED
from fusion_nodes.training.export import exported


class ThemisNetwork(nn.Module):
    def __init__(self, fit: ThemisFit) -> None:
        super().__init__()
        self._fit = fit
        self._projectors = [tuple(map(_tensor, each)) for each in fit.projectors.values()]
        self._low, self._high, self._slopes, self._intercepts = (
            _tensor(each) for each in zip(*fit.gates.values(), strict=True)
        )

    def forward(self, features: Tensor, log_variances: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        parts = torch.split(features, [len(centre) for centre, _ in self._projectors], dim=-1)
        directions = [
            nn.functional.normalize((part - centre) @ matrix, dim=-1)
            for part, (centre, matrix) in zip(parts, self._projectors, strict=True)
        ]
        quality = quality_of(log_variances, self._low, self._high)
        powers = torch.stack([quality**each for each in range(POWERS)], dim=-1)
        slopes, intercepts = ((powers * each).sum(-1) for each in (self._slopes, self._intercepts))
        # However the fit went, a cosine of zero is no evidence for anyone.
        return torch.cat(directions, dim=-1), slopes.relu(), intercepts.clamp(max=0)

    def onnx(self, trained_on: Embeddings) -> bytes:
        sizes = {name: each.shape[1] for name, each in trained_on.values.items()}
        inputs = {
            "features": torch.zeros(2, sum(sizes.values())),
            "log_variances": torch.zeros(2, len(sizes)),
        }
        outputs, extractors = ["directions", "slopes", "intercepts"], trained_on.extractors
        card = {
            "kind": KIND,
            "version": VERSION,
            "sizes": sizes,
            "weights": self._fit.weights,
            "baseline": asdict(self._fit.baseline),
            "extractors": extractors,
            "simulated": any(each.startswith(SIMULATED) for each in extractors.values()),
            "trained_on": trained_on.digest(),
        }
        return exported(self, inputs, outputs, card, [*inputs, *outputs])


def _tensor(values: object) -> Tensor:
    return torch.tensor(np.array(values, np.float32))
