"""What the words of one request say, over all its segments and their alternatives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest

import numpy as np

from fusion_nodes.arrays import TINY, Array, normalise
from fusion_nodes.cues.grammar import Reading, read
from fusion_nodes.cues.grounding import Fit, Grounder
from fusion_nodes.cues.lexicon import Lexicon
from fusion_nodes.cues.speech import nbest_weights
from fusion_nodes.events import MAX_TRANSCRIPTS, Speech
from fusion_nodes.intent.results import Evidence
from fusion_nodes.settings.sources import SpeechSource

_JOINED_ALTERNATIVES = 20


@dataclass(frozen=True)
class Alternative:
    text: str
    weight: float
    reading: Reading
    fit: Fit


def weights_of(speech: Speech, source: SpeechSource) -> list[float]:
    """They sum to 1 at most."""
    weights = nbest_weights(
        speech.scores, len(speech.transcripts), source.scale, source.temperature, speech.source
    )
    mass = max(sum(weights), 1.0)
    return [weight / mass for weight in weights]


def _joined(segments: Sequence[tuple[Speech, list[float]]]) -> list[tuple[float, str]]:
    """The likeliest ways to read the segments in a row, as sure as the least sure segment.

    The comma stands for the pause between them.
    """
    joined = [(1.0, "")]
    for speech, weights in segments:
        limit = MAX_TRANSCRIPTS if len(segments) == 1 else _JOINED_ALTERNATIVES
        longer = (
            (so_far * weight, f"{start}, {text}" if start else text)
            for so_far, start in joined
            for text, weight in zip(speech.transcripts, weights, strict=True)
        )
        joined = nlargest(limit, longer, key=lambda pair: pair[0])
        scale = 1 / (sum(weight for weight, _ in joined) + TINY)
        joined = [(weight * scale, text) for weight, text in joined]
    sureness = min(sum(weights) for _, weights in segments)
    return [(weight * sureness, text) for weight, text in joined]


class Utterance:
    """One speech source's part of a request."""

    def __init__(
        self,
        segments: Sequence[tuple[Speech, list[float]]],
        source: SpeechSource,
        lexicon: Lexicon,
        grounder: Grounder,
        offered: int | None = None,
    ) -> None:
        """`offered` is the hypothesis that "yes" would mean."""
        self.source, self.name = source, segments[0][0].source
        self._first, self._last = segments[0][0], segments[-1][0]
        self._count = len(grounder.labels)
        self.alternatives = []
        for weight, text in _joined(segments):
            reading = read(text, lexicon, grounder.vocabulary)
            fit = grounder.fit(reading)
            if (
                offered is not None
                and reading.agrees
                and fit.weights is None
                and not (fit.missing or fit.doubt)
            ):
                chosen = np.eye(1, self._count, offered)[0]
                fit = Fit(chosen, chosen)
            elif offered is not None and reading.is_a_bare_place:  # "right" may be a yes
                elsewhere = fit.plain is not None and fit.plain.argmax() != offered
                fit = replace(fit, doubt="The answer is not clear.") if elsewhere else fit
            self.alternatives.append(Alternative(text, weight, reading, fit))
        self.confidence = sum(each.weight for each in self.alternatives)

    @property
    def text(self) -> str:
        return self.alternatives[0].text

    def share(self, test: Callable[[Alternative], object]) -> float:
        """How much of what was heard passes the test, from 0 to 1."""
        return sum(each.weight for each in self.alternatives if test(each)) / (
            self.confidence + TINY
        )

    @cached_property
    def evidence(self) -> Evidence:
        return self._evidence([each.fit.weights for each in self.alternatives])

    @cached_property
    def plain_evidence(self) -> Evidence:
        """The same, blind to the detector's confidence."""
        return self._evidence([each.fit.plain for each in self.alternatives])

    def action_evidence(self, actions: Sequence[str]) -> Evidence:
        named = np.zeros(len(actions))
        for each in self.alternatives:
            if each.reading.action:
                named[actions.index(each.reading.action)] += each.weight
        # How well it was heard already counts against the target, and need not count twice.
        asking = sum(
            each.weight for each in self.alternatives if each.reading.asks or each.reading.action
        )
        return self._cue(named / (asking + TINY), 0.0)

    def _evidence(self, fits: list[Array | None]) -> Evidence:
        named, miss = np.zeros(self._count), 0.0
        for each, weights in zip(self.alternatives, fits, strict=True):
            if weights is not None:
                named += each.weight * normalise(weights + TINY)
            elif each.fit.missing:
                miss += each.weight
        return self._cue(named, miss)

    def _cue(self, named: Array, miss: float) -> Evidence:
        trust = self.source.reliability
        return Evidence(
            self._first.source,
            self._first.time,
            self._last.end,
            normalise(named + TINY),
            trust * min(float(named.sum()), 1.0),
            trust * miss,
            # A word that fits nothing is decisive if it was surely heard, and weak as one of many.
            2 / (1.001 - trust * miss) ** 2,
            self.source.theta,
            self.text,
        )
