"""What a fitted model makes of a cue: a log-likelihood, to be scaled by the source's weight."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, softmax
from fusion_nodes.cues.places import Viewpoint
from fusion_nodes.cues.wording import object_features, text_features
from fusion_nodes.intent.results import Evidence
from fusion_nodes.intent.stage import Stage
from fusion_nodes.intent.streams import Shares, likelihoods_of, pooled
from fusion_nodes.intent.utterance import Utterance
from fusion_nodes.settings.model import Associations, Timing
from fusion_nodes.settings.sources import StreamSource

TRACE = 1e-12  # keeps the logarithm of a fully reliable zero finite


def timed(
    samples: Sequence[Any], source: StreamSource, shares: Shares, timing: Timing, start: float
) -> tuple[Evidence, Array]:
    """The cue, and the sum of its samples' log-likelihoods, each weighted for its lag."""
    weights = np.asarray(timing.weights) @ timing.shares(
        np.array([each.time - start for each in samples])
    )
    named = shares[0]
    logits = weights @ np.log(likelihoods_of(named, source.reliability, named.shape[-1]) + TRACE)
    return pooled(samples, source, shares, np.maximum(weights, 0) + 1e-9), logits


def confusion_logits(table: Associations, reported: Array, ids: Sequence[str]) -> Array:
    gains = table.weigh(dict(zip(ids, (reported - reported.mean()).tolist(), strict=True)))
    by_id = dict(zip(table.columns, gains.tolist(), strict=True))
    return np.array([by_id.get(name, 0.0) for name in ids])


def word_logits(
    table: Associations, utterance: Utterance, stage: Stage, viewpoint: Viewpoint | None
) -> Array:
    said = table.weigh(text_features((each.text, each.weight) for each in utterance.alternatives))
    return object_features(stage.labels, table.columns, stage.positions, viewpoint) @ said


def reweigh(
    cue: Evidence, weight: float, logits: Array | None = None, extra: Array | None = None
) -> Evidence:
    """Gives the cue its fitted likelihood. `logits` replace its own, and `extra` add to them."""
    if weight != 1 or logits is not None or extra is not None:
        logits = np.log(cue.likelihood + TRACE) if logits is None else logits
        cue.fitted = softmax(weight * (logits if extra is None else logits + extra))
    return cue
