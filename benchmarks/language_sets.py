"""Scoring the engine on public sets of requests, by the rules that come with them."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fusion_nodes.files.trials import read_trials, source_kinds
from fusion_nodes.intent.resolve import Recording
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.loading import load_settings

HOUSEHOLD = Path(__file__).parent.parent / "config" / "household.yaml"
CARRYING = ("bring", "put")


class Scored(NamedTuple):
    given: dict[str, Any]  # the trial as its file has it
    posterior: Posterior
    decisions: list[Decision]

    @property
    def kind(self) -> Kind | None:
        return self.decisions[0].kind if self.decisions else None

    @property
    def targets(self) -> list[str]:
        return [self.given.get("target"), *self.given.get("other_targets", ())]

    @property
    def is_right(self) -> bool:
        """A step does what was meant, and none brings, puts or picks up anything else."""
        commits = self.decisions if self.kind == Kind.COMMIT else []
        handled = [each.target for each in commits if each.action in (*CARRYING, "pick_up")]
        return any(map(self._is_as_meant, commits)) and set(handled) <= set(self.targets)

    @property
    def is_wrong(self) -> bool:
        return self.kind == Kind.COMMIT and not self.is_right

    def _is_as_meant(self, step: Decision) -> bool:
        action, place = self.given.get("action"), self.given.get("destination")
        if place is None:
            return step.target in self.targets and step.action == action
        is_alike = step.action == action or {step.action, action} <= set(CARRYING)
        places = [place, *self.given.get("other_destinations", ())]
        return step.target in self.targets and is_alike and step.destination in places


def scored(path: Path, every: int = 1) -> Iterator[Scored]:
    trials = read_trials(path)
    settings = load_settings(HOUSEHOLD, kinds=source_kinds(trials))
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for trial, line in list(zip(trials, lines, strict=True))[::every]:
            yield Scored(json.loads(line), *Recording.of(trial, settings).resolution())
