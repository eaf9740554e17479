"""The cue model of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import TINY, Array, normalise
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.cues.model import CueModel, Hypotheses
from fusion_nodes.cues.wording import object_features, text_features
from fusion_nodes.events import Vector
from fusion_nodes.language.matcher import Match
from fusion_nodes.settings.sources import SpeechSource

_GUESS = 0.6  # probability that a name which only resembles a label is about that thing


class Heard(NamedTuple):
    """An n-best list, with what each entry says of one slot."""

    start: float
    end: float
    texts: Sequence[str]
    weights: Sequence[float]
    matches: Sequence[Match]


class SpeechModel(CueModel[SpeechSource]):
    def evidence(self, heard: Heard, count: int, plain: bool = False) -> Evidence:
        """`plain` makes it blind to the detector's confidence."""
        named, miss = np.zeros(count), 0.0
        for weight, match in zip(heard.weights, heard.matches, strict=True):
            fit = match.plain if plain else match.weights
            if fit is not None:
                named += weight * (1.0 if match.is_sure else _GUESS) * normalise(fit[:count] + TINY)
            elif match.missing:
                miss += weight
        return self.cue(heard.start, heard.end, named, miss, heard.texts[0])

    def cue(
        self, start: float, end: float, named: Array, miss: float = 0.0, text: str = ""
    ) -> Evidence:
        trust = self.source.reliability
        return Evidence(
            self.name,
            start,
            end,
            normalise(named + TINY),
            trust * min(float(named.sum()), 1.0),
            trust * miss,
            # A word that fits nothing is decisive if it was surely heard, and weak as one of many.
            2 / (1.001 - trust * miss) ** 2,
            self.source.theta,
            text,
        )

    def word_logits(
        self, heard: Heard, hypotheses: Hypotheses, viewpoint: Vector | None
    ) -> Array | None:
        """What the fitted associations of words with labels and places add."""
        if not (table := self.fitted.words.get(self.name)):
            return None
        said = table.weigh(text_features(zip(heard.texts, heard.weights, strict=True)))
        labels, positions = hypotheses.labels, hypotheses.positions
        return object_features(labels, table.columns, positions, viewpoint, hypotheses.frame) @ said
