"""What the demo, the monitor and the rqt plugin show, gathered from messages."""

from collections import deque
from collections.abc import Callable, Sequence
from math import degrees
from typing import Any, NamedTuple

from fusion_nodes.events import Status, seconds
from fusion_nodes.intent.results import Kind
from fusion_nodes.view.score import Score
from fusion_nodes.view.text import deed_of, printable

NONE_OF_THESE = "none of these"
HISTORY = 15.0  # s

_MAX_BARS = 8
_PLACE_LASTS = 3.0  # s
_LINGER = 1.5  # s for which one person stays in view after their last posterior


class Bar(NamedTuple):
    name: str
    probability: float
    cues: dict[str, float]


class Line(NamedTuple):
    tag: str  # "said", "heard", "robot", or a decision's kind
    text: str
    verdict: str = ""
    bars: Sequence[Bar] = ()  # behind a decision


class SourceHealth(NamedTuple):
    name: str
    problem: str
    figures: str


class ViewModel:
    def __init__(self, node: str = "intent") -> None:
        """`node` is the intent node's full name, without the first slash."""
        self.posterior: Any = None
        self.history: deque[tuple[float, dict[str, float]]] = deque(maxlen=1000)
        self.lines: deque[Line] = deque(maxlen=200)
        self._place: Any = None  # the last posterior about a destination
        self._request_bars: list[Bar] = []
        self.last_decision: Line | None = None
        self.health: list[SourceHealth] = []
        self.sources: list[str] = []
        self.head = ""
        self.score = Score()
        self._node, self._said, self.knows_truth = node, "", False

    def subscriptions(self) -> list[tuple[str, str, Callable[[Any], None]]]:
        """Topics, types and callbacks."""
        return [
            ("intent/posterior", "fusion_msgs/Posterior", self._on_posterior),
            ("intent/decision", "fusion_msgs/Decision", self._on_decision),
            ("intent/outcome", "fusion_msgs/Outcome", self._on_outcome),
            ("/diagnostics", "diagnostic_msgs/DiagnosticArray", self._on_diagnostics),
            ("sim/truth", "fusion_msgs/Decision", self._on_truth),
            ("sim/head", "sensor_msgs/JointState", self._on_head),
        ]

    @property
    def title(self) -> str:
        shown = self.posterior
        if shown is None:
            return "waiting for intent/posterior"
        return printable(f"belief{' of ' + shown.person if shown.person else ''} ({shown.rule})")

    @property
    def destination(self) -> str:
        """The likeliest places for the request in view, or the one just decided."""
        place, shown = self._place, self.posterior
        if not (
            place
            and shown
            and 0 <= seconds(shown.header.stamp) - seconds(place.header.stamp) < _PLACE_LASTS
        ):
            return ""
        ranked = sorted(zip(place.probabilities, place.ids, strict=True), reverse=True)[:3]
        chances = [(name, chance * (1 - place.unknown)) for chance, name in ranked]
        likely = [f"{name} {chance:.2f}" for name, chance in chances if chance >= 0.05]
        return printable(f"destination: {', '.join(likely) or NONE_OF_THESE}")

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
        return [*bars, Bar(NONE_OF_THESE, shown.unknown, {})]

    def _on_posterior(self, message: Any) -> None:
        """Follows one person, until another asks for something or has cues when they have none."""
        shown, now = self.posterior, seconds(message.header.stamp)
        if message.slot == "destination":
            self._place = message
            return
        if shown and shown.person != message.person:
            is_current = 0 <= now - seconds(shown.header.stamp) < _LINGER
            if is_current and (bool(message.request_id), bool(message.cues)) <= (
                bool(shown.request_id),
                bool(shown.cues),
            ):
                return
        self.posterior = message
        if message.request_id:
            self._request_bars = self.bars()
        self.sources += [
            cue.source
            for cue in message.cues
            if cue.source not in self.sources and cue.source.isidentifier()
        ]
        self.history.append((now, {bar.name: bar.probability for bar in self.bars()}))
        while not 0 <= now - self.history[0][0] <= HISTORY:
            self.history.popleft()

    def _on_truth(self, message: Any) -> None:
        self.score.expect(message)
        self._said, self.knows_truth = message.transcript, True
        self._add(
            "said",
            f'"{message.transcript}"' + (f", by {message.identity}" if message.identity else ""),
        )

    def _on_decision(self, message: Any) -> None:
        if message.transcript and message.transcript != self._said:
            self._add("heard", f'"{message.transcript}"')
        text = message.reason
        if message.kind == Kind.COMMIT:
            asker = f" for {message.identity}" if message.identity else ""
            step = f"step {message.step + 1} of {message.steps}: " * (message.steps > 1)
            text = f"{step}{deed_of(message)}{asker} ({message.confidence:.2f}). {text}"
        self._add(
            Kind(message.kind).name, text, self.score.judge(message) if self.knows_truth else ""
        )
        self.last_decision = self.lines[-1] = self.lines[-1]._replace(bars=self._request_bars)

    def _on_outcome(self, message: Any) -> None:
        if message.status in set(Status):
            self._add("robot", f"{Status(message.status).name.lower()} {message.reason}".strip())

    def _on_diagnostics(self, message: Any) -> None:
        own = [each for each in message.status if each.hardware_id == self._node]
        if own:
            self.health = []
        for status in own:
            values = {each.key: each.value for each in status.values}
            problem = "" if status.message == "OK" else printable(status.message)
            figures = "{rate} Hz, {drops} dropped".format_map(values) if "rate" in values else ""
            figures = printable(values.get("learnt", figures))
            if problem or figures:
                self.health.append(
                    SourceHealth(printable(status.name.partition(": ")[2]), problem, figures)
                )

    def _on_head(self, message: Any) -> None:
        pan, tilt, wanted_pan, wanted_tilt = map(degrees, message.position)
        self.head = (
            f"RPS head: pan {pan:+3.0f}, tilt {tilt:+3.0f} degrees; "
            f"the person attends to {wanted_pan:+3.0f}, {wanted_tilt:+3.0f}"
        )

    def _add(self, tag: str, text: str, verdict: str = "") -> None:
        self.lines.append(Line(tag, printable(text), printable(verdict)))
