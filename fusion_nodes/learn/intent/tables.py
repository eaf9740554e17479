"""The prior, confusions and word associations. Each is one bilinear form: cue x table x object."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from fusion_nodes.arrays import Array
from fusion_nodes.cues.wording import object_features, text_features
from fusion_nodes.learn.intent.cases import Cases
from fusion_nodes.learn.intent.terms import ScoresTerm, SpeechTerm, Term
from fusion_nodes.settings.model import Associations

_MIN_COUNT = 3  # trials that an id, a label or an n-gram must be in
_MAX_COLUMNS = 100
_MAX_ROWS = 5000


@dataclass
class Table:
    kind: str  # prior, confusions or words
    source: str
    rows: Sequence[str]
    columns: Sequence[str]
    cue: Any  # (trials, rows)
    objects: Any  # (trials x K, trials x features), block diagonal
    width: int  # features

    def logits(self, weights: Array) -> Array:
        return (self.objects @ (self.cue @ weights).ravel()).reshape(self.cue.shape[0], -1)

    def gradient(self, errors: Array) -> Array:
        return self.cue.T @ (self.objects.T @ errors.ravel()).reshape(-1, self.width)

    def curvature(self, variances: Array) -> Array:
        """About the diagonal of the Hessian, for scaling the optimiser's steps."""
        per_trial = (self.objects.power(2).T @ variances.ravel()).reshape(-1, self.width)
        return self.cue.power(2).T @ per_trial

    def associations(self, weights: Array) -> Associations:
        return Associations(
            list(self.columns), dict(zip(self.rows, weights.round(5).tolist(), strict=True))
        )


def tables_of(cases: Cases, terms: Sequence[Term]) -> list[Table]:
    tables = []
    if ids := _common([belief.candidates.ids for belief in cases.beliefs], _MAX_COLUMNS):
        index = {name: at for at, name in enumerate(ids)}
        cells = [
            (trial * cases.listed.shape[1] + at, trial * len(ids) + index[name])
            for trial, belief in enumerate(cases.beliefs)
            for at, name in enumerate(belief.candidates.ids)
            if name in index
        ]
        is_id = sparse.csr_array(
            (np.ones(len(cells)), tuple(np.array(cells).T)),
            (cases.listed.size, len(cases) * len(ids)),
        )
        tables.append(
            Table(
                "prior", "", [""], ids, sparse.csr_array(np.ones((len(cases), 1))), is_id, len(ids)
            )
        )
    fixed = cases.fixed_ids
    for term in terms:
        if isinstance(term, ScoresTerm) and not term.timing and 0 < len(fixed) == len(ids):
            centred = sparse.csr_array((term.reported() - 1 / len(fixed)) * term.present[:, None])
            tables.append(Table("confusions", term.name, fixed, ids, centred, is_id, len(ids)))
        elif isinstance(term, SpeechTerm) and (table := _words(cases, term)):
            tables.append(table)
    return tables


def _common(collections: Sequence[Any], limit: int) -> list[str]:
    counts = Counter(name for own in collections for name in own)
    return sorted(name for name, count in counts.most_common(limit) if count >= _MIN_COUNT)


def _words(cases: Cases, term: SpeechTerm) -> Table | None:
    texts = [
        text_features(zip(own.texts, own.weights, strict=True)) if own and belief.is_first else {}
        for own, belief in zip(term.heard, cases.beliefs, strict=True)
    ]
    pieces = _common(texts, _MAX_ROWS)
    if not pieces:
        return None
    labels = _common(
        [
            sorted({label for own in each.candidates.labels for label in own})
            for each in cases.beliefs
        ],
        _MAX_COLUMNS,
    )
    blocks = [
        object_features(
            each.candidates.labels,
            labels,
            each.candidates.positions,
            each.situation.viewpoint,
            each.candidates.frame,
        )
        for each in cases.beliefs
    ]
    features = cases.padded(blocks, 0.0)
    trial, thing, feature = np.nonzero(features)
    trials, things, width = features.shape
    objects = sparse.csr_array(
        (features[trial, thing, feature], (trial * things + thing, trial * width + feature)),
        (trials * things, trials * width),
    )
    return Table("words", term.name, pieces, labels, _matrix(texts, pieces), objects, width)


def _matrix(rows: Sequence[Mapping[str, float]], columns: Sequence[str]) -> Any:
    index = {name: at for at, name in enumerate(columns)}
    cells = [
        (value, row, index[name])
        for row, own in enumerate(rows)
        for name, value in own.items()
        if name in index
    ]
    values, *places = zip(*cells, strict=True)
    return sparse.csr_array((values, tuple(places)), (len(rows), len(columns)))
