"""The RPS network: encoders, translators, the fixed point, normalisation and the GRU mapper."""

from dataclasses import asdict
from math import exp

import numpy as np
import torch
from torch import Tensor, nn

from fusion_nodes.rps.card import KIND, VERSION, Card
from fusion_nodes.rps.fixed_point import FixedPoint
from fusion_nodes.rps.model import OUTPUTS, check_contraction, fixed_point_of
from fusion_nodes.training.export import exported

_FARTHEST = 10.0  # standard deviations; a sensor glitch cannot push further
_LEAST_VARIANCE = 1e-3


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class RpsNetwork(nn.Module):
    input_mean: Tensor
    input_scale: Tensor
    control_mean: Tensor
    control_scale: Tensor
    latent_mean: Tensor
    latent_variance: Tensor
    between_blocks: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card, size = card, sum(card.sizes)
        self.widths = [len(each.features) for each in card.modalities.values()]
        pairs = list(zip(self.widths, card.sizes, strict=True))
        self.encoders = nn.ModuleList(
            _perceptron(width, card.hidden, latent) for width, latent in pairs
        )
        # Only for training: reconstruction keeps the latents from shrinking to nothing.
        self.decoders = nn.ModuleList(
            _perceptron(latent, card.hidden, width) for width, latent in pairs
        )
        self.translator = nn.Parameter(torch.zeros(size, size))
        # Besides the latent: the mask, and a flag for the mirrored copies used in training.
        self.gru = nn.GRU(
            size + len(pairs) + 1,
            card.gru,
            card.layers,
            batch_first=True,
            dropout=0.1 * (card.layers > 1),
        )
        self.head = nn.Linear(card.gru, len(card.controls))
        for name, count in (("input", sum(self.widths)), ("control", len(card.controls))):
            self.register_buffer(f"{name}_mean", torch.zeros(count))
            self.register_buffer(f"{name}_scale", torch.ones(count))
        self.register_buffer("latent_mean", torch.zeros(size))
        self.register_buffer("latent_variance", torch.ones(size))
        blocks = torch.arange(len(pairs)).repeat_interleave(torch.tensor(card.sizes))
        self.register_buffer(
            "between_blocks", (blocks[:, None] != blocks).float(), persistent=False
        )

    @property
    def fixed_point(self) -> FixedPoint:
        return fixed_point_of(self.card, self.translator.detach().double().numpy())

    def standardised(self, features: Tensor) -> Tensor:
        return ((features - self.input_mean) / self.input_scale).clamp(-_FARTHEST, _FARTHEST)

    def encode(self, inputs: Tensor) -> Tensor:
        return _blockwise(self.encoders, inputs, self.widths)

    def decode(self, latents: Tensor) -> Tensor:
        return _blockwise(self.decoders, latents, self.card.sizes)

    def settle(self, encoded: Tensor, mask: Tensor) -> Tensor:
        """The fixed point of each row, with T held still."""
        rows, flags = encoded.flatten(0, -2), mask.flatten(0, -2).numpy() > 0
        codes = np.packbits(flags, axis=1)
        _, firsts, kinds = np.unique(
            codes.view(f"V{codes.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        settled, fixed_point = torch.empty_like(rows), self.fixed_point
        for kind, first in enumerate(firsts):
            chosen = torch.from_numpy(kinds == kind)
            settled[chosen] = (
                rows[chosen] @ torch.from_numpy(fixed_point.resolvent(flags[first]).T).float()
            )
        return settled.view_as(encoded)

    @torch.no_grad()
    def project(self, sigma_max: float) -> None:
        """No modality predicts itself, and the whole of T is bounded, so every mask contracts."""
        self.translator.mul_(self.between_blocks)
        left, sizes, right = torch.linalg.svd(self.translator.double())
        if sizes[0] > sigma_max:
            self.translator.copy_((left * sizes.clamp(max=sigma_max)) @ right * self.between_blocks)
            self.translator.mul_(
                (sigma_max / torch.linalg.matrix_norm(self.translator, 2)).clamp(max=1)
            )

    def normalised(self, latent: Tensor, drift: Tensor) -> tuple[Tensor, Tensor]:
        """One step of the moving average.

        `drift` is the change in mean and variance since training.
        """
        shift, growth = drift.chunk(2, dim=-1)
        away, variance = latent - self.latent_mean - shift, self.latent_variance + growth
        if self.card.ema_time:
            drift = drift + (1 - exp(-self.card.period / self.card.ema_time)) * torch.cat(
                [away, away * away - variance], dim=-1
            )
        return away / (variance + _LEAST_VARIANCE).sqrt(), drift

    def map(
        self, latents: Tensor, mask: Tensor, mirrored: Tensor, hidden: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Standardised controls for sequences (batch, steps, latent), and the GRU's last state."""
        drift = torch.zeros(2 * latents.shape[-1])
        if self.card.ema_time:
            steps = []
            for latent in latents.unbind(1):
                step, drift = self.normalised(latent, drift)
                steps.append(step)
            scaled = torch.stack(steps, dim=1)
        else:
            scaled = self.normalised(latents, drift)[0]
        outputs, hidden = self.gru(torch.cat([scaled, mask, mirrored], dim=-1), hidden)
        assert hidden is not None
        return self.head(outputs), hidden

    def forward(
        self, features: Tensor, mask: Tensor, resolvent: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step, as the node runs it."""
        # As a row, each layer exports to one fused operator instead of three.
        latent = resolvent @ self.encode(self.standardised(features).view(1, -1)).view(-1)
        controls, state = self.mapped_step(latent, mask, state)
        return controls, latent, state

    def mapped_step(self, latent: Tensor, mask: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        hidden, drift = state.split([self.card.layers * self.card.gru, 2 * sum(self.card.sizes)])  # type: ignore[no-untyped-call]
        scaled, drift = self.normalised(latent, drift)
        step = torch.cat([scaled, mask, torch.zeros(1)]).view(1, 1, -1)
        output, hidden = self.gru(step, hidden.view(self.card.layers, 1, -1))
        controls = self.head(output.view(1, -1)).view(-1) * self.control_scale + self.control_mean
        return controls, torch.cat([hidden.view(-1), drift])

    def onnx(self) -> bytes:
        check_contraction(self.fixed_point)
        card, size = self.card, sum(self.card.sizes)
        inputs = {
            "features": torch.zeros(sum(self.widths)),
            "mask": torch.ones(len(self.widths)),
            "resolvent": torch.eye(size),
            "state": torch.zeros(card.layers * card.gru + 2 * size),
        }
        translator = [[float(f"{each:.9g}") for each in row] for row in self.translator.tolist()]
        return exported(
            self,
            inputs,
            OUTPUTS,
            {"kind": KIND, "version": VERSION, **asdict(card), "translator": translator},
        )


def _blockwise(modules: nn.ModuleList, values: Tensor, widths: list[int]) -> Tensor:
    parts = torch.split(values, widths, dim=-1)
    return torch.cat([module(part) for module, part in zip(modules, parts, strict=True)], dim=-1)
