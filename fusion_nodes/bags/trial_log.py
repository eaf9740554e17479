"""The requests of a replay as trials, labelled from a ground-truth or a feedback topic."""

from collections import deque
from dataclasses import dataclass, replace
from math import inf
from typing import Any, TextIO

from fusion_nodes.events import Event, Ray, Scores, Speech, seconds
from fusion_nodes.files.trial import Trial
from fusion_nodes.files.trial_lines import trial_line
from fusion_nodes.intent.results import Decision, Posterior, Result

_MARGIN = 2.0  # s of samples either side of a request, for learning when each cue matters
_PATIENCE = 20.0  # s that a request waits for its label
_MEMORY = 60.0  # s
_MATCH = 1.5  # s between a request's start and the stamp that a label gives for it


@dataclass
class _Label:
    time: float
    target: str
    action: str
    names_its_request: bool  # `time` is when the request began, not when the label came
    follows: bool  # feedback comes after its request, and ground truth before
    destination: str = ""


class TrialLog:
    def __init__(self, file: TextIO, group: str) -> None:
        self._file, self._group = file, group
        self._cues: deque[Ray | Scores] = deque()
        self._labels: deque[_Label] = deque(maxlen=1000)
        self._open: deque[tuple[Posterior, Decision]] = deque()
        self._posterior: Posterior | None = None
        self._decided: deque[int] = deque(maxlen=1000)
        self._previous_end = -inf
        self.written = self.labelled = 0

    def on_event(self, event: Event) -> None:
        if isinstance(event, Ray | Scores):
            self._cues.append(event)
            while self._cues[0].time < event.time - _MEMORY:
                self._cues.popleft()

    def on_label(self, message: Any, now: float, follows: bool) -> None:
        """Takes a Decision, or a String with the id of the object meant."""
        if hasattr(message, "data"):
            self._labels.append(_Label(now, message.data.strip(), "", False, follows))
        else:
            began = seconds(message.request_stamp)
            deed = message.target, message.action
            place = getattr(message, "destination", "")  # a bag of version 1 has none
            self._labels.append(_Label(began or now, *deed, bool(began), follows, place))

    def on_result(self, result: Result) -> None:
        if isinstance(result, Posterior):
            self._posterior = result
        elif result.request_id not in self._decided:  # an answer is not a request of its own
            self._decided.append(result.request_id)
            if self._posterior and result.follows(self._posterior):
                self._open.append((self._posterior, result))
        self.flush(result.time - _PATIENCE)

    def flush(self, before: float = inf) -> None:
        while self._open and self._open[0][1].time < before:
            self._write(*self._open.popleft())

    def _write(self, posterior: Posterior, decision: Decision) -> None:
        request, start = posterior.turn, decision.request_time
        spoken = [each.speech for each in request.segments if each.speech]
        samples = [
            cue
            for cue in self._cues
            if cue.person in posterior.people
            and start - _MARGIN <= cue.time <= request.end + _MARGIN
        ]
        cues: list[Speech | Ray | Scores] = sorted([*spoken, *samples], key=lambda cue: cue.time)
        label = self._label(start)
        trial = Trial(
            "",
            [each._replace(id=key) for key, each in posterior.scene.items()],
            [replace(cue, time=cue.time - start, person="") for cue in cues],
            None if spoken else request.end - start,
            label.target if label else "",
            label.action if label else "",
            decision.person or self._group,
            destination=label.destination if label else "",
        )
        self._file.write(trial_line(trial))
        self._previous_end = request.end
        self.written += 1
        self.labelled += bool(trial.target)

    def _label(self, start: float) -> _Label | None:
        following = self._open[0][1].request_time if self._open else inf
        named = [
            each
            for each in self._labels
            if each.names_its_request and abs(each.time - start) <= _MATCH
        ]
        if named:
            return min(named, key=lambda each: abs(each.time - start))
        unnamed = [
            each
            for each in self._labels
            if not each.names_its_request
            and (
                start <= each.time < following
                if each.follows
                else self._previous_end < each.time <= start + _MATCH
            )
        ]
        return unnamed[-1] if unnamed else None
