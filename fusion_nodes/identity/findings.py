"""From a verdict to a posterior over the gallery, and the forensic report that explains it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from math import exp, log, tanh

import numpy as np

from fusion_nodes.arrays import Array, softmax
from fusion_nodes.identity.judges import Verdict

CONFLICT_GAP = 0.3
_LISTED = 10  # identities in a posterior


def _probability(llr: float) -> float:
    return (1 + tanh(llr / 2)) / 2


@dataclass
class Finding:
    ids: Sequence[str]  # the likeliest, best first
    probabilities: Array
    unknown: float
    match_probability: float
    scores: Mapping[str, float]
    weights: Mapping[str, float]
    contributions: Mapping[int, float]

    @property
    def conflicts(self) -> list[tuple[str, str, float]]:
        """(for, against, gap). A modality that is only weak, and leans the same way, is none."""
        pairs = permutations(self.scores.items(), 2)
        return [
            (a, b, high - low)
            for (a, high), (b, low) in pairs
            if high - low > CONFLICT_GAP and low < 0.5
        ]

    @property
    def conflict(self) -> float:
        return max((gap for _, _, gap in self.conflicts), default=0.0)

    @property
    def confidence(self) -> float:
        return float(self.probabilities[0]) * (1 - self.unknown) * (1 - self.conflict)

    @property
    def agreement(self) -> float:
        gaps = [abs(a - b) for a, b in combinations(self.scores.values(), 2)]
        return 1 - sum(gaps) / max(len(gaps), 1)

    @property
    def suspect(self) -> str:
        return max(self.scores, key=self.scores.__getitem__) if self.conflicts else ""


def finding_of(verdict: Verdict, unknown_prior: float) -> Finding:
    """Each enrolled person has an equal share of what the prior leaves to them."""
    llrs, count = verdict.llrs, len(verdict.ids)
    most = float(llrs[verdict.best])
    odds = np.exp(llrs - most)
    rivals = np.flatnonzero(odds > 1e-4) if count > _LISTED else np.arange(count)
    listed = rivals[np.argsort(-llrs[rivals], kind="stable")[:_LISTED]]
    stranger = exp(min(log(unknown_prior / (1 - unknown_prior) * count) - most, 700))
    return Finding(
        [verdict.ids[at] for at in listed.tolist()],
        softmax(llrs[listed].astype(float)),
        min(max(1 - float(odds[listed].sum()) / (float(odds.sum()) + stranger), 0.0), 1.0),
        _probability(most),
        {name: _probability(each) for name, each in verdict.own.items()},
        verdict.weights,
        verdict.contributions,
    )
