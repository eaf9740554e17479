"""Training RPS: encoders and translators in alternation, and then the control mapper."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath
from fusion_nodes.rps.card import Card
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.sampler import Streams
from fusion_nodes.rps.settings import RpsTraining
from fusion_nodes.training import rps_data
from fusion_nodes.training.epochs import Trainer, descend
from fusion_nodes.training.export import weights_in
from fusion_nodes.training.rps_data import Steps
from fusion_nodes.training.rps_losses import encoder_loss, mapper_loss, translator_loss
from fusion_nodes.training.rps_network import RpsNetwork

_FRAMES_PER_BATCH = 256
_FRAMES_PER_EPOCH = 20_000
_WINDOWS_PER_EPOCH = 4000
_FEWEST_BATCHES = 20  # per epoch, so that a short recording still gets enough steps
_EMA_RATE = 0.05  # per batch, of the latent's statistics


class RpsTrainer:
    def __init__(
        self, streams: Streams, settings: RpsTraining, seed: int = 0, base: FilePath | None = None
    ) -> None:
        """With `base`, that model is adapted: its sizes hold, and its T is frozen."""
        self.settings, self._seed, self._frozen = settings, seed, base is not None
        card = rps_data.card_for(streams, settings)
        old = RpsModel(base) if base else None
        card = _adapted(card, old.card) if old else card
        self.train, self.validation = rps_data.split(streams, card, seed)
        torch.manual_seed(seed)
        self.network = RpsNetwork(card)
        self._frames = rps_data.joined(self.train)
        self._standardise()
        if base and old:
            self._inherit(old, weights_in(base))

    def fit(
        self, report: Callable[[str], None] = lambda _: None, checkpoint: Path | None = None
    ) -> RpsNetwork:
        network, settings = self.network, self.settings
        fingerprint = sha256(repr((settings, self._seed, network.card)).encode())
        for each in (*self._frames, *network.state_dict().values()):
            fingerprint.update(each.numpy().tobytes())
        trainer = Trainer(network, self._seed, report, checkpoint, fingerprint.hexdigest())
        coders = [*network.encoders.parameters(), *network.decoders.parameters()]
        first = [
            torch.optim.Adam(each, settings.encoder_rate, weight_decay=1e-4, fused=True)
            for each in (coders, [network.translator])
        ]
        held = self._standard(rps_data.joined(self.validation))
        held = held.at(slice(None, None, 1 + len(held.mask) // _FRAMES_PER_EPOCH))

        def coherence_loss() -> float:
            both = encoder_loss(network, held.features, held.features, held.mask, held.mask)
            return float(both + 0.1 * translator_loss(network, held.features, held.mask))

        mapper = torch.optim.AdamW(
            [*network.gru.parameters(), *network.head.parameters()],
            settings.mapper_rate,
            weight_decay=1e-5,
            fused=True,
        )
        with threadpool_limits(1):  # the networks are too small for threads to pay
            trainer.run(
                "encoders",
                first,
                settings.encoder_epochs,
                lambda: self._alternate(*first),
                coherence_loss,
                settings.patience,
            )
            trainer.run(
                "mapper",
                [mapper],
                settings.mapper_epochs,
                lambda: self._map(mapper),
                lambda: float((self.errors() / network.control_scale).mean()),
                slack=0.15,
            )
        return network

    @torch.no_grad()
    def errors(self, without: int | None = None) -> Tensor:
        """Each control's mean absolute error on whole validation sequences, in its own unit."""
        network, sums, counts = self.network, torch.zeros(1), torch.zeros(1)
        ordered = sorted(self.validation, key=lambda each: len(each.mask))
        for start in range(0, len(ordered), 256):
            batch = self._standard(rps_data.padded(ordered[start : start + 256]))
            if without is not None:
                batch.mask[..., without] = 0
            latents = network.settle(network.encode(batch.features), batch.mask)
            errors = (
                network.map(latents, batch.mask, 0 * batch.mask[..., :1], None)[0] - batch.targets
            ).abs()
            sums, counts = sums + errors.nansum((0, 1)), counts + errors.isfinite().sum((0, 1))
        return sums / counts * network.control_scale

    def _standardise(self) -> None:
        network, frames = self.network, self._frames
        present = frames.mask.repeat_interleave(torch.tensor(network.widths), dim=-1) > 0
        for name, values in (
            ("input", frames.features.masked_fill(~present, torch.nan)),
            ("control", frames.targets),
        ):
            mean = values.double().nanmean(0).nan_to_num()
            scale = ((values - mean) ** 2).nanmean(0).sqrt().nan_to_num()
            network.get_buffer(f"{name}_mean").copy_(mean)
            network.get_buffer(f"{name}_scale").copy_(torch.where(scale > 1e-6, scale, 1.0))

    def _standard(self, steps: Steps) -> Steps:
        network = self.network
        return Steps(
            network.standardised(steps.features),
            steps.mask,
            (steps.targets - network.control_mean) / network.control_scale,
        )

    def _inherit(self, old: RpsModel, weights: dict[str, Tensor]) -> None:
        """Takes T, and each encoder and the mapper where they still fit."""
        card = self.network.card
        pairs = enumerate(zip(card.modalities.items(), old.card.modalities.items(), strict=True))
        same = [
            f"encoders.{at}."
            for at, ((name, new), (old_name, each)) in pairs
            if (name, new.features) == (old_name, each.features)
        ]
        same += ["gru.", *(["head."] if list(card.controls) == list(old.card.controls) else [])]
        self.network.load_state_dict(
            {name: each for name, each in weights.items() if name.startswith(tuple(same))},
            strict=False,
        )
        self.network.translator.data = torch.tensor(old.fixed_point.translator, dtype=torch.float32)

    def _batches(
        self, steps: Steps, size: int, most: int
    ) -> list[tuple[Steps, Tensor, Tensor, Tensor]]:
        """Each with its noisy inputs, the modalities kept, and the signs of its mirroring."""
        settings, count = self.settings, len(steps.mask)
        wanted = max(min(count, most), _FEWEST_BATCHES * size)
        order = torch.cat([torch.randperm(count) for _ in range(-(-wanted // count))])[:wanted]
        batches = []
        for chosen in torch.split(order, size):
            batch = self._standard(steps.at(chosen))
            each = (len(chosen), *[1] * (batch.mask.ndim - 2))
            signs = 1.0 - 2 * (torch.rand(*each, 1) < 0.5 * settings.mirror)
            batch = Steps(batch.features * signs, batch.mask, batch.targets * signs)
            kept = batch.mask * (torch.rand(*each, batch.mask.shape[-1]) >= settings.dropout)
            kept = torch.where(kept.any(-1, keepdim=True), kept, batch.mask)
            batches.append(
                (
                    batch,
                    batch.features + settings.noise * torch.randn_like(batch.features),
                    kept,
                    signs,
                )
            )
        return batches

    def _alternate(
        self, encoders: torch.optim.Optimizer, translators: torch.optim.Optimizer
    ) -> None:
        network = self.network
        batches = self._batches(self._frames, _FRAMES_PER_BATCH, _FRAMES_PER_EPOCH)
        for batch, noisy, kept, _ in batches:
            descend(encoders, encoder_loss(network, noisy, batch.features, batch.mask, kept))
        for batch, noisy, kept, _ in batches:
            if not self._frozen:
                descend(translators, translator_loss(network, noisy, batch.mask))
                network.project(self.settings.sigma_max)
            with torch.no_grad():
                latent = network.settle(network.encode(noisy), kept)
                network.latent_mean.lerp_(latent.mean(0), _EMA_RATE)
                network.latent_variance.lerp_(latent.var(0, correction=0), _EMA_RATE)

    def _map(self, optimiser: torch.optim.Optimizer) -> None:
        network, settings = self.network, self.settings
        ranges = network.card.controls.values()
        low, high = (
            (torch.tensor([getattr(each, end) for each in ranges]) - network.control_mean)
            / network.control_scale
            for end in ("low", "high")
        )
        is_cut, carried = max(len(each.mask) for each in self.train) > settings.window, None
        for batch, noisy, kept, signs in self._batches(
            rps_data.windows(self.train, settings.window, True), settings.batch, _WINDOWS_PER_EPOCH
        ):
            with torch.no_grad():
                latents = network.settle(network.encode(noisy), kept)
            # A robot runs for hours, so half of the windows start from a state that has been
            # running.
            start = (
                carried[:, : len(signs)] * (torch.rand(len(signs), 1) < 0.5)
                if carried is not None
                else None
            )
            controls, hidden = network.map(
                latents, kept, (signs < 0).expand(-1, kept.shape[1], 1), start
            )
            carried = hidden.detach() if is_cut else None
            descend(
                optimiser,
                mapper_loss(
                    controls, batch.targets, (controls.detach() * signs).clamp(low, high) * signs
                ),
            )


def _adapted(card: Card, old: Card) -> Card:
    """A new modality takes the place of one that has gone."""
    if len(card.modalities) != len(old.modalities):
        raise BadInput(
            f"--from: T is made for {len(old.modalities)} modalities, "
            f"and these data have {len(card.modalities)}."
        )
    new = iter(name for name in card.modalities if name not in old.modalities)
    names = [name if name in card.modalities else next(new) for name in old.modalities]
    modalities = {
        name: replace(card.modalities[name], latent=size)
        for name, size in zip(names, old.sizes, strict=True)
    }
    return replace(
        old,
        modalities=modalities,
        controls=card.controls,
        period=card.period,
        simulated=card.simulated,
    )
