"""fusion resolve: a posterior and a decision for each trial."""

import json
import sys
from argparse import Namespace

from fusion_nodes.cli.common import outcome_fields, progress, settings_from
from fusion_nodes.errors import BadInput
from fusion_nodes.files.trials import read_trials, source_kinds
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.intent.trial import resolve
from fusion_nodes.view.text import printable


def run(options: Namespace) -> None:
    trials = read_trials(options.trials)
    settings = settings_from(options, source_kinds(trials))
    labelled = right = commits = wrong_commits = 0
    for number, trial in enumerate(progress(trials, len(trials), "trials"), 1):
        try:
            posterior, decision = resolve(settings, trial.events(settings), trial.at)
        except BadInput as error:
            raise BadInput(f"{trial.place}: {error}") from None
        print(
            json.dumps(outcome_fields(posterior, decision))
            if options.json
            else _line(number, posterior, decision)
        )
        if trial.target:
            labelled += 1
            right += posterior.best == trial.target
            if decision and decision.kind == Kind.COMMIT:
                commits += 1
                wrong_commits += decision.target != trial.target
    if labelled:
        sys.stdout.flush()
        print(
            f"Accuracy {right / labelled:.3f} on {labelled} labelled trials; "
            f"{commits} committed, {wrong_commits} of them wrongly.",
            file=sys.stderr,
        )


def _line(number: int, posterior: Posterior, decision: Decision | None) -> str:
    reason = decision.reason if decision else "Nothing was asked for."
    kind = decision.kind.name.lower() if decision else "none"
    best = posterior.best or "-"
    return printable(f"{number:5}  {kind:8} {best:12} {posterior.confidence:.2f}  {reason}")
