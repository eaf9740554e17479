"""Trials: recorded requests, in JSON Lines or as a table of scores."""

from collections.abc import Iterable

from fusion_nodes.errors import BadInput
from fusion_nodes.files.score_table import table_trials
from fusion_nodes.files.text import FilePath
from fusion_nodes.files.trial import Trial
from fusion_nodes.files.trial_lines import json_trials


def read_trials(path: FilePath, keep_faulty: bool = False) -> list[Trial]:
    """A line that cannot be used is an error, unless others can and `keep_faulty` is set."""
    is_table = str(path).lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    trials = list(table_trials(path) if is_table else json_trials(path))
    if not trials:
        raise BadInput(f"{path}: it holds no trials.")
    faulty = [each for each in trials if each.fault]
    if faulty and (not keep_faulty or len(faulty) == len(trials)):
        raise BadInput(f"{faulty[0].place}: {faulty[0].fault}")
    return trials


def source_kinds(trials: Iterable[Trial]) -> dict[str, str]:
    """The kind of every source that the trials use."""
    kinds = {"objects": "scene"}
    for trial in trials:
        for cue in trial.cues:
            if kinds.setdefault(cue.source, cue.kind) != cue.kind:
                raise BadInput(
                    f"{trial.place}: '{cue.source}' is a {cue.kind} source here, and a "
                    f"{kinds[cue.source]} source elsewhere. Give each its own name."
                )
    return kinds
