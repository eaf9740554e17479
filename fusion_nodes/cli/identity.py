"""fusion identity: the gallery, calibration, and Themis."""

import csv
import sys
from argparse import Namespace
from dataclasses import replace
from datetime import date
from pathlib import Path
from random import Random

import numpy as np

from fusion_nodes.cli.common import output_file, print_table, spreadsheet_text, stage
from fusion_nodes.errors import BadInput
from fusion_nodes.files.pair_table import read_pairs
from fusion_nodes.identity.calibration import read_calibration
from fusion_nodes.identity.embeddings import read_embeddings
from fusion_nodes.identity.gallery import Record, editing, read_gallery
from fusion_nodes.sim import SIMULATED, people


def run(options: Namespace) -> None:
    if options.action == "eval":
        from fusion_nodes.cli.identity_eval import evaluate

        evaluate(options)
        return
    actions = (_enrol, _list, _delete, _calibrate, _score, _train, _generate)
    {each.__name__[1:]: each for each in actions}[options.action](options)


def _enrol(options: Namespace) -> None:
    today = date.today()
    if options.expires and options.expires < today:
        raise BadInput(f"--expires {options.expires} is in the past.")
    samples, extractors = {}, {}
    if options.embeddings:
        found = read_embeddings(options.embeddings)
        own = (found.people == options.name) | (found.people == "")
        samples, extractors = (
            {name: rows[own] for name, rows in found.values.items() if rows[own].any()},
            found.extractors,
        )
        if not samples:
            raise BadInput(f"{options.embeddings}: it has no samples of '{options.name}'.")
    with editing(options.gallery) as gallery:
        gallery.enrol(
            options.name,
            Record(options.consent, str(today), str(options.expires or "")),
            samples,
            extractors,
        )
    print(f"Enrolled {options.name}, with {', '.join(samples) or 'no templates'}.")


def _list(options: Namespace) -> None:
    gallery = read_gallery(options.gallery)
    rows = (
        [
            name,
            " ".join(modality for modality, rows in gallery.templates.items() if rows[at].any()),
            each.enrolled,
            each.expires + ("" if each.holds(date.today()) else " (expired)"),
            each.consent,
        ]
        for at, (name, each) in enumerate(gallery.records.items())
    )
    print_table(["name", "templates", "enrolled", "expires", "consent"], rows)


def _delete(options: Namespace) -> None:
    with editing(options.gallery) as gallery:
        if options.name not in gallery.records:
            raise BadInput(f"{options.gallery}: '{options.name}' is not enrolled.")
        gallery.drop({options.name})
    print(f"Deleted {options.name}.")


def _calibrate(options: Namespace) -> None:
    from fusion_nodes.learn.identity.trials import IdentityTrials
    from fusion_nodes.learn.identity.verification import calibrate, cllr, equal_error_rate

    with output_file(options.output, ".json") as draft:
        if options.pairs.lower().endswith(".npz"):
            embeddings = read_embeddings(options.pairs)
            trials = IdentityTrials(embeddings)
            matchers, scores, genuine = list(embeddings.values), trials.cosines(), trials.genuine
            names = list(embeddings.extractors.values())
            made_from = {
                name: (rows.shape[1], embeddings.extractors[name])
                for name, rows in embeddings.values.items()
            }
        else:
            pairs = read_pairs(options.pairs)
            matchers, scores, genuine = pairs.matchers, pairs.scores, pairs.genuine
            names, made_from = list(pairs.names[0]), {}
        simulated = any(each.startswith(SIMULATED) for each in names)
        calibration = replace(calibrate(matchers, scores, genuine, simulated), embeddings=made_from)
        draft.write_text(calibration.text(), "utf-8")
    llrs = calibration.llr(scores)
    print(
        f"Wrote {options.output}, for any of {', '.join(matchers)}. On these same pairs, "
        "the equal error rate is "
        f"{equal_error_rate(llrs, genuine):.2%} and Cllr is {cllr(llrs, genuine):.3f}."
    )


def _score(options: Namespace) -> None:
    calibration, pairs = read_calibration(options.model), read_pairs(options.pairs)
    for name in set(pairs.matchers) - calibration.ranges.keys():
        raise BadInput(
            f"{options.pairs}: '{name}' was not calibrated. "
            f"The matchers are {', '.join(calibration.ranges)}."
        )
    llrs = calibration.llr_of(dict(zip(pairs.matchers, pairs.scores.T, strict=True)))
    shown = {
        name: spreadsheet_text(name) for name in {name for pair in pairs.names for name in pair}
    }
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["probe", "reference", "llr"])
    writer.writerows(
        (shown[probe], shown[reference], f"{llr:.6f}")
        for (probe, reference), llr in zip(pairs.names, llrs.tolist(), strict=True)
    )


def _train(options: Namespace) -> None:
    with output_file(options.output, ".onnx") as draft:
        embeddings = read_embeddings(options.embeddings)
        from fusion_nodes.learn.identity.themis import fit_themis
        from fusion_nodes.training.themis_network import ThemisNetwork

        fit = fit_themis(embeddings, abs(options.seed), stage)
        draft.write_bytes(ThemisNetwork(fit).onnx(embeddings))
    print(f"Wrote {options.output}. On people held out in turn:\n")
    errors = {"Themis": fit.errors, "calibrated score fusion": fit.baseline_errors}
    rows = ([name, f"{rate:.2%}", f"{cost:.3f}"] for name, (rate, cost) in errors.items())
    print_table(["method", "equal error rate", "Cllr"], rows)
    print(
        "\nThemis is the worse choice for these people. Use 'fusion identity calibrate' instead."
        if fit.errors > fit.baseline_errors
        else "\nThemis is no worse here. Try it on other people with 'fusion identity eval'."
    )


def _generate(options: Namespace) -> None:
    if not (2 <= options.people <= 100_000 and options.seed >= 0):
        raise BadInput("--people must be from 2 to 100,000, and --seed at least 0.")
    if not 0 <= options.quality <= 5:
        raise BadInput("--quality must be from 0 to 5.")
    if options.what == "embeddings":
        if Path(options.output).exists():  # galleries and real embeddings are .npz too
            raise BadInput(f"{options.output} exists. Choose another name.")
        with output_file(options.output, ".npz") as draft, draft.open("wb") as file:
            np.savez(
                file, **people.embedding_arrays(options.people, 8, options.seed, options.quality)
            )
        return
    random = Random(options.seed)
    with output_file(options.output, ".csv") as draft, draft.open("w", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(["probe", "reference", "face", "voice"])
        for at in range(options.people):
            for other in (at, at + 1):
                scores = (f"{people.matcher_score(other == at, random):.4f}" for _ in range(2))
                writer.writerow([f"{SIMULATED} {at}", f"{SIMULATED} {other}", *scores])
