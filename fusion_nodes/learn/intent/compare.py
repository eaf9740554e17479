"""Every rule, every single cue and the baselines, fitted on some trials and scored on others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.files.text import FilePath
from fusion_nodes.files.trial import Trial
from fusion_nodes.files.trials import read_trials, source_kinds
from fusion_nodes.intent.fusion import fuse
from fusion_nodes.intent.settings import Settings
from fusion_nodes.learn.intent.baselines import baselines
from fusion_nodes.learn.intent.cases import Cases, belief_of, labelled
from fusion_nodes.learn.intent.fit import Fitted, Fitter
from fusion_nodes.learn.intent.metrics import Estimate, Predictions
from fusion_nodes.loading import build_settings
from fusion_nodes.settings.parameters import Parameters


@dataclass
class Method:
    kind: str  # rule, cue or baseline
    name: str
    predictions: Predictions
    estimates: dict[str, Estimate]
    order_effect: float = 0.0  # mean total variation when the cues come in reverse


@dataclass
class Comparison:
    methods: list[Method]
    chosen: str  # the rule that cross-validation on the training trials picks
    fitted: Fitted
    sizes: tuple[int, int]
    notes: list[str]


def compare_fusion(
    train: FilePath | Sequence[Trial],
    test: FilePath | Sequence[Trial],
    given: Mapping[str, Any] = {},
    report: Callable[[str], None] = lambda _: None,
) -> Comparison:
    """Takes files of trials, or trials. `given` are parameters to start from."""
    train, test = (
        read_trials(each) if isinstance(each, str | PathLike) else each for each in (train, test)
    )
    fitter = Fitter(train, given, report)
    kinds = source_kinds([*train, *test])

    def for_test(fitted: Fitted) -> Settings:
        return build_settings(Parameters(fitted.values), kinds, fitted.model)

    plain = for_test(fitter.unfitted)
    held = Cases(labelled(test, plain), plain)
    groups = [trial.group for trial in held.trials]

    def scored(kind: str, name: str, chances: Array, order_effect: float = 0.0) -> Method:
        best, every = chances.argmax(axis=1), np.arange(len(held))
        chosen = [belief.candidates.ids[at] for belief, at in zip(held.beliefs, best, strict=True)]
        meant = [trial.target for trial in held.trials]
        predictions = Predictions(chosen, meant, chances[every, best], chances[every, held.targets])
        return Method(kind, name, predictions, predictions.estimates(groups), order_effect)

    methods = [scored("rule", "bayes, not fitted", *_run(held, plain))]
    methods += [
        scored("rule", rule, *_run(held, for_test(fitter.fitted(rule)))) for rule in fitter.rules
    ]
    sources = [term.name for term in fitter.pool.terms]
    for source in sources:
        report(f"fitting {source} alone")
        alone = fitter.alone(source) if len(sources) > 1 else fitter.fitted("bayes")
        methods.append(scored("cue", source, *_run(held, for_test(alone))))
    report("fitting the baselines")
    methods += [
        scored("baseline", name, chances)
        for name, chances in baselines(fitter.cases, held, sources)
    ]
    chosen = fitter.best_rule()
    return Comparison(
        methods, chosen, fitter.fitted(chosen), (len(fitter.cases), len(held)), fitter.notes
    )


def _run(cases: Cases, settings: Settings) -> tuple[Array, float]:
    """The engine's own posteriors, and the order effect."""
    rows, effect = [], 0.0
    for trial in cases.trials:
        belief = belief_of(trial, settings)
        posterior, candidates = belief.posterior(0.0), belief.candidates
        rows.append(posterior.probabilities)
        if any(cue.theta for cue in posterior.cues):
            backwards = fuse(
                settings,
                posterior.cues[::-1],
                belief.existence * candidates.prior,
                candidates.ids,
            )
            effect += np.abs(backwards.probabilities - posterior.probabilities).sum() / 2
    return cases.padded(rows, 0.0), effect / len(rows)
