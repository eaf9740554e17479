"""Tuning each rule on the pool's held-out likelihoods, and scoring it by cross-validation."""

from dataclasses import dataclass, field
from math import pi

import numpy as np
from scipy.optimize import minimize

from fusion_nodes.arrays import Array, Mask, softmax
from fusion_nodes.learn.intent.angles import Angle, search_angles
from fusion_nodes.learn.intent.observables import fit_observables, fuse_present
from fusion_nodes.learn.intent.pool import Pool
from fusion_nodes.learn.intent.terms import ScoresTerm
from fusion_nodes.rules import RULES
from fusion_nodes.rules.common import Cues, undiscount

_MOST_TRIALS = 3000  # enough to tune two numbers per source


@dataclass
class Tuned:
    losses: Array  # each trial's, held out
    scales: Array  # of each source's weight
    angles: list[Angle] = field(default_factory=list)


class RuleTuner:
    def __init__(self, pool: Pool, logits: tuple[Array, Array]) -> None:
        self._cases, self._count = pool.cases, len(pool.terms)
        self._prior, sources = logits
        names = np.argsort(np.argsort([term.name for term in pool.terms]))
        onsets = np.stack([term.onsets for term in pool.terms], axis=1)
        self._order = np.lexsort((np.broadcast_to(names, onsets.shape), onsets))
        self._sources = np.take_along_axis(sources, self._order[..., None], axis=1)
        self._everyone = np.ones(len(onsets), bool)
        self._sample = np.random.default_rng(0).permutation(len(onsets)) < _MOST_TRIALS

    def bayes(self) -> Tuned:
        same = np.ones(self._count)
        return Tuned(self._losses("bayes", same, 0 * same, self._everyone), same)

    def tune(self, rule: str) -> Tuned:
        turns = rule == "quantum"
        start = np.zeros(2 * self._count)
        if turns:
            start[self._count :] = [each.theta for each in self._angles(np.ones(self._count))]
        best = self._descend(rule, start, self._sample, turns)
        held_out = np.zeros(len(self._cases))
        for fold in np.unique(self._cases.folds):
            held = self._cases.folds == fold
            own = self._descend(rule, best, self._sample & ~held, turns)
            held_out[held] = self._losses(
                rule, np.exp(own[: self._count]), own[self._count :], held
            )
        scales = np.exp(best[: self._count])
        return Tuned(held_out, scales, self._angles(scales) if turns else [])

    def _angles(self, scales: Array) -> list[Angle]:
        def loss(rows: Array) -> Array:
            return np.array(
                [self._losses("quantum", scales, row, self._sample).sum() for row in rows]
            )

        return search_angles(loss, self._count)

    def _descend(self, rule: str, start: Array, used: Mask, turns: bool) -> Array:
        """Over the logarithms of the scales, then the angles."""
        if not used.any():
            return start

        def loss(point: Array) -> float:
            logs, thetas = np.split(point, 2)
            return (
                self._losses(rule, np.exp(logs), thetas, used).sum() + 2 * logs @ logs
            ) / used.sum()

        bounds = [(-1.5, 1.5)] * self._count + [(0, pi / 2 * turns)] * self._count
        return minimize(
            loss, start, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-5, "maxiter": 25}
        ).x

    def _losses(self, rule: str, scales: Array, thetas: Array, used: Mask) -> Array:
        cases, found = self._cases, np.zeros(len(self._cases))
        for count in np.unique(cases.counts[used]):
            rows = np.flatnonzero(used & (cases.counts == count))
            order = self._order[rows]
            shapes, weights = undiscount(
                softmax(self._sources[rows, :, :count] * scales[order][..., None])
            )
            fused = RULES[rule](
                Cues(shapes, weights, thetas[order], softmax(self._prior[rows, :count]))
            )[0]
            found[rows] = -np.log(fused[np.arange(len(rows)), cases.targets[rows]] + 1e-12)
        return found[used]


def tune_povm(pool: Pool) -> tuple[Tuned, Array] | None:
    """With its observables. None unless two or more classifiers score the same fixed hypotheses."""
    cases, terms = (
        pool.cases,
        [term for term in pool.terms if isinstance(term, ScoresTerm) and not term.timing],
    )
    if len(terms) < max(2, len(pool.terms)) or not 2 <= len(cases.fixed_ids) <= 50:
        return None
    reported = np.stack([term.reported() for term in terms], axis=1)
    present = np.stack([term.present for term in terms], axis=1)
    held_out = np.zeros(len(cases))
    for fold in np.unique(cases.folds):
        held = cases.folds == fold
        if not held.all():
            observables = fit_observables(reported[~held], present[~held], cases.targets[~held])
            fused = fuse_present(reported[held], present[held], observables)
            held_out[held] = -np.log(fused[np.arange(held.sum()), cases.targets[held]] + 1e-12)
    return Tuned(held_out, np.ones(len(terms))), fit_observables(reported, present, cases.targets)
