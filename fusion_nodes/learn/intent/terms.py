"""Each source's log-likelihoods over all trials at once, by the engine's own cue models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from fusion_nodes.arrays import TINY, Array, normalise
from fusion_nodes.cues.evidence import TRACE
from fusion_nodes.cues.model import likelihoods_of
from fusion_nodes.cues.rays import ray_geometry
from fusion_nodes.intent.belief import Belief
from fusion_nodes.learn.intent.cases import Cases
from fusion_nodes.settings.model import KNOT_SPACING, Timing
from fusion_nodes.settings.sources import (
    CueSource,
    RaySource,
    ScoresSource,
    SpeechSource,
    StreamSource,
)

MAX_LAG = 4.8  # s either side of the start of a request
_COVERAGE = 0.2  # of trials must have samples at a lag for it to get a weight


class Term:
    """One source. A subclass gives each sample's shares for given settings."""

    scalars: tuple[str, ...] = ("reliability",)

    def __init__(self, name: str, cases: Cases) -> None:
        self.name, self.cases = name, cases
        self.source: Any = cases.settings.source[name]
        self.timing: Timing | None = None
        self.owners = np.zeros(0, int)  # the trial of each sample
        self.onsets = np.full(len(cases), np.inf)
        self.mixing: Any = None  # (trials x knots, samples)

    @property
    def present(self) -> Any:
        return np.isfinite(self.onsets)

    def shares(self, source: Any) -> Array:
        raise NotImplementedError

    def mixed(self, source: Any) -> Array:
        """Each trial's mean shares, shape (trials, K)."""
        return self.mixing @ self.shares(source)

    def logs(self, values: dict[str, float]) -> Array:
        """Shape (trials, K, knots), with one knot if there is no timing."""
        source, counts = replace(self.source, **values), self.cases.counts[:, None]
        if self.timing is None:
            likelihoods = likelihoods_of(
                self.mixed(source) * self.cases.listed, source.reliability, counts
            )
            return np.log(likelihoods * counts + TRACE)[..., None]
        counts = counts[self.owners]
        named = self.shares(source) * self.cases.listed[self.owners]
        logs = self.mixing @ np.log(
            likelihoods_of(named, source.reliability, counts) * counts + TRACE
        )
        return logs.reshape(len(self.cases), -1, logs.shape[-1]).swapaxes(1, 2)


class StreamTerm(Term):
    def __init__(self, name: str, cases: Cases, timing: Timing | None) -> None:
        super().__init__(name, cases)
        self.timing = timing
        self._model: Any = cases.settings.stream_models[name]
        self.samples = [
            belief.situation.samples_of(name, timing)
            if self.usable(belief) and (belief.is_alone or not timing)
            else []
            for belief in cases.beliefs
        ]
        sizes = np.array([len(own) for own in self.samples])
        self.owners = np.repeat(np.arange(len(cases)), sizes)
        self.onsets = np.array(
            [min((each.time for each in own), default=np.inf) for own in self.samples]
        )
        if timing is None:
            weights = np.concatenate(list(map(self._weights, self.samples, cases.beliefs)))
            self.mixing = sparse.csr_array(
                (weights, (self.owners, np.arange(sizes.sum()))),
                (len(cases), sizes.sum()),
            )
        else:
            blocks = [
                timing.shares(np.array([each.time - belief.situation.turn.start for each in own]))
                for own, belief in zip(self.samples, cases.beliefs, strict=True)
            ]
            self.mixing = _block_diagonal(blocks)

    def usable(self, belief: Belief) -> bool:
        return True

    def model(self, source: Any) -> Any:
        return replace(self._model, source=source)

    def _weights(self, samples: list[Any], belief: Belief) -> Array:
        if belief.window and samples:
            emphasis = belief.window.emphasis(samples, self.source)
            return emphasis / (emphasis.sum() + TINY)
        return np.full(len(samples), 1 / (len(samples) or 1))

    def each_trial(self) -> list[tuple[list[Any], Any]]:
        return [
            (own, belief.candidates)
            for own, belief in zip(self.samples, self.cases.beliefs, strict=True)
            if own
        ]


class RayTerm(StreamTerm):
    scalars: tuple[str, ...] = (
        "reliability",
        "kappa",
        "tail",
        "strays",
        "gain",
        "bias",
        "pitch_gain",
        "pitch_bias",
    )

    def __init__(self, name: str, cases: Cases, timing: Timing | None) -> None:
        super().__init__(name, cases, timing)
        self._cosines: tuple[Any, Any] = None, None
        if len(self.owners):
            geometry = [ray_geometry(own, things) for own, things in self.each_trial()]
            self._directions = np.concatenate([directions for directions, _ in geometry])
            self._offsets = cases.padded([offsets for _, offsets in geometry], np.nan, axis=1)
            self._radii = cases.padded([belief.candidates.radii for belief in cases.beliefs], 0.0)[
                self.owners
            ]
            if not self._directions[:, 2].any():
                self.scalars = self.scalars[:-2]

    def usable(self, belief: Belief) -> bool:
        return belief.candidates.has_positions

    def shares(self, source: RaySource) -> Array:
        if self._cosines[0] != source.correction:  # most settings leave the angles alone
            self._cosines = (
                source.correction,
                self.model(source).cosines(self._directions, self._offsets, self._radii),
            )
        return self.model(source).shares_at(self._cosines[1], self.cases.counts[self.owners, None])[
            0
        ]


class ScoresTerm(StreamTerm):
    scalars = ("reliability", "temperature")

    def __init__(self, name: str, cases: Cases, timing: Timing | None) -> None:
        super().__init__(name, cases, timing)
        rows = [(each, things.index) for own, things in self.each_trial() for each in own]
        width, spare = max((len(each.ids) for each, _ in rows), default=1), cases.listed.shape[1]
        absent = 0.0 if self.source.scale == "probability" else -1e9
        self._scores = np.array(
            [[*each.scores, *[absent] * (width - len(each.ids))] for each, _ in rows]
        )
        self._columns = np.array(
            [
                [*(index.get(name, spare) for name in each.ids), *[spare] * (width - len(each.ids))]
                for each, index in rows
            ]
        )

    def shares(self, source: ScoresSource) -> Array:
        named = np.zeros((len(self._scores), self.cases.listed.shape[1] + 1))
        np.put_along_axis(named, self._columns, self.model(source).tempered(self._scores), axis=1)
        return named[:, :-1]

    def reported(self) -> Array:
        """The classifier's own probabilities, shape (trials, K)."""
        return normalise(self.mixed(self.source.untempered) + TINY)


class SpeechTerm(Term):
    def __init__(self, name: str, cases: Cases) -> None:
        super().__init__(name, cases)
        self.heard = [belief.heard.get(name) for belief in cases.beliefs]
        heard = [
            (at, weight, match.weights)
            for at, own in enumerate(self.heard)
            if own
            for weight, match in zip(own.weights, own.matches, strict=True)
        ]
        self.owners = np.array([at for at, _, _ in heard], int)
        self.onsets = np.array([own.start if own else np.inf for own in self.heard])
        self._weights = np.array([weight for _, weight, _ in heard])
        if heard:
            counts = cases.counts
            fits = [
                np.zeros(counts[at]) if fit is None else normalise(fit[: counts[at]] + TINY)
                for at, _, fit in heard
            ]
            self._fits = cases.padded(fits, 0.0)
        if self.source.scale != "probability" and len(heard) > self.present.sum():
            self.scalars = ("reliability", "temperature")

    def mixed(self, source: SpeechSource) -> Array:
        weights, trials = self._weights, len(self.cases)
        if source.temperature != self.source.temperature:
            weights = weights ** (self.source.temperature / source.temperature) + TINY
            weights = weights / np.bincount(self.owners, weights, trials)[self.owners]
        return (
            sparse.csr_array(
                (weights, (self.owners, np.arange(len(weights)))), (trials, len(weights))
            )
            @ self._fits
        )


def terms_of(cases: Cases, with_timing: bool) -> list[Term]:
    """One for each source that says anything about the targets."""
    terms: list[Term] = []
    with_timing &= 2 * sum(each.is_alone for each in cases.beliefs) > len(cases)
    for name, source in cases.settings.of_kind(CueSource).items():
        if not source.reliability:
            continue
        if isinstance(source, SpeechSource):
            terms.append(SpeechTerm(name, cases))
        elif isinstance(source, RaySource | ScoresSource):
            kind = RayTerm if isinstance(source, RaySource) else ScoresTerm
            terms.append(kind(name, cases, _usual_timing(name, cases) if with_timing else None))
    return [
        term
        for term in terms
        if len(term.owners) and (not isinstance(term, ScoresTerm) or term.shares(term.source).any())
    ]


def _usual_timing(name: str, cases: Cases) -> Timing | None:
    """Knots where the trials have samples, weighted like the source's present window."""
    reach = round(MAX_LAG / KNOT_SPACING)
    widest = Timing(-MAX_LAG, [0.0] * (2 * reach + 1))
    source = cases.settings.of_kind(StreamSource)[name]
    covered, usual, streams = np.zeros(2 * reach + 1), np.zeros(2 * reach + 1), 0
    for belief in cases.beliefs:
        request = belief.situation.turn
        if request.segments and (samples := belief.situation.samples_of(name, widest)):
            near = {round((each.time - request.start) / KNOT_SPACING) + reach for each in samples}
            covered[[knot for knot in near if 0 <= knot <= 2 * reach]] += 1
            usual += (widest.lags >= -source.before) & (
                widest.lags <= request.end - request.start + source.after + 1e-9
            )
            streams += 1
    knots = np.flatnonzero(covered >= max(_COVERAGE * streams, 1))
    if len(knots) < 2:
        return None
    usual = usual[knots[0] : knots[-1] + 1] + 1e-9
    return Timing(round(float(widest.lags[knots[0]]), 6), normalise(usual).tolist())


def _block_diagonal(blocks: Sequence[Array]) -> Any:
    """Of blocks with equal heights. Far quicker than scipy's general one."""
    joined = np.concatenate(blocks, axis=1)
    rows, columns = np.nonzero(joined)
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    shape = len(blocks) * len(joined), joined.shape[1]
    return sparse.csr_array(
        (joined[rows, columns], (owners[columns] * len(joined) + rows, columns)), shape
    )
