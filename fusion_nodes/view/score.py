"""Decisions against the ground truth. Takes results or messages, whose fields match."""

from dataclasses import dataclass
from typing import Any

from fusion_nodes.intent.results import Kind


@dataclass
class Score:
    right: int = 0
    wrong: int = 0  # acted on the wrong thing, or unasked
    missed: int = 0  # did not act on a request that it should have
    questions: int = 0
    _truth: Any = None

    def expect(self, truth: Any) -> None:
        self._truth = truth

    def judge(self, decision: Any) -> str:
        """Counts the decision, and says how it compares with the truth."""
        truth = self._truth
        if decision.kind == Kind.CLARIFY:
            self.questions += 1
            return ""
        self._truth = None
        meant = "nothing" if truth is None or not truth.target else f"{truth.action} {truth.target}"
        done = f"{decision.action} {decision.target}" if decision.kind == Kind.COMMIT else "nothing"
        if done == meant:
            self.right += 1
            return "right"
        if done == "nothing":
            self.missed += 1
            return f"missed: meant {meant}"
        self.wrong += 1
        return f"wrong: meant {meant}"

    def __str__(self) -> str:
        decided = self.right + self.wrong + self.missed
        return (
            f"Score (simulated): {self.right} of {decided} right, {self.wrong} wrong, "
            f"{self.missed} missed; questions asked: {self.questions}"
        )
