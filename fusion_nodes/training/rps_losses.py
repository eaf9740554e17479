"""The losses of both stages of RPS training, on standardised values."""

import torch
from torch import Tensor

from fusion_nodes.training.rps_network import RpsNetwork

_MAPPER_WEIGHTS = {
    "accuracy": 1.0,
    "smoothness": 0.01,
    "range": 0.1,
    "velocity": 0.05,
    "diversity": 0.01,
}


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)


def _spread(mask: Tensor, sizes: list[int]) -> Tensor:
    return mask.repeat_interleave(torch.tensor(sizes), dim=-1)


def encoder_loss(
    network: RpsNetwork, inputs: Tensor, clean: Tensor, mask: Tensor, kept: Tensor
) -> Tensor:
    """The paper's |z - T z|^2, with reconstruction and unit variance so that z cannot collapse."""
    encoded = network.encode(inputs)
    latent, present = network.settle(encoded, kept), _spread(mask, network.card.sizes)
    coherence = ((latent - latent @ network.translator.detach().T) ** 2).mean()
    reconstruction = _mean((network.decode(latent) - clean) ** 2, _spread(mask, network.widths))
    counts = present.sum(0).clamp(min=1)
    means = (encoded * present).sum(0) / counts
    variances = ((encoded - means) ** 2 * present).sum(0) / counts
    return (
        0.1 * coherence + reconstruction + (means**2 + ((variances + 1e-4).sqrt() - 1) ** 2).mean()
    )


def translator_loss(network: RpsNetwork, inputs: Tensor, mask: Tensor) -> Tensor:
    """|E_m(x) - T_m E(x)|^2 over the modalities that are there."""
    present = _spread(mask, network.card.sizes)
    with torch.no_grad():
        encoded = network.encode(inputs) * present
    return _mean((encoded - encoded @ network.translator.T) ** 2, present)


def mapper_loss(controls: Tensor, targets: Tensor, inside: Tensor) -> Tensor:
    """For sequences (batch, steps, controls). `inside` is the controls clamped to their range."""
    known, targets = targets.isfinite().float(), targets.nan_to_num()
    pairs = known[:, 1:] * known[:, :-1]
    terms = {
        "accuracy": _mean((controls - targets).abs(), known),
        "smoothness": _mean(controls.diff(2, dim=1) ** 2, pairs[:, 1:] * pairs[:, :-1]),
        "range": ((controls - inside) ** 2).mean(),
        "velocity": _mean((controls.diff(dim=1) - targets.diff(dim=1)).abs(), pairs),
        # Channels should be no more alike than their targets are.
        "diversity": (_likeness(controls * known) - _likeness(targets)).relu().mean(),
    }
    return torch.stack([_MAPPER_WEIGHTS[name] * each for name, each in terms.items()]).sum()


def _likeness(values: Tensor) -> Tensor:
    unit = torch.nn.functional.normalize(values.flatten(0, 1), dim=0)
    return (unit.T @ unit).abs()
