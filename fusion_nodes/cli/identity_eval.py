"""fusion identity eval: Themis beside each single modality and plain score fusion."""

from argparse import Namespace

import numpy as np

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.cli.common import output_file, print_table
from fusion_nodes.errors import BadInput
from fusion_nodes.identity.embeddings import read_embeddings
from fusion_nodes.identity.themis import read_themis
from fusion_nodes.intent.authority import Authorise
from fusion_nodes.learn.identity.trials import IdentityTrials
from fusion_nodes.learn.identity.verification import cllr, equal_error_rate, true_accepts_at

_BASELINE = "calibrated score fusion"
_HEADER = ("method", "equal error rate", "TAR at 1% FAR", "TAR at 0.1% FAR", "Cllr")


def evaluate(options: Namespace) -> None:
    judge, embeddings = read_themis(options.model), read_embeddings(options.embeddings)
    for name, values in embeddings.values.items():
        judge.check(name, values.shape[1], embeddings.extractors[name])
    if embeddings.digest() == judge.trained_on:
        raise BadInput(
            f"{options.embeddings}: the model was trained on this file. Use other people."
        )
    trials = IdentityTrials(embeddings)
    cosines, genuine = trials.cosines(), trials.genuine
    known = ~np.isnan(cosines)
    curves = {"Themis": (trials.llrs(judge), genuine)}
    if judge.baseline:
        columns = dict(zip(embeddings.values, cosines.T, strict=True))
        curves[_BASELINE] = judge.baseline.llr_of(columns), genuine
    curves["mean cosine"] = np.nansum(cosines, axis=1) / np.maximum(known.sum(axis=1), 1), genuine
    for at, name in enumerate(embeddings.values):
        own = known[:, at]
        if genuine[own].any() and not genuine[own].all():
            curves[f"{name} cosine"] = cosines[own, at], genuine[own]
            curves[f"{name} through Themis"] = trials.llrs(judge, name)[own], genuine[own]
    rows = [_row(name, *each) for name, each in curves.items()]

    sure = Authorise().threshold
    kind = "simulated people" if judge.simulated else "people"
    accepted = np.mean([each.confidence >= sure for each, _ in trials.claims(judge, faking=False)])
    notes = [
        f"{len(trials.gallery.records)} {kind}. From one sample of each modality, "
        f"{accepted:.1%} would be authorised as themselves."
    ]
    if fakes := [
        (each.confidence < sure, each.suspect == faked)
        for each, faked in trials.claims(judge, faking=True)
    ]:
        refused, named = np.mean(fakes, axis=0)
        notes.append(
            f"Of impostors who fake one modality, {refused:.1%} are refused, "
            f"and {named:.1%} have it named."
        )
    print_table(_HEADER, rows)
    print(*notes, sep="\n")
    if options.report:
        from fusion_nodes.reports.verification import verification_page

        with output_file(options.report, ".html", ".htm") as draft:
            drawn = {name: each for name, each in curves.items() if "through" not in name}
            draft.write_text(verification_page(notes, _HEADER, rows, drawn), "utf-8")


def _row(name: str, scores: Array, genuine: Mask) -> list[str]:
    rates = (
        equal_error_rate(scores, genuine),
        *(true_accepts_at(scores, genuine, each) for each in (0.01, 0.001)),
    )
    return [
        name,
        *(f"{each:.2%}" for each in rates),
        f"{cllr(scores, genuine):.3f}" if "Themis" in name or name == _BASELINE else "",
    ]
