"""The page for `fusion compare`."""

import numpy as np

from fusion_nodes.learn.intent.compare import Comparison, Method
from fusion_nodes.reports.page import Page

HEADER = ("", "method", "accuracy", "macro F1", "log loss", "calibration error", "order effect")


def rows(comparison: Comparison) -> list[list[str]]:
    return [
        [each.kind, each.name, *map(str, each.estimates.values()), f"{each.order_effect:.3f}"]
        for each in comparison.methods
    ]


def comparison_page(comparison: Comparison) -> str:
    page, methods = Page("Which rule to trust"), comparison.methods
    page.paragraph(
        f"Fitted on {comparison.sizes[0]} trials and scored on {comparison.sizes[1]} others, "
        "with 95% bootstrap intervals. "
        f"Cross-validation on the first set picks {comparison.chosen}."
    )
    for note in comparison.notes:
        page.paragraph(note)
    page.table(HEADER, rows(comparison), [each.name for each in methods].index(comparison.chosen))

    best_of = (
        min((each for each in methods if each.kind == kind), key=_log_loss)
        for kind in ("cue", "baseline")
    )
    shown = [*(each for each in methods if each.kind == "rule"), *best_of]
    page.heading("Can the confidence be trusted?")
    page.paragraph(
        "The rules, with the best single cue and the best baseline. "
        "Points below the diagonal are overconfident."
    )
    with page.chart(10, 4) as figure:
        reliability, errors = figure.subplots(1, 2)
        reliability.plot([0, 1], [0, 1], color="#999", linewidth=0.8)
        for each in shown:
            style = {
                "linestyle": "-" if each.kind == "rule" else "--",
                "linewidth": 2.5 if each.name == comparison.chosen else 1.2,
            }
            reliability.plot(
                *each.predictions.reliability(),
                marker="o",
                markersize=3,
                label=f"{each.kind}: {each.name}",
                **style,
            )
            rate, wrong = each.predictions.errors_by_commit_rate()
            picked = np.unique(np.linspace(len(rate) // 20, len(rate) - 1, 200).astype(int))
            errors.plot(rate[picked], wrong[picked], **style)
        reliability.set(
            title="Reliability", xlabel="probability of the best hypothesis", ylabel="share right"
        )
        errors.set(
            title="Error against commit rate",
            xlabel="share of trials committed on, surest first",
            ylabel="share of commits that are wrong",
            xlim=(0, 1),
            ylim=(0, None),
        )
        figure.legend(loc="outside right upper")

    page.heading("When each cue matters")
    if timings := comparison.fitted.model.timing:
        with page.chart(7, 3) as figure:
            axes = figure.subplots()
            axes.axhline(0, color="#999", linewidth=0.8)
            for name, timing in timings.items():
                weights = np.array(timing.weights) * comparison.fitted.values[f"{name}.weight"]
                axes.plot(timing.lags, weights, marker="o", markersize=3, label=f" {name}")
            axes.set(xlabel="seconds from the start of the request", ylabel="weight")
            figure.legend(loc="outside right upper")
    else:
        page.paragraph("No source has samples over time in enough trials, so no timing was learnt.")
    return page.html()


def _log_loss(method: Method) -> float:
    return method.estimates["log_loss"].value
