"""What a turn is read against: an open question, the last task, and what the robot holds."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import Mask
from fusion_nodes.intent.plan import Deed, Plan, Slot
from fusion_nodes.intent.things import Choice, Things
from fusion_nodes.language.questions import MOST_NAMES, view_taken

_HELD = 0.6  # a ray that gave a thing this much was already pointing at it


@dataclass
class Question:
    """A slot that awaits an answer, or that "no, the blue one" has opened again."""

    plan: Plan
    slot: Slot
    asked: float = 0.0
    deadline: float = 0.0
    attempt: int = 1
    is_a_correction: bool = False
    is_a_guess: bool = False  # the correction may be about another slot
    checked: float = field(init=False)  # pointing up to this time has been tried as the answer

    def __post_init__(self) -> None:
        self.checked = self.asked

    @property
    def offered(self) -> list[Choice]:
        """In the order that they were named. A correction is against these."""
        return self.plan[self.slot].choices

    def focus(self, things: Things) -> Mask | None:
        """What the request's words allowed. None if they allowed anything."""
        verdict = self.plan[self.slot]
        if not verdict.belief:
            return None
        named = np.flatnonzero(verdict.belief.named).tolist()
        if not named and len(verdict.indices) < 2:
            return None
        focus = np.zeros(len(things.keys), bool)
        for index in {*named, *verdict.indices}:
            if (at := verdict.belief.candidates.choice(index).index_in(things)) is not None:
                focus[at] = True
        return focus if focus.any() else None

    @cached_property
    def sides(self) -> str:
        """After "the cup on your left?", a bare "left" is from the same view."""
        verdict = self.plan[self.slot]
        is_spoken = not self.is_a_correction and verdict.which
        return (
            view_taken(replace(verdict, indices=verdict.indices[:MOST_NAMES]).spoken)
            if is_spoken
            else ""
        )

    @cached_property
    def held(self) -> set[tuple[str, str]]:
        """(source, id) for pointing that was already there, and so is no answer."""
        beliefs = [each.belief for each in self.plan.verdicts.values() if each.belief]
        return {
            (cue.source, belief.candidates.ids[int(cue.shape.argmax())])
            for belief in beliefs
            for cue in belief.stream_cues
            if cue.shape.max() * cue.weight > _HELD
        }


@dataclass(frozen=True)
class Task:
    """The last thing that a person had the robot do."""

    plan: Plan
    deed: Deed
    time: float


@dataclass(frozen=True)
class Context:
    question: Question | None = None
    last: Task | None = None
    holding: Choice | None = None
