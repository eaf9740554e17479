"""The conditional logit with Gaussian priors: the convex problem inside every fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize

from fusion_nodes.arrays import Array, softmax
from fusion_nodes.learn.intent.cases import Cases
from fusion_nodes.learn.intent.tables import Table


@dataclass
class Weights:
    dense: Array
    tables: list[Array]


@dataclass
class Logit:
    """logits = offset + features @ dense + the tables' logits."""

    cases: Cases
    offset: Array  # (trials, K)
    features: Array  # (trials, K, dense)
    tables: Sequence[Table]
    centre: Array  # of the dense weights' prior

    def logits(self, weights: Weights) -> Array:
        flat = self.features.reshape(self.offset.size, -1)
        logits = self.offset + (flat @ weights.dense).reshape(self.offset.shape)
        for table, own in zip(self.tables, weights.tables, strict=True):
            if own.any():
                logits += table.logits(own)
        return logits

    def solve(
        self, start: Weights, precision: Array, ridges: Sequence[float], used: Array
    ) -> Weights:
        """Fits the trials where `used` is 1. An infinite ridge leaves its table at zero."""
        active = [at for at, ridge in enumerate(ridges) if np.isfinite(ridge)]
        start = Weights(start.dense, [own * (at in active) for at, own in enumerate(start.tables)])
        flat = self.features.reshape(self.offset.size, -1)
        chances = losses(self.cases, self.logits(start))[1]
        whitener = self._whitener(chances, precision, used)
        variances = chances * (1 - chances) * used[:, None]
        scales = [
            1 / np.sqrt(self.tables[at].curvature(variances).mean() + ridges[at]) for at in active
        ]
        ends = np.cumsum([len(start.dense), *(start.tables[at].size for at in active)])

        def weights_at(step: Array) -> Weights:
            parts, tables = np.split(step, ends[:-1]), list(start.tables)
            for at, scale, part in zip(active, scales, parts[1:], strict=True):
                tables[at] = tables[at] + scale * part.reshape(tables[at].shape)
            return Weights(start.dense + whitener @ parts[0], tables)

        def objective(step: Array) -> tuple[float, Array]:
            weights = weights_at(step)
            loss, errors = losses(self.cases, self.logits(weights))
            errors[np.arange(len(errors)), self.cases.targets] -= 1
            errors *= used[:, None]
            away = weights.dense - self.centre
            value = loss @ used + (precision * away) @ away / 2
            gradients = [whitener.T @ (errors.ravel() @ flat + precision * away)]
            for at, scale in zip(active, scales, strict=True):
                own = weights.tables[at]
                value += ridges[at] * (own * own).sum() / 2
                gradients.append(
                    scale * (self.tables[at].gradient(errors) + ridges[at] * own).ravel()
                )
            return float(value), np.concatenate(gradients)

        options = {"maxiter": 150, "ftol": 2e-6, "gtol": 1e-3, "maxcor": 6}
        return weights_at(
            minimize(objective, np.zeros(ends[-1]), jac=True, method="L-BFGS-B", options=options).x
        )

    def _whitener(self, chances: Array, precision: Array, used: Array) -> Array:
        """Makes the dense weights' Hessian the identity, since their features are much alike."""
        means = np.einsum("nk,nkd->nd", chances, self.features)
        spread = (self.features - means[:, None]) * np.sqrt(chances * used[:, None])[..., None]
        spread = spread.reshape(chances.size, -1)
        factor = np.linalg.cholesky(spread.T @ spread + np.diag(precision))
        return solve_triangular(factor, np.eye(len(factor)), lower=True).T


def losses(cases: Cases, logits: Array) -> tuple[Array, Array]:
    """Each trial's log loss, and its probabilities."""
    chances = softmax(np.where(cases.listed, logits, -1e30))
    return -np.log(chances[np.arange(len(chances)), cases.targets] + 1e-300), chances
