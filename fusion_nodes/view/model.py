"""What a viewer shows, gathered from messages."""

from collections import deque
from typing import Any, NamedTuple

from fusion_nodes.intent.results import Kind
from fusion_nodes.view.score import Score
from fusion_nodes.view.text import printable

_MAX_BARS = 8


class Line(NamedTuple):
    tag: str  # "said", "heard", or a decision's kind
    text: str
    verdict: str = ""


class Bar(NamedTuple):
    name: str
    probability: float
    cues: dict[str, float]


class ViewModel:
    def __init__(self) -> None:
        self.posterior: Any = None
        self.lines: deque[Line] = deque(maxlen=200)
        self.score = Score()
        self._said = ""

    def on_posterior(self, message: Any) -> None:
        self.posterior = message

    def on_truth(self, message: Any) -> None:
        self.score.expect(message)
        self._said = message.transcript
        self._add("said", f'"{message.transcript}"')

    def on_speech(self, message: Any) -> None:
        if message.transcripts and message.transcripts[0] != self._said:
            self._add("heard", f'"{message.transcripts[0]}"')
        self._said = ""

    def on_decision(self, message: Any) -> None:
        text = message.reason
        if message.kind == Kind.COMMIT:
            text = f"{message.action} {message.target} ({message.confidence:.2f})"
        self._add(Kind(message.kind).name, text, self.score.judge(message))

    def bars(self) -> list[Bar]:
        """The likeliest hypotheses in a steady order, and "none of these" last."""
        shown = self.posterior
        if shown is None:
            return []
        ranked = sorted(range(len(shown.ids)), key=lambda at: -shown.probabilities[at])
        bars = [
            Bar(
                printable(shown.ids[at]),
                shown.probabilities[at] * (1 - shown.unknown),
                {cue.source: cue.likelihood[at] for cue in shown.cues},
            )
            for at in sorted(ranked[:_MAX_BARS])
        ]
        return [*bars, Bar("none of these", shown.unknown, {})]

    def _add(self, tag: str, text: str, verdict: str = "") -> None:
        self.lines.append(Line(tag, printable(text), printable(verdict)))
