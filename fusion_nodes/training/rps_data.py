"""Recordings on the model's grid of steps, split for validation and cut into windows."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fusion_nodes.errors import BadInput
from fusion_nodes.rps.card import Card, ControlRange
from fusion_nodes.rps.sampler import Recording, Streams, steps, usual_interval
from fusion_nodes.rps.settings import RpsTraining
from fusion_nodes.sim import SIMULATED

_VALIDATION = 0.1
_LONGEST_INTERVAL = 2.0  # s; with more, a control would long outlive its inputs
_SHORTEST_PERIOD = 0.01  # s


class Steps(NamedTuple):
    """The last axis is features, modalities and controls. NaN is no target."""

    features: Tensor
    mask: Tensor
    targets: Tensor

    def at(self, index: slice | Tensor) -> "Steps":
        return Steps(*(each[index] for each in self))


def on_grid(recording: Recording, card: Card) -> Steps:
    features: list[Any] = []
    masks, rows = [], []
    for step in steps(recording, card.modalities, card.period):
        if isinstance(step, int):
            rows.append(max(len(features) - 1, 0))
        else:
            features.append(step[0].copy())
            masks.append(step[1])
    targets = np.full((len(features), len(card.controls)), np.nan)
    row, control = np.nonzero(~np.isnan(recording.targets))
    targets[np.array(rows)[row], control] = recording.targets[row, control]
    return Steps(
        *(torch.tensor(np.array(each), dtype=torch.float32) for each in (features, masks, targets))
    )


def split(streams: Streams, card: Card, seed: int) -> tuple[list[Steps], list[Steps]]:
    """Validation gets whole people, or else whole sequences, or else the end of the only one."""
    sequences = [on_grid(each, card) for each in streams.recordings]
    units = [each.group for each in streams.recordings]
    units = units if len(set(units)) > 2 else [str(at) for at in range(len(units))]
    if len(units) > 2:
        names = np.random.default_rng(seed).permutation(sorted(set(units)))
        held = set(names[: max(1, round(_VALIDATION * len(names)))])
        parts = [
            [each for each, unit in zip(sequences, units, strict=True) if (unit in held) == side]
            for side in (False, True)
        ]
    else:
        cuts = [round(len(each.mask) * (1 - _VALIDATION)) for each in sequences]
        parts = [
            [
                each.at(slice(cut, None) if side else slice(cut))
                for each, cut in zip(sequences, cuts, strict=True)
            ]
            for side in (False, True)
        ]
    if not all(joined(part).targets.isfinite().sum(0).min() >= 2 for part in parts):
        raise BadInput("There are too few control targets to train and validate on. Record more.")
    return parts[0], parts[1]


def joined(sequences: list[Steps]) -> Steps:
    return Steps(*map(torch.cat, zip(*sequences, strict=True)))


def padded(sequences: list[Steps]) -> Steps:
    columns = zip(*sequences, strict=True)
    return Steps(
        *(
            pad_sequence(list(each), True, fill)
            for each, fill in zip(columns, (0.0, 0.0, np.nan), strict=True)
        )
    )


def windows(sequences: list[Steps], length: int, shifted: bool = False) -> Steps:
    """Shape (windows, steps, ...). Shifted, long sequences are cut at other places each time."""
    pieces = []
    for each in sequences:
        count = len(each.mask)
        first = int(torch.randint(length, ())) if shifted and count > 2 * length else 0
        pieces += [each.at(slice(start, start + length)) for start in range(first, count, length)]
    return padded(pieces)


def card_for(streams: Streams, settings: RpsTraining) -> Card:
    if not streams.controls:
        raise BadInput("There is nothing to learn. Add a column control.<name>.")
    if not all(each.isdecimal() and 0 < int(each) <= 1024 for each in settings.latent or "?"):
        raise BadInput("latent must list sizes from 1 to 1024, as in [64, 16].")
    for name in streams.modalities:
        if all(np.isnan(each.inputs[name]).all() for each in streams.recordings):
            raise BadInput(f"{name} has no samples. Remove its columns.")
    sizes = [
        int(settings.latent[min(at, len(settings.latent) - 1)])
        for at in range(len(streams.modalities))
    ]
    quickest = min(usual_interval(streams.recordings, name) for name in streams.modalities)
    if quickest > _LONGEST_INTERVAL:
        raise BadInput(f"The samples are {quickest:g} s apart. Give `time` in seconds.")
    return Card(
        {
            name: replace(each, latent=size)
            for (name, each), size in zip(streams.modalities.items(), sizes, strict=True)
        },
        {name: _range(streams, at, name) for at, name in enumerate(streams.controls)},
        settings.period or max(quickest, _SHORTEST_PERIOD),
        settings.alpha,
        settings.fixed_point,
        settings.hidden,
        settings.gru,
        settings.layers,
        settings.ema_time,
        any(each.group.startswith(SIMULATED) for each in streams.recordings),
    )


def _range(streams: Streams, at: int, name: str) -> ControlRange:
    values, speeds = [], [np.zeros(1)]
    for each in streams.recordings:
        given = ~np.isnan(each.targets[:, at])
        values.append(each.targets[given, at])
        speeds.append(np.abs(np.diff(values[-1])) / np.maximum(np.diff(each.times[given]), 1e-3))
    every = np.concatenate(values)
    if not len(every):
        raise BadInput(f"control.{name} has no targets. Remove its column.")
    span = float(np.ptp(every))
    # Targets that jump, or never move, say nothing of a safe speed: cross the range in 0.2 to 1 s.
    speed = float(np.clip(np.percentile(np.concatenate(speeds), 99.9), span, 5 * span))
    return ControlRange(float(every.min()), float(every.max()), float(np.median(every)), speed)
