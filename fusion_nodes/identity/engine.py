"""One identity belief for each tracked person, from modalities at their own rates."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME, at_most
from fusion_nodes.identity.embeddings import unit
from fusion_nodes.identity.findings import Finding, finding_of
from fusion_nodes.identity.gallery import Gallery
from fusion_nodes.identity.judges import Judge, Sample
from fusion_nodes.identity.settings import IdentitySettings

MAX_PEOPLE = 64

_AVERAGED = 0.5  # s of a stream's embeddings that are averaged; they are one sample, however many
_STREAM = 4  # embeddings in that time; fewer may each be of another person
_KEPT = 8  # samples of one modality
_SAME_MOMENT = 0.2  # s
_LEARNING_RATE = 0.1
_MAX_LEAD = 0.5  # s that a stamp may be ahead of the clock, or the clock step back


class Heard(NamedTuple):
    time: float
    values: Any
    log_variance: float = 0.0
    extractor: str = ""


@dataclass
class Track:
    began: float
    heard: dict[str, deque[Heard]] = field(default_factory=dict)
    unjudged: dict[str, deque[Heard]] = field(default_factory=dict)
    belief: Any = None
    believed: tuple[float, frozenset[str]] = (-inf, frozenset())  # when, and from which modalities


class Identified(NamedTuple):
    person: str
    finding: Finding | None
    ages: Mapping[str, float]  # of every modality; infinite if it says nothing of the likeliest


class IdentityEngine:
    """Each person's last finding rests on their newest samples.

    A sample that is overtaken before it is judged gets a finding of its own, just before that one,
    so that a second speaker cannot hide the first.
    """

    def __init__(self, settings: IdentitySettings, judge: Judge, gallery: Gallery | None) -> None:
        self.settings, self.judge, self.gallery = settings, judge, gallery
        self.reliabilities = dict.fromkeys(settings.modalities, 1.0)
        self._tracks: dict[str, Track] = {}
        self._published, self._fresh = -inf, False
        self._crowded = -inf  # when several people were last tracked

    @property
    def due(self) -> float:
        publishing = self.settings.posterior
        return self._published + min(
            1 / publishing.rate if self._fresh else inf, publishing.heartbeat
        )

    def add_embedding(
        self,
        modality: str,
        person: str,
        values: Any,
        extractor: str,
        log_variance: float,
        time: float,
        now: float,
    ) -> None:
        self.judge.check(modality, len(values), extractor)
        if self.gallery is None:
            raise BadInput("Embeddings need templates to be compared with. Set `gallery`.")
        self.gallery.check(modality, len(values), extractor)
        if not (np.isfinite(values).all() and np.any(values) and abs(log_variance) < inf):
            raise BadInput(
                "The embedding is zero, NaN or infinite. Publish nothing without a sample."
            )
        self._add(modality, person, Heard(time, unit(values), log_variance, extractor), now)

    def add_scores(
        self, modality: str, person: str, scores: Mapping[str, float], time: float, now: float
    ) -> None:
        self.judge.check(modality, None, "")
        self._add(modality, person, Heard(time, dict(scores)), now)

    def feedback(self, modality: str, was_correct: bool) -> float:
        if modality not in self.reliabilities:
            raise BadInput(f"'{modality}' is not one of {', '.join(self.reliabilities)}.")
        self.reliabilities[modality] += _LEARNING_RATE * (
            was_correct - self.reliabilities[modality]
        )
        return self.reliabilities[modality]

    def use(self, gallery: Gallery) -> None:
        """Samples that fit it stay, so that an edit ends no conflict."""
        self.gallery, self._fresh = gallery, True
        for track in self._tracks.values():
            for modality, own in list(track.heard.items()):
                try:
                    if not isinstance(own[-1].values, dict):
                        gallery.check(modality, len(own[-1].values), own[-1].extractor)
                except BadInput:
                    del track.heard[modality]
                    track.unjudged.pop(modality, None)

    def embeddings_of(self, person: str) -> tuple[dict[str, Any], dict[str, str]]:
        """By modality: the rows, and their extractor."""
        heard = self._tracks[person].heard if person in self._tracks else {}
        embedded = {
            name: own for name, own in heard.items() if not isinstance(own[-1].values, dict)
        }
        rows = {name: np.array([each.values for each in own]) for name, own in embedded.items()}
        return rows, {name: own[-1].extractor for name, own in embedded.items()}

    def advance(self, now: float) -> list[Identified]:
        if now < self._published - _MAX_LEAD:
            self._tracks, self._published, self._crowded = {}, -inf, -inf
        if now < self.due:
            return []
        self._published, self._fresh = now, False
        for track in self._tracks.values():
            inputs = self.settings.inputs
            track.heard = {
                name: own
                for name, own in track.heard.items()
                if now - own[-1].time <= inputs[name].max_age
            }
        named = [person for person, track in self._tracks.items() if person and track.heard]
        self._crowded = now if len(named) > 1 else self._crowded
        people = [person for person in self._tracks if person or len(named) != 1]
        found = [each for person in people for each in self._identify(person, named, now)]
        for track in self._tracks.values():
            track.unjudged = {}
        self._tracks = {person: track for person, track in self._tracks.items() if track.heard}
        return found or [Identified("", None, {})]

    def _add(self, modality: str, person: str, heard: Heard, now: float) -> None:
        at_most(MAX_NAME, person, "characters in a person's name")
        if not -_MAX_LEAD <= now - heard.time <= self.settings.inputs[modality].max_age:
            raise BadInput(
                f"Its stamp is {now - heard.time:.1f} s behind the clock. Synchronise the clocks."
            )
        if person not in self._tracks and len(self._tracks) >= MAX_PEOPLE:
            raise BadInput(f"Over {MAX_PEOPLE} people are tracked at once.")
        track, self._fresh = self._tracks.setdefault(person, Track(heard.time)), True
        track.unjudged.setdefault(modality, deque(maxlen=_KEPT)).append(heard)
        own = track.heard.setdefault(modality, deque(maxlen=_KEPT))
        if own and heard.time < own[-1].time:
            return
        if own and np.shape(own[-1].values) != np.shape(heard.values):
            own.clear()
        own.append(heard)
        while own[0].time < heard.time - _AVERAGED:
            own.popleft()

    def _identify(self, person: str, named: list[str], now: float) -> list[Identified]:
        track = self._tracks[person]
        newest = {name: _as_one(own) for name, own in track.heard.items()}
        unjudged = [(name, each) for name, own in track.unjudged.items() for each in own]
        if named == [person] and (nobody := self._tracks.get("")):
            # Unattributed samples join the only person, but none from before they were alone.
            alone = max(track.began, self._crowded)
            for name, own in nobody.heard.items():
                joining = _as_one(own)
                if joining[0].time >= alone and (
                    name not in newest or joining[-1].time > newest[name][-1].time
                ):
                    newest[name] = joining
            for name, own in nobody.unjudged.items():
                unjudged += [(name, each) for each in own if each.time >= alone]
        when, modalities = track.believed
        # What a stale modality put into the belief cannot be taken out, so the belief starts again.
        kept = (
            track.belief * self._decay(now - when)
            if track.belief is not None and modalities and modalities <= newest.keys()
            else None
        )
        last, track.belief = self._judge(person, newest, kept, now)
        track.believed = now, frozenset(newest)
        overtaken = [
            (name, self._judge(person, newest | {name: [each]}, None, now)[0])
            for name, each in unjudged
            if not any(each is used for used in newest.get(name, ()))
        ]
        return [*(found for name, found in overtaken if _adds_to(last, found, name)), last]

    def _judge(
        self, person: str, heard: Mapping[str, Sequence[Heard]], belief: Any, now: float
    ) -> tuple[Identified, Any]:
        ages = {name: max(now - own[-1].time, 0.0) for name, own in heard.items()}
        samples = {
            name: Sample(
                unit(sum(each.values for each in own)) if len(own) > 1 else own[0].values,
                own[-1].log_variance,
                self.reliabilities[name] * self._decay(ages[name]),
            )
            for name, own in heard.items()
        }
        verdict, belief = self.judge.judge(self.gallery, samples, belief)
        if verdict is None:
            return Identified(person, None, {}), belief
        ages = {name: ages[name] if name in verdict.own else inf for name in self.reliabilities}
        return Identified(person, finding_of(verdict, self.settings.unknown_prior), ages), belief

    def _decay(self, seconds: float) -> float:
        return 0.5 ** (seconds / self.settings.half_life)


def _as_one(own: deque[Heard]) -> list[Heard]:
    """Those that make up a modality's newest sample."""
    is_a_stream = len(own) >= _STREAM and not isinstance(own[-1].values, dict)
    return list(own) if is_a_stream else [own[-1]]


def _adds_to(last: Identified, other: Identified, modality: str) -> bool:
    """Whether the other's sample of this modality is of another moment, or of someone else."""
    if not (other.finding and modality in other.finding.scores):
        return False
    return not (
        last.finding
        and abs(other.ages[modality] - last.ages[modality]) < _SAME_MOMENT
        and other.finding.ids[0] == last.finding.ids[0]
        and (other.finding.scores[modality] < 0.5) == (last.finding.scores[modality] < 0.5)
    )
