"""Applying a rule to cues, and weighing "none of these"."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, normalise, peak, total
from fusion_nodes.intent.results import Evidence
from fusion_nodes.rules import RULES
from fusion_nodes.rules.bayes import log_product
from fusion_nodes.rules.common import Cues
from fusion_nodes.rules.dempster_shafer import conflict
from fusion_nodes.settings.intent import Settings


class Fused(NamedTuple):
    probabilities: Array
    unknown: float
    ignorance: float = 0.0
    conflict: float = 0.0


def in_order(cues: Sequence[Evidence]) -> list[Evidence]:
    return sorted(cues, key=lambda cue: (cue.onset, cue.source))


def fuse(settings: Settings, cues: Sequence[Evidence], prior: Array, ids: Sequence[str]) -> Fused:
    """The rule says which hypothesis. Whether it is any of them is always Bayes' question.

    `prior` is 1 for an object that surely exists and is as likely to be meant as any.
    """
    count = len(ids)
    if not count:
        return Fused(np.empty(0), 1.0)
    log_unknown = log(settings.unknown_prior / (1 - settings.unknown_prior) * count)
    logs, probabilities, ignorance, disagreement = np.log(prior), normalise(prior), 0.0, 0.0
    if cues:
        ceiling = 1 - max(settings.floor, 1e-12)
        shapes, weights = zip(*(cue.mass for cue in cues), strict=True)
        thetas = np.array([cue.theta for cue in cues])
        stacked = Cues(np.array(shapes), np.minimum(weights, ceiling), thetas, probabilities)
        logs = logs + log_product(stacked.discounted())
        log_unknown += sum(log(max(cue.unknown, (1 - ceiling) / count)) for cue in cues)
        telling = stacked.favouring()
        if len(telling.thetas):
            probabilities, ignorance = _by_rule(settings, telling, cues, ids)
            disagreement = conflict(telling) if len(telling.thetas) > 1 else 0.0
    top = peak(logs)
    log_listed = top + log(total(np.exp(logs - top)))
    return Fused(
        probabilities,
        1 / (1 + exp(min(log_listed - log_unknown, 700))),
        float(ignorance),
        disagreement,
    )


def _by_rule(
    settings: Settings, telling: Cues, cues: Sequence[Evidence], ids: Sequence[str]
) -> tuple[Array, float]:
    if settings.rule != "povm":
        return RULES[settings.rule](telling)
    # It knows only the classifiers that it was fitted to. Any other cue, such as the answer to a
    # question, joins by Bayes' rule.
    vectors = settings.fitted.observables
    known = [cue for cue in cues if cue.reported is not None and cue.source in vectors]
    if not known:
        return RULES["bayes"](telling)
    observables = np.array([[vectors[cue.source][name] for cue in known] for name in ids])
    unused = np.zeros(len(known))
    fused = RULES["povm"](
        Cues(np.array([cue.reported for cue in known]), unused, unused, telling.prior, observables)
    )[0]
    for cue in cues:
        fused = fused if cue in known else (fused + 1e-12) * cue.likelihood
    return normalise(fused), 0.0
