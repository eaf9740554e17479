"""The commit threshold and the candidate ratio, from held-out runs of the real policy."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.arrays import Array
from fusion_nodes.files.trial import Trial
from fusion_nodes.intent.plan import DESTINATION, TARGET
from fusion_nodes.intent.resolve import Recording
from fusion_nodes.intent.settings import Settings
from fusion_nodes.learn.intent.cases import DestinationTrial

_MARGIN = 1.64  # standard errors, so that the rate holds for other people too


def outcomes(runs: Iterable[tuple[Trial, Settings]]) -> Array:
    """Rows of: the highest threshold that commits, whether rightly, and the target's ratio."""
    rows = []
    for trial, settings in runs:
        planner = Recording.of(trial, settings).planner()
        belief = planner.belief_about(
            DESTINATION if isinstance(trial, DestinationTrial) else TARGET
        )
        plan, chances = planner.draft, belief.posterior(0.0).probabilities
        level = 0.0 if plan.unsettled else min(each.level for each in plan.verdicts.values())
        meant = belief.candidates.index[trial.target]
        rows.append((level, chances.argmax() == meant, chances[meant] / chances.max()))
    return np.array(rows)


def lenient(settings: Settings) -> Settings:
    return replace(settings, commit=replace(settings.commit, threshold=0.5))


def commit_threshold(
    levels: Array, right: Array, blocks: NDArray[np.int_], rate: float
) -> float | None:
    """The lowest that keeps wrong commits per commit within the rate.

    Wilson's upper bound must hold over all trials. The next people may be like the worst so far, so
    no block of trials may be over the rate by more than a standard error either.
    """
    order = np.argsort(-levels, kind="stable")
    levels, errors, commits = levels[order], 1 - right[order], np.arange(1, len(levels) + 1)
    wrong, spread = np.cumsum(errors) / commits, _MARGIN**2 / commits
    bound = (wrong + spread / 2 + np.sqrt(spread * (wrong * (1 - wrong) + spread / 4))) / (
        1 + spread
    )
    safe = (bound <= rate) & (levels >= 0.5) & np.append(levels[1:] < levels[:-1], True)
    for block in np.unique(blocks):
        inside = blocks[order] == block
        allowed = rate * np.cumsum(inside)
        safe &= np.cumsum(errors * inside) <= allowed + np.sqrt(allowed * (1 - rate))
    return float(levels[safe][-1]) if safe.any() else None


def candidate_ratio(ratios: Array, rate: float) -> float | None:
    """Split conformal prediction: the target is a candidate in all but that share of trials."""
    rank = len(ratios) - ceil((len(ratios) + 1) * (1 - rate))
    return float(np.sort(ratios)[rank]) if rank >= 0 else None
