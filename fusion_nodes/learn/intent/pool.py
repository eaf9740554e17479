"""The log-linear pool: log P(h) = prior(h) + the sum over sources of weight x log-likelihood(h).

Settings that enter non-linearly are fitted by Gauss-Newton steps: the pool is linearised in them,
and the conditional logit that results is solved. Cross-validation refits the last such logit.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from fusion_nodes.arrays import Array
from fusion_nodes.learn.intent.cases import Cases
from fusion_nodes.learn.intent.logit import Logit, Weights, losses
from fusion_nodes.learn.intent.tables import Table
from fusion_nodes.learn.intent.terms import Term
from fusion_nodes.settings.model import KNOT_SPACING, Model


class _Scalar(NamedTuple):
    encode: Callable[[float], Any]
    decode: Callable[[float], Any]
    deviation: float  # of the prior around the present setting, once encoded
    low: float
    high: float


_SCALARS = {
    "weight": _Scalar(np.log, np.exp, 0.5, 0.02, 5),
    "reliability": _Scalar(logit, expit, 2.0, 0.3, 0.999),
    "temperature": _Scalar(np.log, np.exp, 0.5, 0.1, 10),
    "kappa": _Scalar(np.log, np.exp, 1.0, 0.5, 5000),
    "tail": _Scalar(np.log, np.exp, 0.5, 0.5, 100),
    "gain": _Scalar(np.log, np.exp, 0.4, 0.25, 4),
    "pitch_gain": _Scalar(np.log, np.exp, 0.15, 0.25, 4),
    "strays": _Scalar(float, float, 0.3, 0, 0.999),
    "bias": _Scalar(float, float, 0.1, -0.7, 0.7),
    "pitch_bias": _Scalar(float, float, 0.05, -0.7, 0.7),
}
_TIMING_DEVIATION = 0.3
_RIDGES = (inf, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1)
_STEPS = 25
_DELTA = 1e-4


class Pool:
    def __init__(
        self,
        cases: Cases,
        terms: Sequence[Term],
        tables: Sequence[Table],
        start: Mapping[str, float] = {},
    ) -> None:
        """Each scalar's prior is centred on `start`, or else on its present setting."""
        self.cases, self.terms, self.tables = cases, terms, tables
        # The dense weights: for each term its scalars, and then its timing or else its weight.
        self._names = [(*term.scalars, *(() if term.timing else ("weight",))) for term in terms]
        entries = []
        for term, names in zip(terms, self._names, strict=True):
            for name in names:
                scalar = _SCALARS[name]
                low, high = scalar.encode(scalar.low), scalar.encode(scalar.high)
                present = start.get(name, getattr(term.source, name))
                value = scalar.encode(min(max(present, scalar.low), scalar.high))
                entries.append((value, scalar.deviation, low, high))
            entries += [
                (each, _TIMING_DEVIATION, -inf, inf)
                for each in (term.timing.weights if term.timing else ())
            ]
        self._centre, deviations, self._low, self._high = np.array(entries).T
        self._precision = deviations**-2.0
        sizes = [
            len(names) + (len(term.timing.weights) if term.timing else 0)
            for term, names in zip(terms, self._names, strict=True)
        ]
        self._ends = np.cumsum(sizes)[:-1]
        self.ridges = [inf] * len(tables)
        self.unfitted = Weights(
            self._centre, [np.zeros((len(each.rows), each.width)) for each in tables]
        )
        self.weights = self.unfitted
        self.fold_weights: dict[int, Weights] = {}

    def fit(self, report: Callable[[str], None]) -> None:
        report("fitting each source")
        linear = self._converge()
        for kind in dict.fromkeys(table.kind for table in self.tables):
            report(f"cross-validating the {kind}")
            self._choose_ridge(linear, kind)
        if any(np.isfinite(self.ridges)):
            report("fitting everything together")
            linear = self._converge()
        self._cross_validate(linear)
        self._drop_late_knots(linear)

    def nudge(self, length: float) -> None:
        """Goes only part of the way to the fit, for when there is too little to cross-validate."""
        self._converge()
        self.weights = self._between(self.unfitted, self.weights, length)

    def source_logits(self, weights: Weights) -> tuple[Array, Array]:
        """The prior's logits (trials, K), and each source's (trials, sources, K)."""
        parts = np.split(weights.dense, self._ends)
        each = {term.name: self._logits(at, parts[at]) for at, term in enumerate(self.terms)}
        each[""] = self.cases.existence.copy()
        for table, own in zip(self.tables, weights.tables, strict=True):
            each[table.source] += table.logits(own)
        return each.pop(""), np.stack(list(each.values()), axis=1)

    def held_out_logits(self) -> tuple[Array, Array]:
        """As `source_logits`, each trial's from the fit that left out its fold."""
        prior, sources = self.source_logits(self.weights)
        for fold, weights in self.fold_weights.items():
            held = self.cases.folds == fold
            prior[held], sources[held] = (each[held] for each in self.source_logits(weights))
        return prior, sources

    def export(self, weights: Weights) -> tuple[dict[str, float], Model]:
        """Settings by name, and the tables."""
        values: dict[str, float] = {}
        timings, scales = {}, {"": 1.0}
        for at, part in enumerate(np.split(weights.dense, self._ends)):
            term, (own, mix) = self.terms[at], self._decoded(at, part)
            own["weight"] = scales[term.name] = float(np.abs(mix).sum())
            if term.timing:
                timings[term.name] = replace(
                    term.timing, weights=np.trim_zeros(mix / own["weight"], "b").round(5).tolist()
                )
            values |= {f"{term.name}.{name}": value for name, value in own.items()}
        found: dict[str, dict[str, Any]] = {"prior": {}, "confusions": {}, "words": {}}
        for table, matrix in zip(self.tables, weights.tables, strict=True):
            if matrix.any():
                found[table.kind][table.source] = table.associations(matrix / scales[table.source])
        prior = {
            name: each.rows[""][at]
            for each in found["prior"].values()
            for at, name in enumerate(each.columns)
        }
        return values, Model(prior, timings, found["confusions"], found["words"])

    def _decoded(self, at: int, part: Array) -> tuple[dict[str, float], Array]:
        """One term's settings, and the weights of its knots."""
        names = self._names[at]
        values = {
            name: float(_SCALARS[name].decode(each))
            for name, each in zip(names, part, strict=False)
        }
        return values, part[len(names) :] if self.terms[at].timing else np.array(
            [values.pop("weight")]
        )

    def _logits(self, at: int, part: Array) -> Array:
        values, mix = self._decoded(at, part)
        return self.terms[at].logs(values) @ mix

    def _linearised(self) -> Logit:
        dense, offset, columns = self.weights.dense, self.cases.existence.copy(), []
        for at, part in enumerate(np.split(dense, self._ends)):
            values, mix = self._decoded(at, part)
            logs = self.terms[at].logs(values)
            here = logs @ mix
            for nudge in np.eye(len(part))[: len(self._names[at])] * _DELTA:
                columns.append(((self._logits(at, part + nudge) - here) / _DELTA)[..., None])
            columns += [logs] if self.terms[at].timing else []
            offset += here
        features = np.concatenate(columns, axis=-1)
        return Logit(self.cases, offset - features @ dense, features, self.tables, self._centre)

    def _objective(self, weights: Weights) -> float:
        prior, sources = self.source_logits(weights)
        away = weights.dense - self._centre
        penalties = [
            ridge * (own * own).sum()
            for ridge, own in zip(self.ridges, weights.tables, strict=True)
            if own.any()
        ]
        return (
            losses(self.cases, prior + sources.sum(axis=1))[0].sum()
            + ((self._precision * away) @ away + sum(penalties)) / 2
        )

    def _converge(self) -> Logit:
        value = self._objective(self.weights)
        for _ in range(_STEPS):
            linear, here = self._linearised(), self.weights
            goal = self._solve(linear, here, np.ones(len(self.cases)))
            for length in (1.0, 0.5, 0.2, 0.05):
                trial = self._between(here, goal, length)
                if (lower := self._objective(trial)) < value:
                    break
            else:
                break
            self.weights, gain, value = trial, value - lower, lower
            if gain < 2e-4 * len(self.cases):
                break
        return linear

    def _solve(self, linear: Logit, start: Weights, used: Array) -> Weights:
        """A setting that has reached a limit, and would pass it, is held there."""
        goal = linear.solve(start, self._precision, self.ridges, used)
        stuck = (goal.dense < self._low) | (goal.dense > self._high)
        if not stuck.any():
            return goal
        held = replace(
            linear, centre=np.where(stuck, goal.dense.clip(self._low, self._high), self._centre)
        )
        return held.solve(goal, np.where(stuck, 1e6, self._precision), self.ridges, used)

    def _between(self, start: Weights, goal: Weights, length: float) -> Weights:
        dense = (start.dense + length * (goal.dense - start.dense)).clip(self._low, self._high)
        return Weights(
            dense,
            [
                old + length * (new - old)
                for old, new in zip(start.tables, goal.tables, strict=True)
            ],
        )

    def _cross_validate(self, linear: Logit) -> Array:
        """Each trial's held-out loss."""
        held_out = np.zeros(len(self.cases))
        for fold in np.unique(self.cases.folds).tolist():
            held = self.cases.folds == fold
            start = self.fold_weights.get(fold, self.weights)
            weights = self._solve(linear, start, 1.0 - held)
            held_out[held] = losses(self.cases, linear.logits(weights))[0][held]
            self.fold_weights[fold] = self._between(start, weights, 1.0)
        return held_out

    def _drop_late_knots(self, linear: Logit) -> None:
        """Each knot makes the robot wait for its samples, so those that do not help are zeroed."""
        for term, end in zip(self.terms, [*self._ends, len(self._centre)], strict=True):
            knots = len(term.timing.weights) if term.timing else 0
            late = int((term.timing.lags > KNOT_SPACING / 2).sum()) if term.timing else 0
            totals = np.zeros(min(late, max(knots - 1, 0)) + 1)
            for fold, weights in self.fold_weights.items():
                for count in range(len(totals)):
                    dense = np.concatenate(
                        [weights.dense[: end - count], np.zeros(count), weights.dense[end:]]
                    )
                    totals[count] += losses(
                        self.cases, linear.logits(replace(weights, dense=dense))
                    )[0][self.cases.folds == fold].sum()
            for weights in (self.weights, *self.fold_weights.values()):
                weights.dense[end - int(totals.argmin()) : end] = 0

    def _choose_ridge(self, linear: Logit, kind: str) -> None:
        """Loosens the tables of one kind while that helps, and keeps them if it clearly does."""
        base, scores = list(self.ridges), {}
        for ridge in _RIDGES:
            self.ridges = [
                ridge if table.kind == kind else old
                for table, old in zip(self.tables, base, strict=True)
            ]
            scores[ridge] = self._cross_validate(linear)
            best = min(scores, key=lambda each: scores[each].sum())
            if best != ridge and (best != inf or len(scores) > 2):
                break
        if not clearly_lower(scores[best], scores[inf], 1.0):
            best = inf
        self.ridges = [
            best if table.kind == kind else old
            for table, old in zip(self.tables, base, strict=True)
        ]


def clearly_lower(losses: Array, others: Array, errors: float) -> bool:
    """Whether the mean is lower by that many standard errors of the paired difference."""
    gains = others - losses
    return bool(gains.mean() > errors * gains.std() / len(gains) ** 0.5 + 1e-9)
