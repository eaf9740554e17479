"""Two ways to weigh a person's samples against the gallery: calibrated scores, and Themis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import log
from typing import Any, NamedTuple, Protocol

import numpy as np

from fusion_nodes.arrays import Array, normalise
from fusion_nodes.errors import BadInput
from fusion_nodes.files.onnx_file import read_network
from fusion_nodes.files.text import FilePath
from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.gallery import Gallery

KIND, VERSION = "identity", 1
OUTPUTS = ["identity", "next_belief", "weights"]
TEMPLATE_LOG_VARIANCE = -2.0

_GUESS = 10.0, -5.0  # the line for scores with no calibration: even odds at 0.5
_TOP_DIMENSIONS = 5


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


def _objection(modality: str, llrs: Any, gallery: Gallery) -> dict[str, float]:
    """A modality that the best has no template for counts against them if it is someone else's."""
    others = np.delete(llrs, gallery.lacking[modality])
    sureness = float(others.max()) - log(len(others)) if len(others) else 0.0
    return {modality: -sureness} if sureness > 0 else {}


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
                own_llrs |= _objection(name, slopes[name] * (own - evens[name]), gallery)
        sizes = normalise(np.array([abs(shares[name][best]) for name in own_llrs] or [0]) + 1e-9)
        weighed = dict(zip(own_llrs, sizes.tolist(), strict=False))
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


class ThemisJudge:
    name = "themis"

    def __init__(self, path: FilePath) -> None:
        self._session, card, _ = read_network(path, KIND, VERSION)
        self.sizes: dict[str, int] = card["sizes"]
        self.extractors: dict[str, str] = card["extractors"]
        self.simulated, self.trained_on = card["simulated"], card["trained_on"]
        self._head, self._bias = np.array(card["head"], np.float32), card["bias"]
        self._enrolled = lru_cache(maxsize=32)(self._identities)

    def check(self, modality: str, size: int | None, extractor: str) -> None:
        if modality not in self.sizes:
            raise BadInput(f"The model has no '{modality}'. It has {', '.join(self.sizes)}.")
        if (size, extractor) != (self.sizes[modality], self.extractors[modality]):
            raise BadInput(
                f"The model's weights fit only {self.sizes[modality]} values of {modality} from "
                f"'{self.extractors[modality]}'."
            )

    def step(self, features: Any, log_variances: Any, trust: Any, beliefs: Any) -> list[Any]:
        """The network, on rows of float32.

        Gives identities, beliefs and the modalities' weights.
        """
        return self._session.run(
            OUTPUTS,
            {
                "features": features,
                "log_variances": log_variances,
                "trust": trust,
                "belief": beliefs,
            },
        )

    def judge(
        self, gallery: Gallery | None, samples: Mapping[str, Sample], belief: Any = None
    ) -> tuple[Verdict | None, Any]:
        names = tuple(
            name for name in self.sizes if name in samples and gallery and name in gallery.templates
        )
        if not (gallery and gallery.records and names):
            return None, belief
        own = [
            samples.get(name, Sample(np.zeros(size, np.float32)))
            for name, size in self.sizes.items()
        ]
        # The first row fuses them all, and each of the others is one modality alone.
        alone = np.array([[name == each for each in self.sizes] for name in names], np.float32)
        trust = np.vstack(
            [alone.sum(axis=0) * np.array([each.trust + 1e-6 for each in own], np.float32), alone]
        )
        beliefs = np.zeros((len(trust), len(self._head)), np.float32)
        beliefs[0] = 0 if belief is None else belief
        features, noises = (
            np.concatenate([each.values for each in own]),
            np.array([each.log_variance for each in own], np.float32),
        )
        identities, beliefs, weights = self.step(features[None], noises[None], trust, beliefs)

        probes, enrolled = identities * self._head, self._enrolled(gallery, names)
        strength = max(samples[name].trust for name in names)
        llrs = enrolled @ (probes[0] * strength) + self._bias * strength
        best = int(llrs.argmax())
        parts = probes[0] * enrolled[best]
        own_llrs: dict[str, float] = {}
        for name, probe in zip(names, probes[1:], strict=True):
            templates = self._enrolled(gallery, (name,))
            if best in gallery.lacking[name]:
                own_llrs |= _objection(name, templates @ probe + self._bias, gallery)
            else:
                own_llrs[name] = float(templates[best] @ probe + self._bias)
        return Verdict(
            gallery.names,
            llrs,
            best,
            own_llrs,
            {
                name: share
                for name, share in zip(self.sizes, weights[0].tolist(), strict=True)
                if name in names
            },
            {at: float(parts[at]) for at in np.argsort(-np.abs(parts))[:_TOP_DIMENSIONS].tolist()},
        ), beliefs[0]

    def _identities(self, gallery: Gallery, names: tuple[str, ...]) -> Any:
        """The templates as the network sees them through these modalities."""
        count = len(gallery.records)
        rows = [
            gallery.templates[name] if name in names else np.zeros((count, size), np.float32)
            for name, size in self.sizes.items()
        ]
        trust = np.stack([each.any(axis=1) for each in rows], axis=1).astype(np.float32)
        beliefs = np.zeros((count, len(self._head)), np.float32)
        identities = self.step(
            np.hstack(rows), np.full_like(trust, TEMPLATE_LOG_VARIANCE), trust, beliefs
        )[0]
        return identities * trust.any(axis=1, keepdims=True)
