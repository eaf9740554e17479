"""What the subcommands share."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from time import monotonic
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.files.parameter_file import read_parameter_file
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.intent.settings import Settings
from fusion_nodes.loading import load_settings
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.view.text import printable


def settings_from(options: Namespace, kinds: Mapping[str, str] = {}) -> Settings:
    return load_settings(options.params, assignments(options), kinds)


def given_parameters(options: Namespace) -> dict[str, Any]:
    """What --params and --set give, unchecked."""
    shared, own = read_parameter_file(options.params, "intent") if options.params else ({}, {})
    return shared | own | assignments(options)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
        )


def output_file(path: str, *suffixes: str) -> AbstractContextManager[Path]:
    """Another kind of file is never overwritten, since that would be a slip."""
    if Path(path).exists() and not path.lower().endswith(suffixes):
        raise BadInput(f"{path} exists, and is not a {suffixes[0]} file. Choose another name.")
    return atomically(path)


def declared[T](options: Namespace, group: type[T], preset: Mapping[str, Any] = {}) -> T:
    """One group of settings, from --set."""
    parameters = Parameters({**preset, **assignments(options)})
    settings = group(**parameters.declare("", group))
    for name in parameters.unknown:
        raise BadInput(parameters.complaint(name))
    return settings


def spreadsheet_text(text: str) -> str:
    """A name that a spreadsheet would run as a formula gets a quote in front."""
    is_formula = text.startswith(("=", "+", "-", "@")) and not text[1:].replace(".", "").isdecimal()
    return "'" * is_formula + printable(text)


def stage(what: str) -> None:
    """Says what long work is doing."""
    print(f"{what}...", file=sys.stderr, flush=True)


def assignments(options: Namespace) -> dict[str, Any]:
    return dict(map(_assignment, options.set))


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.replace(":=", "=", 1).partition("=")
    if not equals:
        raise BadInput(f"--set {text}: write NAME=VALUE, as in rule=quantum.")
    if not value.startswith(("[", "'", '"')):
        return name.strip(), value.strip()
    import yaml

    try:
        return name.strip(), yaml.load(value, yaml.BaseLoader)
    except yaml.YAMLError:
        raise BadInput(f"--set {text}: write a list as [a, b].") from None


def outcome_fields(posterior: Posterior | None, decisions: Sequence[Decision]) -> dict[str, Any]:
    """What --json prints. A stop or a lapse in a replay has no posterior."""
    decision = next(iter(decisions), None)
    steps = [
        {name: getattr(each, name) or None for name in ("action", "target", "destination")}
        for each in decisions
        if each.kind == Kind.COMMIT
    ]
    return {
        "posterior": dict(zip(posterior.ids, posterior.probabilities.tolist(), strict=True))
        if posterior
        else {},
        "decision": decision.kind.name.lower() if decision else "none",
        "target": decision and (decision.target or None),
        "action": decision and (decision.action or None),
        "confidence": posterior and posterior.confidence,
        "unknown": posterior and posterior.unknown,
        "candidates": list(decision.candidates) if decision else [],
        "identity": decision and (decision.identity or None),
        "reason": decision and decision.reason,
        "destination": decision and (decision.destination or None),
        "steps": steps,
    }


def progress[T](items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """Reports on standard error once work takes over a second."""
    in_place = sys.stderr.isatty() and not sys.stdout.isatty()
    due, shown = monotonic() + 1, False
    for done, item in enumerate(items):
        if monotonic() >= due:
            due, shown = monotonic() + (0.2 if in_place else 5), True
            counted = f"{done} of {total}" if total else done
            print(f"{counted} {what}", end="\r" if in_place else "\n", file=sys.stderr)
        yield item
    if shown and in_place:
        print("\033[K", end="", file=sys.stderr)
