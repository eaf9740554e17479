"""From labelled trials to settings and a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor
from typing import Any

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.files.trial import Trial
from fusion_nodes.files.trials import source_kinds
from fusion_nodes.intent import doubts
from fusion_nodes.intent.settings import Settings
from fusion_nodes.learn.intent import thresholds
from fusion_nodes.learn.intent.cases import Cases, DestinationTrial, labelled
from fusion_nodes.learn.intent.logit import Weights
from fusion_nodes.learn.intent.meanings import learn_meanings
from fusion_nodes.learn.intent.pool import Pool, clearly_lower
from fusion_nodes.learn.intent.rule_choice import RuleTuner, Tuned, tune_povm
from fusion_nodes.learn.intent.sides import learn_sides
from fusion_nodes.learn.intent.tables import tables_of
from fusion_nodes.learn.intent.terms import terms_of
from fusion_nodes.loading import build_settings
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.parameters import Parameters

ENOUGH = 50  # trials; with fewer, only scalars move, and only a little
USUAL_RATE = 0.05

_MOST_RUNS = 4000  # trials on which the thresholds are set


@dataclass
class Fitted:
    values: dict[str, Any]  # parameters, by name
    model: Model

    @cached_property
    def settings(self) -> Settings:
        return build_settings(Parameters(self.values), model=self.model)


class Fitter:
    """Fits the sources once. `fitted` then gives the settings for any rule."""

    def __init__(
        self,
        trials: Sequence[Trial],
        given: Mapping[str, Any] = {},
        report: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`given` are the parameters to start from and to keep."""
        self.notes: list[str] = []
        self._report, self._base = report, _starting_values(trials, given)
        self.unfitted = Fitted(dict(self._base), Model())
        settings = self.unfitted.settings
        trials = [each for each in trials if not isinstance(each, DestinationTrial)]
        kept = labelled(trials, settings)
        if unlabelled := sum(not each.target for each in trials):
            self.notes.append(f"{unlabelled} trials have no target, and were left out.")
        self._enough = len(kept) >= ENOUGH
        if self._enough:
            self._base |= learn_meanings(kept, settings) | learn_sides(kept, settings)
        else:
            self.notes.append(
                f"{len(kept)} trials are too few to learn much from, so the settings stay near "
                f"the defaults. Give {ENOUGH} or more."
            )
        report("aligning the cues")
        self.cases = cases = Cases(kept, Fitted(self._base, Model()).settings)
        terms = terms_of(cases, self._enough)
        if not terms:
            raise BadInput(f"{trials[0].place}: no trial has a usable cue near its request.")
        if self._enough:
            # With data to set the tails by, a ray beyond the cone is believed unless they object.
            self.pool = Pool(cases, terms, tables_of(cases, terms), {"strays": 1.0})
            self.pool.fit(report)
        else:
            self.pool = Pool(cases, terms, [])
            self.pool.nudge(len(kept) / ENOUGH)
        self._tuner = RuleTuner(self.pool, self.pool.held_out_logits())
        self._tuned = {"bayes": self._tuner.bayes()}
        self._observables: dict[str, dict[str, list[float]]] = {}
        if self._base.get("hypotheses") and (povm := tune_povm(self.pool)):
            self._tuned["povm"], vectors = povm
            for at, term in enumerate(terms):
                self._observables[term.name] = dict(
                    zip(cases.fixed_ids, vectors[:, at].tolist(), strict=True)
                )

    @property
    def rules(self) -> list[str]:
        """Those that can be told apart on these trials."""
        others = ["dempster_shafer", "quantum"] if len(self.pool.terms) > 1 and self._enough else []
        return ["bayes", *others, *(["povm"] if self._observables else [])]

    def tuned(self, rule: str) -> Tuned:
        if rule not in self._tuned:
            if rule == "povm":
                raise BadInput(
                    "The povm rule needs two or more sources of scores, "
                    "over 2 to 50 fixed hypotheses."
                )
            self._report(f"tuning the {rule} rule")
            self._tuned[rule] = (
                self._tuner.tune(rule) if rule in self.rules else self._tuned["bayes"]
            )
        return self._tuned[rule]

    def best_rule(self) -> str:
        """Bayes, unless another is better by two standard errors in cross-validation."""
        bayes = self.tuned("bayes").losses
        better = [
            rule
            for rule in self.rules
            if self._enough and clearly_lower(self.tuned(rule).losses, bayes, 2.0)
        ]
        return min(better, key=lambda rule: self.tuned(rule).losses.mean(), default="bayes")

    def fitted(self, rule: str, weights: Weights | None = None) -> Fitted:
        values, model = self.pool.export(weights or self.pool.weights)
        tuned = self.tuned(rule)
        for at, term in enumerate(self.pool.terms):
            values[f"{term.name}.weight"] = min(
                values[f"{term.name}.weight"] * tuned.scales[at], 20
            )
            values[f"{term.name}.theta"] = (
                floor(tuned.angles[at].theta * 1e4) / 1e4 if tuned.angles else 0.0
            )
        rounded = {name: float(f"{value:.5g}") for name, value in values.items()}
        return Fitted(
            self._base | rounded | {"rule": rule}, replace(model, observables=self._observables)
        )

    def alone(self, source: str) -> Fitted:
        """Fitted afresh with every other source turned off."""
        others = {
            f"{term.name}.reliability": 0.0 for term in self.pool.terms if term.name != source
        }
        return Fitter(self.cases.trials, self.unfitted.values | others).fitted("bayes")

    def calibrated(self, rule: str, rate: float | None) -> Fitted:
        """With thresholds for the rate. If none is named, they are never laxer than they were."""
        fitted, cases = self.fitted(rule), self.cases
        if not self._enough:
            return fitted
        self._report("setting the thresholds")
        folds = {
            fold: thresholds.lenient(self.fitted(rule, own).settings)
            for fold, own in self.pool.fold_weights.items()
        }
        chosen = np.random.default_rng(0).permutation(len(cases))[:_MOST_RUNS].tolist()
        levels, right, ratios = thresholds.outcomes(
            (cases.trials[at], folds[cases.folds[at]]) for at in chosen
        ).T
        wanted, before = rate or USUAL_RATE, cases.settings
        threshold = thresholds.commit_threshold(levels, right, cases.blocks[chosen], wanted)
        if threshold is None:
            # Few commits prove nothing either way. Errors among them do.
            usual = levels >= before.commit.threshold
            threshold = (
                1.0
                if rate or (1 - right[usual]).sum() > wanted * usual.sum()
                else before.commit.threshold
            )
            self.notes.append(
                f"These trials cannot show that any threshold keeps wrong commits "
                f"within {wanted:.1%}. It is {threshold:g}."
            )
        elif rate is None:
            threshold = max(threshold, before.commit.threshold)
        commits = levels >= threshold
        self.notes.append(
            f"Held out, it commits on {commits.sum()} of {len(levels)} trials, "
            f"{int((1 - right[commits]).sum())} of them wrongly."
        )
        ratio = thresholds.candidate_ratio(ratios, wanted)
        # A question is asked only about the hard trials, so it is never narrower than it was.
        ratio = min(before.clarify.ratio, before.clarify.ratio if ratio is None else ratio)
        self._note_unread_requests()
        limits = {
            "commit.threshold": floor(threshold * 1e6) / 1e6,
            "clarify.ratio": floor(ratio * 1e6) / 1e6,
        }
        return Fitted(fitted.values | limits, fitted.model)

    def _note_unread_requests(self) -> None:
        spoken = [each.situation for each in self.cases.beliefs if each.heard]
        if (read := sum(doubts.share(each, doubts.wants) > 0.5 for each in spoken)) < len(
            spoken
        ) / 2:
            self.notes.append(
                f"Only {read} of {len(spoken)} utterances are read as requests. "
                "Add this language's words to words.meanings, or trigger requests."
            )


def _starting_values(trials: Sequence[Trial], given: Mapping[str, Any]) -> dict[str, Any]:
    """What was given, with the trials' sources listed and any fixed hypotheses named."""
    kinds = source_kinds(trials)
    parameters = Parameters(
        {name: value for name, value in given.items() if name != "model"} | {"rule": "bayes"}
    )
    settings = build_settings(parameters, kinds)
    for name in parameters.unknown:
        raise BadInput(parameters.complaint(name))
    values = {name: parameters.values.get(name, value) for name, value in parameters.given.items()}
    if not settings.hypotheses and all(trial.objects_are_implied for trial in trials):
        values["hypotheses"] = sorted({each.id for trial in trials for each in trial.objects})
    has_scene = any(
        each.kind == "scene" and name in settings.sources for name, each in settings.source.items()
    )
    new = [
        name for name in kinds if name != "objects" or not (has_scene or values.get("hypotheses"))
    ]
    listed = settings.sources if "sources" in given or not values.get("hypotheses") else ()
    values["sources"] = list(dict.fromkeys([*listed, *new]))
    return values | {f"{name}.type": settings.source[name].type for name in values["sources"]}
