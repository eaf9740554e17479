"""fusion fit on each public set's train file, then the engine on its test file"""

from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.timing import table
from fusion_nodes.files.trials import read_trials
from fusion_nodes.intent.profile import UNKNOWN
from fusion_nodes.intent.resolve import Recording, resolved
from fusion_nodes.intent.results import Kind
from fusion_nodes.learn.intent.fit import Fitter

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
SETS = ("vr_pointing", "driver_referencing", "pento_speech", "crema_d", "mosi", "mosei")


def score(fitted, trials):
    """Accuracy, log loss, commits and wrong commits."""
    rows = []
    for trial in trials:
        posterior, decision = resolved(trial, fitted.settings)
        right, commits = (
            posterior.best == trial.target,
            bool(decision) and decision.kind == Kind.COMMIT,
        )
        rows.append((right, posterior.log_loss(trial.target), commits, commits and not right))
    return *np.mean(rows, axis=0)[:2], *np.sum(rows, axis=0)[2:].astype(int)


def adapted(settings, trials, wrong=0.0):
    """Accuracy and log loss, each trial being resolved before its label is seen.

    That share of the labels that it learns from are of some other thing.
    """
    random, profiles, rows = np.random.default_rng(0), {}, []
    for trial in trials:
        profile = profiles.get(trial.group, UNKNOWN)
        recording = Recording.of(trial, settings, profile)
        posterior = recording.resolution().posterior
        rows.append((posterior.best == trial.target, posterior.log_loss(trial.target)))
        others = [each for each in posterior.ids if each != trial.target]
        label = random.choice(others) if others and random.random() < wrong else trial.target
        profiles[trial.group] = recording.taught(label, profile)
    return "{:.3f} / {:.3f}".format(*np.mean(rows, axis=0))


def row(name):
    train, test = (next((DATA / name).glob(f"{part}.*")) for part in ("train", "test"))
    start = perf_counter()
    fitter = Fitter(read_trials(train))
    rule = fitter.best_rule()
    fitted = fitter.calibrated(rule, 0.05)
    seconds, trials = perf_counter() - start, read_trials(test)
    accuracy, loss, commits, wrong = score(fitted, trials)
    povm = f"{score(fitter.fitted('povm'), trials)[0]:.3f}" if "povm" in fitter.rules else ""
    return (
        name,
        rule,
        f"{accuracy:.3f}",
        f"{loss:.3f}",
        adapted(fitted.settings, trials),
        adapted(fitted.settings, trials, 0.2),
        povm,
        f"{wrong} of {commits} in {len(trials)}",
        f"{seconds:.0f}",
    )


def main():
    if not DATA.is_dir():
        print("Skipped: the public data sets are not beside the repository.")
        return
    table(
        [
            "set",
            "rule chosen",
            "accuracy",
            "log loss",
            "adapting",
            "with a fifth of the labels wrong",
            "POVM accuracy",
            "wrong commits at 5%",
            "fit (s)",
        ],
        map(row, SETS),
    )
