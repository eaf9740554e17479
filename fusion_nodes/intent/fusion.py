"""Applying a rule to cues, and weighing "none of these"."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, peak, total
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.intent.settings import Settings
from fusion_nodes.rules import RULES
from fusion_nodes.rules.bayes import log_product
from fusion_nodes.rules.common import Classifiers, Cues
from fusion_nodes.rules.dempster_shafer import conflict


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
    logs, stacked = np.log(prior), None
    if cues:
        ceiling = 1 - max(settings.floor, 1e-12)
        masses = [cue.mass for cue in cues]
        shapes, weights = (
            np.array([shape for shape, _ in masses]),
            np.array([min(weight, ceiling) for _, weight in masses]),
        )
        stacked = Cues(shapes, weights, np.array([cue.theta for cue in cues]), prior)
        logs += log_product(stacked.discounted())
        log_unknown += sum([log(max(cue.unknown, (1 - ceiling) / count)) for cue in cues])
    top = peak(logs)
    odds = np.exp(logs - top)
    mass = total(odds)
    unknown = 1 / (1 + exp(min(top + log(mass) - log_unknown, 700)))
    probabilities, ignorance = odds / mass, 0.0  # Bayes' rule, which weighing "none" has needed
    if stacked and settings.rule != "bayes" and len((telling := stacked.favouring()).thetas):
        telling = replace(telling, classifiers=_classifiers(settings, cues, ids))
        probabilities, ignorance = RULES[settings.rule](telling)
    return Fused(
        probabilities,
        unknown,
        float(ignorance),
        conflict(stacked) if stacked and len(cues) > 1 else 0.0,
    )


def _classifiers(
    settings: Settings, cues: Sequence[Evidence], ids: Sequence[str]
) -> Classifiers | None:
    vectors = settings.fitted.observables
    known = [cue for cue in cues if cue.reported is not None and cue.source in vectors]
    if not known or any(name not in vectors[known[0].source] for name in ids):
        return None
    return Classifiers(
        np.array([cue.reported for cue in known]),
        np.array([[vectors[cue.source][name] for cue in known] for name in ids]),
        np.prod([cue.likelihood for cue in cues if cue not in known], axis=0),
    )
