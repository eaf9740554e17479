"""Weighing a person's samples against the gallery, and the way to do it with calibrated scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from typing import Any, NamedTuple, Protocol

import numpy as np

from fusion_nodes.arrays import Array, normalise
from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.gallery import Gallery

_GUESS = 10.0, -5.0  # the line for scores with no calibration: even odds at 0.5


class Sample(NamedTuple):
    """One modality's newest evidence."""

    values: Any  # a unit embedding, or scores by name
    log_variance: float = 0.0
    trust: float = 1.0  # its reliability, times its decay


@dataclass
class Verdict:
    ids: Sequence[str]
    llrs: Any  # fused, one for each id
    best: int
    own: dict[str, float]  # each modality's own log-likelihood ratio for the best
    weights: dict[str, float]
    contributions: dict[int, float] = field(default_factory=dict)


class Judge(Protocol):
    name: str
    simulated: bool

    def check(self, modality: str, size: int | None, extractor: str) -> None:
        """`size` is None for scores."""

    def judge(
        self, gallery: Gallery | None, samples: Mapping[str, Sample], belief: Any
    ) -> tuple[Verdict | None, Any]:
        """Takes and gives the person's belief state, if it keeps one."""


def objection(modality: str, llrs: Any, gallery: Gallery) -> dict[str, float]:
    """A modality that the best has no template for counts against them if it is someone else's."""
    others = np.delete(llrs, gallery.lacking[modality])
    sureness = float(others.max()) - log(len(others)) if len(others) else 0.0
    return {modality: -sureness} if sureness > 0 else {}


def shares_of(parts: Mapping[str, float]) -> dict[str, float]:
    sizes = normalise(np.abs(list(parts.values()) or [0]) + 1e-9)
    return dict(zip(parts, sizes.tolist(), strict=False))


class ScoreJudge:
    """Cosines with the templates, or a matcher's own scores, fused by a calibration."""

    def __init__(self, calibration: Calibration | None) -> None:
        self._calibration = calibration
        self.name = "calibrated" if calibration else "uncalibrated"
        self.simulated = bool(calibration and calibration.simulated)

    def check(self, modality: str, size: int | None, extractor: str) -> None:
        if self._calibration:
            self._calibration.check(modality, size, extractor)

    def judge(
        self, gallery: Gallery | None, samples: Mapping[str, Sample], belief: Any = None
    ) -> tuple[Verdict | None, Any]:
        scored = {
            name: self._scored(name, each.values)
            for name, each in samples.items()
            if isinstance(each.values, dict)
        }
        ids = (
            gallery.names if gallery else sorted({name for own in scored.values() for name in own})
        )
        scores = {}
        for name, sample in samples.items():
            if name in scored and (scored[name] or not sample.values):
                # A matcher that lists only its best matches is saying "no" about the others.
                scores[name] = np.array([scored[name].get(each, self._worst(name)) for each in ids])
            elif name not in scored and gallery and name in gallery.templates:
                scores[name] = gallery.templates[name] @ sample.values
        if not (scores and ids):
            return None, None

        weights, bias = self._line(list(scores))
        llrs, slopes, evens, shares = None, {}, {}, {}
        for (name, own), weight in zip(scores.items(), weights.tolist(), strict=True):
            (slope,), intercept = self._line([name])
            slopes[name] = float(slope)
            evens[name] = -intercept / slope if slope else 0.0
            bias += weight * evens[name]
            # Each modality's part is zero at its own even odds, so that trust can scale it.
            part = (self._clipped(name, own) - float(evens[name])) * (weight * samples[name].trust)
            if gallery and name not in scored and (lacking := gallery.lacking[name]).size:
                part[lacking] = 0
            llrs, shares[name] = part if llrs is None else llrs + part, part
        assert llrs is not None
        llrs += float(bias) * min(samples[name].trust for name in scores)
        best = int(llrs.argmax())
        own_llrs = {}
        for name, own in scores.items():
            if name in scored or not gallery or best not in gallery.lacking[name]:
                own_llrs[name] = slopes[name] * float(own[best] - evens[name])
            else:
                own_llrs |= objection(name, slopes[name] * (own - evens[name]), gallery)
        weighed = shares_of({name: shares[name][best] for name in own_llrs})
        return Verdict(ids, llrs, best, own_llrs, weighed), None

    def _line(self, matchers: Sequence[str]) -> tuple[Array, float]:
        if self._calibration:
            return self._calibration.line(matchers)
        return np.full(len(matchers), _GUESS[0]), _GUESS[1] * len(matchers)

    def _range(self, matcher: str) -> Sequence[float]:
        return self._calibration.ranges[matcher] if self._calibration else (-1.0, 1.0)

    def _clipped(self, matcher: str, scores: Any) -> Any:
        low, high = self._range(matcher)
        return np.maximum(np.minimum(scores, high), low)

    def _worst(self, matcher: str) -> float:
        return self._range(matcher)[int(self._line([matcher])[0][0] < 0)]

    def _scored(self, matcher: str, scores: Mapping[str, float]) -> dict[str, float]:
        """Without failure codes."""
        values = np.array(list(scores.values()))
        values = self._calibration.usable(matcher, values) if self._calibration else values
        return {
            name: each for name, each in zip(scores, values.tolist(), strict=True) if each == each
        }
