"""fusion fit: from labelled trials to a parameter file."""

from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from fusion_nodes.cli.common import given_parameters, output_file, stage
from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.files.model_file import model_text
from fusion_nodes.files.parameter_file import parameter_text, text_without
from fusion_nodes.files.trials import read_trials
from fusion_nodes.intent.settings import Settings
from fusion_nodes.learn.intent.fit import Fitter
from fusion_nodes.settings.declare import specs_of
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.nodes import VERSION
from fusion_nodes.view.text import printable


def run(options: Namespace) -> None:
    output, rate = Path(options.output), options.wrong_commits
    if rate is not None and not 0 < rate < 0.5:
        raise BadInput("--wrong-commits is a share above 0 and under 0.5, such as 0.05.")
    asked = options.rule and specs_of(Settings)["rule"].accept("--rule", options.rule)
    with ExitStack() as stack:
        draft = stack.enter_context(output_file(options.output, ".yaml", ".yml"))
        stage("reading the trials")
        fitter = Fitter(read_trials(options.trials), given_parameters(options), stage)
        rule = asked or fitter.best_rule()
        fitted = fitter.calibrated(rule, rate)
        values = {"format_version": VERSION} | fitted.values
        if fitted.model != Model():
            beside = output.with_suffix(".model.json")
            stack.enter_context(atomically(beside)).write_text(model_text(fitted.model), "utf-8")
            values["model"] = beside.name
        others = text_without(options.params, "intent") if options.params else ""
        comment = f"Fitted on {len({each.place for each in fitter.cases.trials})} trials."
        draft.write_text(parameter_text("intent", values, comment, others), "utf-8")

    lines = [
        f"Wrote {output}" + (f" and {beside}." if "model" in values else "."),
        "Held-out log loss:",
    ]
    for name in [rule] if asked else fitter.rules:
        lines.append(
            f"  {name:16}{fitter.tuned(name).losses.mean():.3f}{'  chosen' if name == rule else ''}"
        )
    for term, angle in zip(fitter.pool.terms, fitter.tuned(rule).angles, strict=False):
        lines.append(f"{term.name}.theta is {angle}.")
    print(*map(printable, lines + fitter.notes), sep="\n")
