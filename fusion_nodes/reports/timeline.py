"""The page for `fusion replay --report`: why each decision was made."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.reports.page import Page
from fusion_nodes.view.text import deed_of, printable

_MOST_CHARTS, _MOST_ROWS, _MOST_CURVES = 40, 5000, 5
_BEFORE, _LONGEST, _STEP = 2.0, 30.0, 0.06  # s
_COLOURS = {Kind.COMMIT: "#2a8a3e", Kind.CLARIFY: "#c98a00", Kind.STOP: "#c22"}


class _Moment(NamedTuple):
    time: float
    person: str
    chances: Mapping[str, float]
    unknown: float
    aims: Mapping[str, str]  # by stream: the hypothesis that it favours, if any


class Timeline:
    """Memory is bounded, however long the bag."""

    def __init__(self) -> None:
        self._recent: deque[_Moment] = deque(maxlen=5000)
        self._last: Posterior | None = None
        self._start: float | None = None
        self._rows: list[list[Any]] = []
        self._place: Posterior | None = None  # the last that was about a destination
        self._stories: list[tuple[Decision, Posterior, list[_Moment], Posterior | None]] = []
        self._decisions = 0

    def add(self, result: Result) -> None:
        self._start = result.time if self._start is None else self._start
        if isinstance(result, Posterior) and result.slot == "destination":
            self._place = result
            return
        if isinstance(result, Posterior):
            self._last, recent = result, self._recent
            if not (
                recent
                and recent[-1].person == result.person
                and result.time - recent[-1].time < _STEP
            ):
                recent.append(_moment(result))
            return
        self._decisions += 1
        if len(self._rows) < _MOST_ROWS:
            self._rows.append(
                [
                    f"{result.time - self._start:.1f}",
                    result.person,
                    result.transcript,
                    result.kind.name,
                    deed_of(result),
                    result.reason,
                ]
            )
        if self._last and result.follows(self._last) and len(self._stories) < _MOST_CHARTS:
            since = max(result.request_time - _BEFORE, result.time - _LONGEST)
            moments = [
                each for each in self._recent if each.time >= since and each.person == result.person
            ]
            place = self._place if self._place and result.follows(self._place) else None
            self._stories.append((result, self._last, [*moments, _moment(self._last)], place))
        self._place = None

    def html(self) -> str:
        page = Page("Why did it do that?")
        page.paragraph(
            f"{self._decisions} decisions. "
            f"The first {len(self._stories)} that rest on a posterior are drawn below."
        )
        page.table(["s", "person", "heard", "decision", "deed", "reason"], self._rows)
        for story in self._stories:
            self._tell(page, *story)
        return page.html()

    def _tell(
        self,
        page: Page,
        decision: Decision,
        posterior: Posterior,
        moments: list[_Moment],
        place: Posterior | None,
    ) -> None:
        start = self._start or 0.0
        page.heading(
            f'{decision.time - start:.1f} s: {decision.kind.name} after "{decision.transcript}"'
        )
        page.paragraph(decision.reason)
        colours = {posterior.ids[at]: f"C{rank}" for rank, at in enumerate(_likeliest(posterior))}
        times, request = np.array([each.time for each in moments]) - start, posterior.turn
        lanes = sorted({source for each in moments for source in each.aims})
        with page.chart(10, 2.6 + 0.2 * len(lanes)) as figure:
            beliefs, cues = figure.subplots(2, sharex=True, height_ratios=[8, 1 + len(lanes)])
            for name, colour in colours.items():
                beliefs.plot(
                    times,
                    [each.chances.get(name, 0) for each in moments],
                    color=colour,
                    label=f" {printable(name)}",
                )
            beliefs.plot(
                times,
                [each.unknown for each in moments],
                color="#888",
                linestyle=":",
                label="none of these",
            )
            beliefs.axvspan(
                request.start - start, request.end - start, color="#ddd", label="the request"
            )
            for part in request.segments:
                beliefs.axvline(
                    part.arrival - start,
                    color="#555",
                    linestyle="--",
                    linewidth=1,
                    label="its words arrive" if part is request.segments[0] else None,
                )
            beliefs.axvline(
                decision.time - start,
                color=_COLOURS.get(decision.kind, "#84a"),
                linewidth=2,
                label=decision.kind.name,
            )
            for lane, source in enumerate(lanes):
                seen = [
                    (time, colours.get(each.aims[source], "#ccc"))
                    for time, each in zip(times, moments, strict=True)
                    if source in each.aims
                ]
                cues.scatter(
                    [time for time, _ in seen],
                    [lane] * len(seen),
                    c=[colour for _, colour in seen],
                    marker="s",
                    s=22,
                )
            beliefs.set(ylabel="belief", ylim=(-0.03, 1.03))
            cues.set_yticks(range(len(lanes)), lanes)
            cues.set(
                xlabel="seconds; each square has the colour of what that cue favours, or grey",
                ylim=(-0.7, len(lanes) - 0.3),
            )
            figure.legend(loc="outside right upper")
        for each in filter(None, (posterior, place)):
            _table(page, each)


def _likeliest(posterior: Posterior) -> list[int]:
    return np.argsort(-posterior.probabilities, kind="stable")[:_MOST_CURVES].tolist()


def _table(page: Page, posterior: Posterior) -> None:
    ranked = _likeliest(posterior)
    rows = [[cue.source, *(f"{cue.likelihood[at]:.2f}" for at in ranked)] for cue in posterior.cues]
    fused = ["fused", *(f"{posterior.probabilities[at]:.2f}" for at in ranked)]
    names = (posterior.ids[at] for at in ranked)
    page.table([posterior.slot, *names], [*rows, fused], marked=len(rows))


def _moment(posterior: Posterior) -> _Moment:
    chances = posterior.probabilities * (1 - posterior.unknown)
    aims = {}
    for cue in () if posterior.turn.segments else posterior.cues:  # those are of the past
        if not cue.text and cue.source.isidentifier():
            best = int(cue.likelihood.argmax())
            aims[cue.source] = posterior.ids[best] if cue.supports(best) else ""
    likeliest = {
        posterior.ids[at]: float(chances[at])
        for at in np.argsort(-chances)[: 4 * _MOST_CURVES].tolist()
    }
    return _Moment(posterior.time, posterior.person, likeliest, posterior.unknown, aims)
