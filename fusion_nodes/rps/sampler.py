"""Streams at their own rates, read at the model's period. Training, `run` and the node share it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.rps.card import Modality

_LONGEST_GAP = 1000  # steps; a longer pause in a recording is skipped


@dataclass
class Recording:
    """One sequence. NaN is no sample, or no target."""

    name: str
    group: str
    times: Array
    inputs: dict[str, Array]  # (rows, features), by modality
    targets: Array  # (rows, controls)


@dataclass
class Streams:
    modalities: dict[str, Modality]
    controls: list[str]
    recordings: list[Recording]


class Sampler:
    """Holds each modality's newest sample until it is stale."""

    def __init__(self, modalities: Mapping[str, Modality]) -> None:
        ends = list(accumulate((len(each.features) for each in modalities.values()), initial=0))
        self._slices = {
            name: slice(*span) for name, span in zip(modalities, pairwise(ends), strict=True)
        }
        self.features = np.zeros(ends[-1], np.float32)
        self.max_ages = {name: each.max_age for name, each in modalities.items()}
        self._times = dict.fromkeys(modalities, -inf)

    def add(self, modality: str, values: Sequence[float] | Array, time: float) -> None:
        self.features[self._slices[modality]] = values
        self._times[modality] = time

    def present(self, time: float) -> tuple[bool, ...]:
        return tuple(time - last <= self.max_ages[name] for name, last in self._times.items())


def steps(
    recording: Recording, modalities: Mapping[str, Modality], period: float
) -> Iterator[tuple[Any, tuple[bool, ...]] | int]:
    """Each step's features and mask and, after the steps that it may know of, each row's number."""
    sampler, slack = Sampler(modalities), period / 4
    given = {name: values for name, values in recording.inputs.items() if name in modalities}
    sampled = {name: (~np.isnan(values[:, 0])).tolist() for name, values in given.items()}
    times = recording.times.tolist()
    due = times[0]
    for row, time in enumerate(times):
        due = time if time - due > _LONGEST_GAP * period else due
        while due < time - slack:
            yield sampler.features, sampler.present(due)
            due += period
        for name, values in given.items():
            if sampled[name][row]:
                sampler.add(name, values[row], time)
        # A step waits for the last row that is on time, as the node waits for its messages.
        if due <= time + slack and not (row + 1 < len(times) and times[row + 1] <= due + 1e-6):
            yield sampler.features, sampler.present(due)
            due += period
        yield row


def described(
    inputs: Mapping[str, Sequence[str]], recordings: Sequence[Recording]
) -> dict[str, Modality]:
    """A sample holds for its modality's usual interval, with room for jitter."""
    intervals = {name: usual_interval(recordings, name) for name in inputs}
    return {
        name: Modality(list(inputs[name]), round(max(1.5 * each, each + 0.15), 6))
        for name, each in intervals.items()
    }


def usual_interval(recordings: Sequence[Recording], modality: str) -> float:
    gaps = np.concatenate(
        [np.diff(each.times[~np.isnan(each.inputs[modality][:, 0])]) for each in recordings]
    )
    return round(float(np.median(gaps[gaps > 0])), 6) if (gaps > 0).any() else 1.0
