"""The Themis network: projectors, the uncertainty gate, the consistency check and a belief GRU."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from fusion_nodes.identity.judges import KIND, OUTPUTS, VERSION
from fusion_nodes.identity.settings import ThemisTraining
from fusion_nodes.training.export import exported


class ThemisNetwork(nn.Module):
    def __init__(self, sizes: Mapping[str, int], settings: ThemisTraining) -> None:
        super().__init__()
        self.sizes, self.size, self._temperature = dict(sizes), settings.size, settings.temperature
        self.projectors = nn.ModuleList(nn.Linear(each, self.size) for each in sizes.values())
        self.consistency = nn.Sequential(
            nn.Linear(len(sizes) * self.size, settings.hidden),
            nn.ReLU(),
            nn.Linear(settings.hidden, len(sizes)),
        )
        self.gru = nn.GRUCell(self.size, self.size)
        self.identity_head = nn.Linear(self.size, self.size)
        # It reads the product of two unit identities, so it starts as a scaled cosine.
        self.decision_head = nn.Linear(self.size, 1)
        nn.init.constant_(self.decision_head.weight, 12.0)
        nn.init.constant_(self.decision_head.bias, -5.0)

    def forward(
        self, features: Tensor, log_variances: Tensor, trust: Tensor, belief: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`trust` is 0 for a missing modality.

        With none present, the belief stays as it was given.
        """
        parts = torch.split(features, list(self.sizes.values()), dim=-1)
        projected = torch.stack(
            [
                each(part * size**0.5)
                for each, part, size in zip(
                    self.projectors, parts, self.sizes.values(), strict=True
                )
            ],
            dim=-2,
        )
        present = (trust > 0).float()
        projected = projected * present[..., None]
        gate = torch.sigmoid(-log_variances.clamp(-10, 10) / self._temperature)
        weights = (
            gate * trust * (2 * torch.tanh(self.consistency(projected.flatten(-2)) / 2)).softmax(-1)
        )
        weights = weights / weights.sum(-1, keepdim=True).clamp(min=1e-30)
        updated = self.gru((weights[..., None] * projected).sum(-2), belief)
        belief = torch.where(present.sum(-1, keepdim=True) > 0, updated, belief)
        return nn.functional.normalize(self.identity_head(belief), dim=-1), belief, weights

    def match(self, probes: Tensor, templates: Tensor) -> Tensor:
        """Log odds for every probe against every template."""
        return (probes * self.decision_head.weight) @ templates.T + self.decision_head.bias

    def onnx(self, about: Mapping[str, Any]) -> bytes:
        count = len(self.sizes)
        inputs = {
            "features": torch.zeros(2, sum(self.sizes.values())),
            "log_variances": torch.zeros(2, count),
            "trust": torch.ones(2, count),
            "belief": torch.zeros(2, self.size),
        }
        head = {
            "head": self.decision_head.weight[0].tolist(),
            "bias": self.decision_head.bias.item(),
        }
        return exported(
            self,
            inputs,
            OUTPUTS,
            {"kind": KIND, "version": VERSION, "sizes": self.sizes, **head, **about},
            [*inputs, *OUTPUTS],
        )
