"""fusion resolve: a posterior and a decision for each trial."""

import json
import sys
from argparse import Namespace

from fusion_nodes.cli.common import outcome_fields, progress, settings_from
from fusion_nodes.errors import BadInput
from fusion_nodes.files.trial import Trial
from fusion_nodes.files.trials import read_trials, source_kinds
from fusion_nodes.intent.profile import UNKNOWN, Profile
from fusion_nodes.intent.resolve import Recording
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.view.text import deed_of, printable


def run(options: Namespace) -> int:
    """A trial that cannot be used costs only its own line of the output."""
    trials = read_trials(options.trials, keep_faulty=True)
    settings = settings_from(options, source_kinds(trials))
    labelled = right = commits = wrong_commits = faults = 0
    loss, profiles = 0.0, dict[str, Profile]()
    if options.adapt and not settings.profiles.learn:
        raise BadInput("--adapt needs profiles.learn to be true.")
    for number, trial in enumerate(progress(trials, len(trials), "trials"), 1):
        try:
            profile = profiles.get(trial.group, UNKNOWN)
            recording = Recording.of(trial, settings, profile)
            posterior, decisions = recording.resolution()
        except BadInput as error:
            faults += 1
            print(printable(f"fusion resolve: {error}"), file=sys.stderr)
            failed = outcome_fields(None, ()) | {"decision": "error", "reason": str(error)}
            print(json.dumps(failed) if options.json else f"{number:5}  error")
            continue
        if options.json:
            print(json.dumps(outcome_fields(posterior, decisions)))
        else:
            lines = [_line(number, posterior, each) for each in decisions]
            print("\n".join(lines) or _line(number, posterior, None))
        if trial.target:
            labelled += 1
            loss += posterior.log_loss(trial.target)
            if options.adapt:
                profiles[trial.group] = recording.taught(trial.target, profile)
            right += posterior.best == trial.target
            if decisions and decisions[0].kind == Kind.COMMIT:
                commits += 1
                wrong_commits += not any(_is_as_meant(each, trial) for each in decisions)
    if labelled:
        sys.stdout.flush()
        print(
            f"Accuracy {right / labelled:.3f} on {labelled} labelled trials; "
            f"log loss {loss / labelled:.3f}; "
            f"{commits} committed, {wrong_commits} of them wrongly.",
            file=sys.stderr,
        )
    return 2 if faults else 0


def _is_as_meant(decision: Decision, trial: Trial) -> bool:
    return decision.target == trial.target and trial.destination in ("", decision.destination)


def _line(number: int, posterior: Posterior, decision: Decision | None) -> str:
    reason = decision.reason if decision else "Nothing was asked for."
    if decision and decision.kind == Kind.COMMIT:
        reason = f"{deed_of(decision)}: {reason}"
    kind = decision.kind.name.lower() if decision else "none"
    best = (decision and decision.target) or posterior.best or "-"
    return printable(f"{number:5}  {kind:8} {best:12} {posterior.confidence:.2f}  {reason}")
