"""Decisions against the ground truth. Takes results or messages."""

from collections import deque
from dataclasses import dataclass, field
from math import dist
from typing import Any

from fusion_nodes.events import seconds
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.view.text import deed_of, spot_of

_NEAR = 0.2  # m from a bare spot that was meant, for a thing to be put rightly
_SLACK = 0.5  # s by which a transcript's stamp may precede the true start


def _began(decision: Any) -> float:
    return (
        decision.request_time if isinstance(decision, Decision) else seconds(decision.request_stamp)
    )


@dataclass
class Score:
    right: int = 0
    wrong: int = 0  # acted on the wrong thing, or unasked
    missed: int = 0  # did not act on a request that it should have
    questions: int = 0
    _truths: deque[Any] = field(default_factory=lambda: deque(maxlen=20))

    def expect(self, truth: Any) -> None:
        self._truths.append(truth)

    def judge(self, decision: Any) -> str:
        """Counts the decision, and says how it compares with the truth."""
        if decision.kind == Kind.CLARIFY:
            self.questions += 1
            return ""
        # By when it was asked, since a lossy link can bring a decision after the next request.
        earlier = [each for each in self._truths if _began(each) <= _began(decision) + _SLACK]
        truth = earlier[-1] if earlier else None
        if decision.kind == Kind.STOP and truth:
            return ""  # it comes before the corrected request, which is what counts
        for _ in earlier:
            self._truths.popleft()
        meant, done = (truth and deed_of(truth)) or "nothing", deed_of(decision) or "nothing"
        there, wanted = spot_of(decision), truth and spot_of(truth)
        if done == meant and not (there and wanted and dist(there, wanted) > _NEAR):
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
