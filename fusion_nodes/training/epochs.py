"""The loop that every training stage shares: schedule, early stopping, and resuming."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import cos, inf, pi
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch

from fusion_nodes.files.atomic import atomically

_WARM_UP = 5  # epochs
_SAVE_PERIOD = 2.0  # s


@dataclass
class Trainer:
    """An interrupted run that is started again gives the same weights as one that was not."""

    network: torch.nn.Module
    seed: int
    report: Callable[[str], None]
    checkpoint: Path | None = None
    fingerprint: str = ""  # of the data and the settings; another run's checkpoint is ignored

    def __post_init__(self) -> None:
        self._stage = 0
        self._arrays, self._position = self._load()

    def run(
        self,
        name: str,
        optimisers: Sequence[torch.optim.Optimizer],
        epochs: int,
        train: Callable[[], None],
        validate: Callable[[], float],
        patience: float = inf,
        slack: float = 0.0,
    ) -> None:
        """Leaves the network with the last weights whose validation loss was near the least.

        A few people's loss is noisy, so with some `slack` it only guards against overfitting.
        """
        self._stage += 1
        first, least, best_epoch, best = 0, inf, -1, self._weights()
        rates = [optimiser.defaults["lr"] for optimiser in optimisers]
        if self._position and self._position["stage"] > self._stage:
            return
        if self._position and self._position["stage"] == self._stage:
            first, least, best_epoch = (
                self._position[key] for key in ("epoch", "least", "best_epoch")
            )
            best = self._restore(optimisers)
            self.report(f"{name}: resuming after epoch {first}")
        saved, warm_up = -inf, min(_WARM_UP, epochs // 4)
        for epoch in range(first, epochs):
            if epoch - best_epoch > patience:
                break
            torch.manual_seed(hash((self.seed, self._stage, epoch)) % 2**63)
            share = (
                (epoch + 1) / (warm_up + 1)
                if epoch < warm_up
                else (1 + cos(pi * (epoch - warm_up) / (epochs - warm_up))) / 2
            )
            for optimiser, rate in zip(optimisers, rates, strict=True):
                optimiser.param_groups[0]["lr"] = rate * share
            self.network.train()
            train()
            self.network.eval()
            with torch.no_grad():
                loss = validate()
            if loss < least * (1 + slack):
                least, best_epoch, best = min(loss, least), epoch, self._weights()
            if monotonic() - saved >= _SAVE_PERIOD:
                saved = monotonic()
                self._save(
                    {
                        "stage": self._stage,
                        "epoch": epoch + 1,
                        "least": least,
                        "best_epoch": best_epoch,
                    },
                    best,
                    optimisers,
                )
                self.report(
                    f"{name}: epoch {epoch + 1} of at most {epochs}, validation loss {loss:.4f}"
                )
        self.network.load_state_dict(best)
        self.network.eval()

    def _weights(self) -> dict[str, torch.Tensor]:
        return {name: each.clone() for name, each in self.network.state_dict().items()}

    def _save(
        self,
        position: dict[str, Any],
        best: dict[str, torch.Tensor],
        optimisers: Sequence[torch.optim.Optimizer],
    ) -> None:
        if self.checkpoint:
            groups = {"now": self._weights(), "best": best}
            for at, optimiser in enumerate(optimisers):
                groups |= {
                    f"optimiser {at} {key}": each
                    for key, each in optimiser.state_dict()["state"].items()
                }
            arrays: Any = {
                f"{group}/{name}": each.numpy()
                for group, own in groups.items()
                for name, each in own.items()
            }
            with atomically(self.checkpoint) as draft, draft.open("wb") as file:
                np.savez(
                    file,
                    position=json.dumps(position | {"fingerprint": self.fingerprint}),
                    **arrays,
                )

    def _load(self) -> tuple[dict[str, dict[str, torch.Tensor]], dict[str, Any]]:
        groups: dict[str, dict[str, torch.Tensor]] = {}
        if not (self.checkpoint and self.checkpoint.exists()):
            return groups, {}
        try:
            with np.load(self.checkpoint) as arrays:
                position = json.loads(str(arrays["position"]))
                if position["fingerprint"] == self.fingerprint:
                    for key in set(arrays) - {"position"}:
                        group, _, name = key.partition("/")
                        groups.setdefault(group, {})[name] = torch.tensor(arrays[key])
                    return groups, position
        except Exception:  # a damaged file may raise anything
            pass
        self.report(f"{self.checkpoint} is not from this run, so training starts afresh")
        return {}, {}

    def _restore(self, optimisers: Sequence[torch.optim.Optimizer]) -> dict[str, torch.Tensor]:
        self.network.load_state_dict(self._arrays["now"])
        for at, optimiser in enumerate(optimisers):
            prefix = f"optimiser {at} "
            state = {
                int(group.removeprefix(prefix)): own
                for group, own in self._arrays.items()
                if group.startswith(prefix)
            }
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return self._arrays["best"]


def descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0, foreach=True)
    optimiser.step()
