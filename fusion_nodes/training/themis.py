"""Training Themis on people's embeddings, with modality dropout and spoofed examples."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.nn.functional import normalize, softplus

from fusion_nodes.errors import BadInput
from fusion_nodes.identity.embeddings import Embeddings
from fusion_nodes.identity.judges import TEMPLATE_LOG_VARIANCE
from fusion_nodes.identity.settings import ThemisTraining
from fusion_nodes.sim import SIMULATED
from fusion_nodes.training.epochs import Trainer, descend
from fusion_nodes.training.themis_network import ThemisNetwork

_FEWEST_PEOPLE = 20
_BATCH, _BATCHES = 96, 100
_ENROLLED = 3  # the most samples in a template
_LONGEST = 5  # observations in a belief


class ThemisTrainer:
    def __init__(self, embeddings: Embeddings, settings: ThemisTraining, seed: int = 0) -> None:
        self._embeddings, self._settings, self._seed = embeddings, settings, seed
        rows = [each for each in embeddings.rows_by_person() if len(each) > 1]
        if len(rows) < _FEWEST_PEOPLE:
            raise BadInput(
                f"Training needs {_FEWEST_PEOPLE} or more people with two samples each. "
                "Try 'fusion identity calibrate'."
            )
        torch.manual_seed(seed)
        self.network = ThemisNetwork(
            {name: each.shape[1] for name, each in embeddings.values.items()}, settings
        )
        self._widths = torch.tensor(list(self.network.sizes.values()))
        self._features = torch.tensor(np.hstack(list(embeddings.values.values())))
        self._noise, self._present = (
            torch.tensor(embeddings.log_variances),
            torch.tensor(embeddings.present).float(),
        )
        self._rows, self._counts = (
            torch.tensor(np.concatenate(rows)),
            torch.tensor([len(each) for each in rows]),
        )
        self._starts = self._counts.cumsum(0) - self._counts
        self._held, self._taught = torch.randperm(len(rows)).tensor_split([max(len(rows) // 10, 5)])

    def fit(
        self, report: Callable[[str], None] = lambda _: None, checkpoint: Path | None = None
    ) -> bytes:
        """Gives the ONNX file."""
        digest, settings = self._embeddings.digest(), self._settings
        optimiser = torch.optim.AdamW(
            self.network.parameters(), settings.rate, weight_decay=1e-2, fused=True
        )

        def train() -> None:
            for _ in range(_BATCHES):
                descend(optimiser, self.loss(self._taught))

        def validate() -> float:
            torch.manual_seed(0)
            return sum(float(self.loss(self._held)) for _ in range(20)) / 20

        with threadpool_limits(1):
            trainer = Trainer(
                self.network, self._seed, report, checkpoint, repr((digest, settings, self._seed))
            )
            trainer.run("themis", [optimiser], settings.epochs, train, validate)
        extractors = self._embeddings.extractors
        simulated = any(each.startswith(SIMULATED) for each in extractors.values())
        return self.network.onnx(
            {"extractors": extractors, "simulated": simulated, "trained_on": digest}
        )

    def loss(self, people: Tensor) -> Tensor:
        """On a random batch of these people, seen through one random subset of the modalities."""
        settings, network = self._settings, self.network
        people = people[torch.randperm(len(people))[:_BATCH]]
        draws = torch.rand(len(self._widths))
        used = ((draws >= settings.dropout) | (draws == draws.max())).float()
        counts, turn = self._counts[people, None], torch.randint(1 << 20, (len(people), 1))
        enrolled = (counts // 2).clamp(max=_ENROLLED)

        def rows(offsets: Tensor) -> Tensor:
            return self._rows[self._starts[people, None] + (turn + offsets) % counts]

        templates = self._templates(rows(torch.arange(_ENROLLED) % enrolled), used)
        # Observations often repeat, as they do in a node, and must not add up when they do.
        steps = int(torch.randint(1, _LONGEST + 1, ()))
        fresh = torch.randint(1 << 20, (len(people), steps if torch.rand(()) < 0.3 else 1))
        seen = rows(enrolled + fresh % (counts - enrolled)).expand(-1, steps)
        probes = self._probes(self._features[seen], self._noise[seen], self._present[seen] * used)

        logits, same = network.match(probes, templates), torch.eye(len(people), dtype=torch.bool)
        wrongness = softplus(torch.where(same, -logits, logits))
        bce = (wrongness[same].mean() + wrongness[~same].mean()) / 2
        if used.sum() >= 3 and settings.spoofing:
            bce = (
                bce
                + settings.spoofing
                * softplus(
                    network.match(self._spoofed(seen[:, :1], used), templates).diagonal()
                ).mean()
            )
        cosines = probes @ templates.T
        triplet = (
            (cosines.masked_fill(same, -1).amax(1) - cosines.diagonal() + settings.margin)
            .relu()
            .mean()
        )
        miscalibration = (torch.sigmoid(logits.abs()) - ((logits > 0) == same).float()) ** 2
        calibration = (miscalibration[same].mean() + miscalibration[~same].mean()) / 2
        return (
            settings.bce_weight * bce
            + settings.triplet_weight * triplet
            + settings.calibration_weight * calibration
        )

    def _templates(self, rows: Tensor, used: Tensor) -> Tensor:
        parts = torch.split(self._features[rows].sum(1), self._widths.tolist(), dim=-1)
        features, trust = (
            torch.cat([normalize(each, dim=-1) for each in parts], dim=-1),
            self._present[rows].amax(1) * used,
        )
        return self._probes(
            features[:, None],
            torch.full_like(trust, TEMPLATE_LOG_VARIANCE)[:, None],
            trust[:, None],
        )

    def _probes(self, features: Tensor, noise: Tensor, trust: Tensor) -> Tensor:
        belief = torch.zeros(len(features), self.network.size)
        for step in range(features.shape[1]):
            identity, belief, _ = self.network(
                features[:, step], noise[:, step], trust[:, step], belief
            )
        return identity

    def _spoofed(self, rows: Tensor, used: Tensor) -> Tensor:
        """Each person's neighbour in the batch, with one modality that is the person's own."""
        faked = torch.nn.functional.one_hot(torch.multinomial(used, len(rows), True), len(used))[
            :, None
        ].bool()
        others = rows.roll(1, 0)
        features = torch.where(
            faked.repeat_interleave(self._widths, dim=-1),
            self._features[rows],
            self._features[others],
        )
        noise, present = (
            torch.where(faked, each[rows], each[others]) for each in (self._noise, self._present)
        )
        return self._probes(features, noise, present * used)
