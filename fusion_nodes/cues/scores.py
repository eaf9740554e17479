"""The cue model of a classifier, whose scores are about things or about actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, total
from fusion_nodes.cues.detector import detector_likelihood
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.cues.model import Hypotheses, Shares, StreamModel
from fusion_nodes.events import Scores
from fusion_nodes.settings.sources import ScoresSource


@dataclass
class ScoresModel(StreamModel[ScoresSource]):
    actions: Mapping[str, int] = field(default_factory=dict)  # under each spelling

    def shares(self, samples: Sequence[Scores], hypotheses: Hypotheses) -> Shares:
        return self._shares(samples, hypotheses.index)

    def evidence(
        self, samples: Sequence[Any], hypotheses: Hypotheses, shares: Shares, emphasis: Array | None
    ) -> Evidence:
        cue, extra = self.pooled(samples, shares, emphasis), None
        table = self.fitted.confusions.get(self.name)
        if table or self.name in self.fitted.observables:
            as_sent = replace(self, source=self.source.untempered).shares(samples, hypotheses)
            cue.reported = reported = self.pooled(samples, as_sent).shape
            if table:
                centred = zip(hypotheses.ids, (reported - reported.mean()).tolist(), strict=True)
                gains = dict(zip(table.columns, table.weigh(dict(centred)).tolist(), strict=True))
                extra = np.array([gains.get(name, 0.0) for name in hypotheses.ids])
        return cue.reweighed(self.source.weight, extra=extra)

    def action_evidence(self, samples: Sequence[Scores]) -> Evidence:
        return self.pooled(samples, self._shares(samples, self.actions))

    def is_about_actions(self, sample: Scores, hypotheses: Hypotheses) -> bool:
        names_an_action = not self.actions.keys().isdisjoint(sample.ids)
        return names_an_action and hypotheses.index.keys().isdisjoint(sample.ids)

    def tempered(self, scores: Any) -> Array:
        """Probabilities that sum to less than 1 keep that sum: the rest says nothing."""
        source, values = self.source, np.asarray(scores, float)
        likelihood = detector_likelihood(values, None, source.temperature, 0.0, source.scale)
        if source.scale == "probability":
            return likelihood * np.minimum(total(values), 1.0)
        return likelihood

    def _shares(self, samples: Sequence[Scores], index: Mapping[str, int]) -> Shares:
        """A score for an id that is neither in `index` nor an action is a miss."""
        named, misses = np.zeros((len(samples), max(index.values()) + 1)), np.zeros(len(samples))
        for row, sample in enumerate(samples):
            for name, share in zip(sample.ids, self.tempered(sample.scores).tolist(), strict=True):
                if name in index:
                    named[row, index[name]] = share
                elif name not in self.actions:
                    misses[row] += share
        return named, misses
