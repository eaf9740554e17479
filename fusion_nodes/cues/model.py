"""What every cue model shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from fusion_nodes.arrays import TINY, Array, Mask, ones, total
from fusion_nodes.cues.evidence import TRACE, Evidence
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.sources import CueSource, StreamSource

# Enough for a lone ray on nothing to make "none of these" the likelier reading, and no more.
MISS_ODDS = 12.0


# Each sample's share for each hypothesis (samples, K), and for something else (samples,).
# What they leave short of 1 says nothing.
type Shares = tuple[Array, Array]


class Hypotheses(Protocol):
    """What a cue model needs to know of the things that may be meant."""

    ids: Sequence[str]
    frame: str
    hidden: Mask | None  # those that no ray is taken to be on

    @property
    def index(self) -> Mapping[str, int]: ...
    @property
    def labels(self) -> Sequence[Mapping[str, float]]: ...
    @property
    def positions(self) -> Array: ...
    @property
    def has_positions(self) -> bool: ...
    @property
    def radii(self) -> Array: ...
    @property
    def decoys(self) -> Sequence[Any] | Array: ...

    def positions_at(self, times: Sequence[float]) -> Array: ...


@dataclass
class CueModel[S: CueSource]:
    """Turns one source's samples into Evidence, with its settings and what was fitted for it."""

    name: str
    source: S
    fitted: Model


class StreamModel[T: StreamSource](CueModel[T]):
    """A source that sends samples over time. A subclass gives each sample's shares."""

    def shares(self, samples: Sequence[Any], hypotheses: Hypotheses) -> Shares:
        raise NotImplementedError

    def usable(self, samples: list[Any], hypotheses: Hypotheses) -> list[Any]:
        """The samples that say anything about the hypotheses."""
        return samples

    def evidence(
        self, samples: Sequence[Any], hypotheses: Hypotheses, shares: Shares, emphasis: Array | None
    ) -> Evidence:
        return self.pooled(samples, shares, emphasis).reweighed(self.source.weight)

    def timed_evidence(self, samples: Sequence[Any], shares: Shares, start: float) -> Evidence:
        """The sum of the samples' log-likelihoods, each with the fitted weight of its lag."""
        timing, named = self.fitted.timing[self.name], shares[0]
        lags = np.array([each.time - start for each in samples])
        weights = np.asarray(timing.weights) @ timing.shares(lags)
        logits = weights @ np.log(self.likelihoods(named, named.shape[-1]) + TRACE)
        cue = self.pooled(samples, shares, np.maximum(weights, 0) + 1e-9)
        return cue.reweighed(self.source.weight, logits)

    def likelihoods(self, named: Array, count: Any) -> Array:
        return likelihoods_of(named, self.source.reliability, count)

    def pooled(
        self, samples: Sequence[Any], shares: Shares, emphasis: Array | None = None
    ) -> Evidence:
        """The mean over the samples: the person meant the target at one of those moments."""
        named, misses = shares
        emphasis = ones(len(samples)) if emphasis is None else emphasis
        summed = emphasis.dot(named) + TINY
        mass, scale = total(summed), self.source.reliability / total(emphasis)
        times = [sample.time for sample in samples]
        miss = float(emphasis.dot(misses)) * scale
        return Evidence(
            self.name,
            min(times),
            max(times),
            summed / mass,
            mass * scale,
            miss,
            MISS_ODDS,
            self.source.theta,
        )


def likelihoods_of(named: Array, reliability: float, count: Any) -> Array:
    """r times the shares, and the rest spread evenly."""
    return reliability * named + (1 - reliability * total(named)) / count
