"""One identity belief for each tracked person, from modalities at their own rates."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME, at_most
from fusion_nodes.files.embeddings import unit
from fusion_nodes.identity.findings import Finding, finding_of
from fusion_nodes.identity.gallery import Gallery
from fusion_nodes.identity.judges import Judge, Sample
from fusion_nodes.settings.identity import IdentitySettings

MAX_PEOPLE = 64

_AVERAGED = 0.5  # s of embeddings that are averaged; they are one sample, however many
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
    belief: Any = None
    believed: tuple[float, frozenset[str]] = (-inf, frozenset())  # when, and from which modalities


class Identified(NamedTuple):
    person: str
    finding: Finding | None
    ages: Mapping[str, float]


class IdentityEngine:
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
        found = [self._identify(person, named, now) for person in people]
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
        own = self._tracks.setdefault(person, Track(heard.time)).heard.setdefault(
            modality, deque(maxlen=8)
        )
        if own and heard.time < own[-1].time:
            return
        if own and np.shape(own[-1].values) != np.shape(heard.values):
            own.clear()
        own.append(heard)
        while own[0].time < heard.time - _AVERAGED:
            own.popleft()
        self._fresh = True

    def _identify(self, person: str, named: list[str], now: float) -> Identified:
        track = self._tracks[person]
        heard = dict(track.heard)
        if named == [person] and "" in self._tracks:
            # Unattributed samples join the only person, but none from before they were alone.
            for name, own in self._tracks[""].heard.items():
                if own[0].time >= max(track.began, self._crowded) and (
                    name not in heard or own[-1].time > heard[name][-1].time
                ):
                    heard[name] = own
        ages = {name: max(now - own[-1].time, 0.0) for name, own in heard.items()}
        samples = {
            name: Sample(
                own[-1].values
                if isinstance(own[-1].values, dict)
                else unit(sum(each.values for each in own)),
                own[-1].log_variance,
                self.reliabilities[name] * self._decay(ages[name]),
            )
            for name, own in heard.items()
        }
        when, modalities = track.believed
        # What a stale modality put into the belief cannot be taken out, so the belief starts again.
        kept = (
            track.belief * self._decay(now - when)
            if track.belief is not None and modalities and modalities <= samples.keys()
            else None
        )
        verdict, track.belief = self.judge.judge(self.gallery, samples, kept)
        track.believed = now, frozenset(samples)
        return Identified(
            person, finding_of(verdict, self.settings.unknown_prior) if verdict else None, ages
        )

    def _decay(self, seconds: float) -> float:
        return 0.5 ** (seconds / self.settings.half_life)
