"""Calibrating matchers, and measuring verification."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.errors import BadInput
from fusion_nodes.identity.calibration import Calibration

MAX_MATCHERS = 8  # each subset has its own weights
_FEWEST = 10  # pairs of each kind
_MOST_IMPOSTORS = 100_000


def calibrate(
    matchers: Sequence[str], scores: Array, genuine: Mask, simulated: bool = False
) -> Calibration:
    """Logistic regression at even odds, for each subset. `scores` is NaN where there is none."""
    if len(matchers) > MAX_MATCHERS:
        raise BadInput(f"{len(matchers)} matchers is over the limit of {MAX_MATCHERS}.")
    used = enough_pairs(genuine, np.random.default_rng(0))
    scores, genuine, failures = scores[used], genuine[used], {}
    for name, column in zip(matchers, scores.T, strict=True):
        if np.array_equal(column, genuine):
            raise BadInput(f"'{name}' only says which pairs are genuine. Remove that column.")
        if (code := _false_match(column, genuine)) is not None:
            failures[name], column[column == code] = code, np.nan
    scores = _without_failure_codes(scores, genuine)
    subsets = [[0.0]]
    for code in range(1, 2 ** len(matchers)):
        columns = [at for at in range(len(matchers)) if code >> at & 1]
        rows = ~np.isnan(scores[:, columns]).any(axis=1)
        if min(genuine[rows].sum(), (~genuine[rows]).sum()) >= _FEWEST:
            subsets.append(logistic(scores[rows][:, columns], genuine[rows]))
        elif len(columns) > 1:  # never seen together, so they might be copies: take their mean
            singles = np.array([subsets[1 << at] for at in columns]) / len(columns)
            subsets.append([*singles[:, 0].tolist(), float(singles[:, 1].sum())])
        else:
            raise BadInput(
                f"{matchers[columns[0]]} needs {_FEWEST} or more genuine pairs, "
                "and as many impostors."
            )
    ranges = zip(
        np.nanmin(scores, axis=0).tolist(), np.nanmax(scores, axis=0).tolist(), strict=True
    )
    return Calibration(dict(zip(matchers, ranges, strict=True)), subsets, simulated, failures)


def enough_pairs(genuine: Mask, random: np.random.Generator) -> Mask:
    """Every genuine pair, and a sample of the impostors where there are very many."""
    return genuine | (random.permutation(len(genuine)) < _MOST_IMPOSTORS)


def _false_match(scores: Array, genuine: Mask) -> float | None:
    """The best score of all is a failure code, such as a distance of 0, if impostors get it too."""
    own, others = (each[~np.isnan(each)] for each in (scores[genuine], scores[~genuine]))
    if not (len(own) and len(others)):
        return None
    best = np.nanmax(scores) if np.median(own) > np.median(others) else np.nanmin(scores)
    is_code = (others == best).sum() > 1 and (others == best).mean() > (own == best).mean() / 4
    return float(best) if is_code else None


def _without_failure_codes(scores: Array, genuine: Mask) -> Array:
    """A value that lies far from both the genuine and the impostor scores is not a score."""
    cleaned = scores.copy()
    for column in cleaned.T:
        kinds = [each[~np.isnan(each)] for each in (column[genuine], column[~genuine])]
        if all(map(len, kinds)):
            bulk = np.concatenate([np.percentile(each, [10, 90]) for each in kinds])
            reach = 2 * np.ptp(bulk) or np.inf
            column[(column < bulk.min() - reach) | (column > bulk.max() + reach)] = np.nan
    return cleaned


def logistic(scores: Array, genuine: Mask) -> list[float]:
    centre, spread = scores[~genuine].mean(axis=0), scores.std(axis=0) + 1e-12
    signed = (
        np.c_[(scores - centre) / spread, np.ones(len(scores))] * np.where(genuine, 1, -1)[:, None]
    )
    # Both kinds weigh as much as the rarer does, which is what the ridge is measured against.
    counts = np.where(genuine, genuine.sum(), (~genuine).sum())
    shares, ridge = counts.min() / counts, np.r_[np.ones(scores.shape[1]), 0] / 2

    def loss(weights: Array) -> tuple[float, Array]:
        margins = signed @ weights
        value = shares @ np.logaddexp(0, -margins) + ridge @ weights**2 / 2
        return value, ridge * weights - (shares * expit(-margins)) @ signed

    found = minimize(loss, np.zeros(signed.shape[1]), jac=True, method="L-BFGS-B").x
    weights = found[:-1] / spread
    return [*weights.tolist(), float(found[-1] - weights @ centre)]


def error_rates(scores: Array, genuine: Mask) -> tuple[Array, Array]:
    """False accepts and false rejects, as the threshold falls through every distinct score."""
    order = np.argsort(-scores)  # ties are passed together, so their order does not matter
    ends = np.append(np.diff(scores[order]) != 0, True)
    accepted, admitted = (
        np.r_[0, np.cumsum(each[order])[ends]] / each.sum() for each in (~genuine, genuine)
    )
    return accepted, 1 - admitted


def equal_error_rate(scores: Array, genuine: Mask) -> float:
    accepts, rejects = error_rates(scores, genuine)
    return float(np.interp(0, accepts - rejects, accepts))


def true_accepts_at(scores: Array, genuine: Mask, false_accepts: float) -> float:
    accepts, rejects = error_rates(scores, genuine)
    return float(1 - rejects[accepts <= false_accepts][-1])


def cllr(llrs: Array, genuine: Mask) -> float:
    """The cost of the log-likelihood ratios, in bits: 0 is perfect, and 1 is saying nothing."""
    return float(
        (np.logaddexp(0, -llrs[genuine]).mean() + np.logaddexp(0, llrs[~genuine]).mean())
        / np.log(4)
    )
