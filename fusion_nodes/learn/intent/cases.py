"""Labelled trials as the engine sees them, and their folds for cross-validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.errors import BadInput
from fusion_nodes.files.trial import Trial
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.plan import DESTINATION, TARGET
from fusion_nodes.intent.resolve import Recording
from fusion_nodes.intent.settings import Settings

FOLDS = 5
_RUN = 20  # neighbouring trials are often alike, so they share a fold


class DestinationTrial(Trial):
    """A trial seen as a case about its destination, which is then its `target`."""


def belief_of(trial: Trial, settings: Settings) -> Belief:
    role = DESTINATION if isinstance(trial, DestinationTrial) else TARGET
    return Recording.of(trial, settings).planner().belief_about(role)


def labelled(trials: Sequence[Trial], settings: Settings) -> list[Trial]:
    """Those with a target, which must be one of their hypotheses, and their destinations."""
    kept = [trial for trial in trials if trial.target]
    if not kept:
        raise BadInput(f"{trials[0].place}: no trial has a `target`. Add the id that was meant.")
    cases = []
    for trial in kept:
        if trial.target not in (settings.hypotheses or [each.id for each in trial.objects]):
            raise BadInput(
                f"{trial.place}: the target '{trial.target}' is not one of its hypotheses."
            )
        cases.append(trial)
        if trial.destination:
            second = replace(DestinationTrial(**vars(trial)), target=trial.destination)
            belief = belief_of(second, settings)
            if belief.slot == DESTINATION and second.target in belief.candidates.index:
                cases.append(second)
    return cases


class Cases:
    """Arrays have shape (trials, most hypotheses); `listed` marks the cells that are used."""

    def __init__(self, trials: Sequence[Trial], settings: Settings) -> None:
        self.trials, self.settings = trials, settings
        self.beliefs = [belief_of(trial, settings) for trial in trials]
        for trial, belief in zip(trials, self.beliefs, strict=True):
            if trial.target not in belief.candidates.index:
                raise BadInput(
                    f"{trial.place}: the target '{trial.target}' is ignored. Change objects.ignore."
                )
        self.counts = np.array([len(belief.candidates.ids) for belief in self.beliefs])
        self.listed: Mask = np.arange(self.counts.max()) < self.counts[:, None]
        self.targets = np.array(
            [
                each.candidates.index[trial.target]
                for trial, each in zip(trials, self.beliefs, strict=True)
            ]
        )
        self.existence = np.log(self.padded([belief.existence for belief in self.beliefs], 1.0))
        groups = [trial.group for trial in trials]
        self.folds = _folds(groups)
        # Sets that may differ: people if they are named, or else stretches of the file.
        self.blocks = (
            self.folds if len(set(groups)) > 1 else np.arange(len(trials)) * 10 // len(trials)
        )

    def __len__(self) -> int:
        return len(self.trials)

    @property
    def fixed_ids(self) -> Sequence[str]:
        """The hypotheses, if every trial has the same."""
        ids = self.beliefs[0].candidates.ids
        return ids if all(belief.candidates.ids == ids for belief in self.beliefs) else ()

    def padded(self, blocks: Sequence[Array], fill: float, axis: int = 0) -> Array:
        """Stacks blocks whose `axis` runs over hypotheses. With axis 1, their rows are joined."""
        width = self.listed.shape[1]

        def widened(block: Array) -> Array:
            if block.shape[axis] == width:
                return block
            margins = [
                (0, width - size if at == axis else 0) for at, size in enumerate(block.shape)
            ]
            return np.pad(block, margins, constant_values=fill)

        wide = [widened(block) for block in blocks]
        return np.concatenate(wide) if axis else np.array(wide)


def _folds(groups: Sequence[str]) -> NDArray[np.int_]:
    """Each person is in one fold, and the folds are about the same size."""
    if len(set(groups)) < 2:
        run = max(1, min(_RUN, len(groups) // (2 * FOLDS)))
        return np.arange(len(groups)) // run % FOLDS
    sizes, fold_of = [0] * FOLDS, {}
    for group, size in Counter(groups).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return np.array([fold_of[group] for group in groups])
