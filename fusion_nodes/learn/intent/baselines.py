"""The usual decision-level baselines, on each source's likelihoods at the given settings."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from fusion_nodes.arrays import Array, normalise
from fusion_nodes.learn.intent.cases import Cases

_MOST_ROWS = 20_000
_MOST_SVM_ROWS = 3000  # its cost is quadratic
_FEWEST_PER_CLASS = 3


def _classifiers() -> dict[str, Any]:
    singles = {
        "logistic regression": LogisticRegression(max_iter=500),
        "SVM": CalibratedClassifierCV(SVC(), cv=3, ensemble=False),
        "naive Bayes": GaussianNB(var_smoothing=1e-6),
    }
    return singles | {
        "stacking": StackingClassifier(
            list(singles.items()), LogisticRegression(max_iter=500), cv=3
        ),
        "bagging": BaggingClassifier(n_estimators=30, random_state=0),
        "boosting": AdaBoostClassifier(random_state=0),
        "small network": MLPClassifier((32,), max_iter=100, random_state=0),
    }


def baselines(train: Cases, test: Cases, sources: Sequence[str]) -> Iterator[tuple[str, Array]]:
    """Each one's probabilities on the test trials, shape (trials, K)."""
    seen, unseen = _likelihoods(train, sources), _likelihoods(test, sources)
    votes = unseen >= unseen.max(axis=-1, keepdims=True)
    accuracies = (seen.argmax(axis=-1) == train.targets[:, None]).mean(axis=0) + 1e-9
    yield "hard voting", normalise(normalise(votes * 1.0).sum(axis=1))
    yield "soft voting", unseen.mean(axis=1)
    yield "weighted voting", normalise(accuracies @ unseen)

    classes = np.bincount(train.targets, minlength=len(train.fixed_ids))
    is_fixed = (
        bool(train.fixed_ids)
        and train.fixed_ids == test.fixed_ids
        and classes.min() >= _FEWEST_PER_CLASS
    )
    if is_fixed:
        rows, labels, asked = (
            seen.reshape(len(seen), -1),
            train.targets,
            unseen.reshape(len(unseen), -1),
        )
    else:  # a row for each object, saying whether it was the one
        rows, asked = seen.swapaxes(1, 2)[train.listed], unseen.swapaxes(1, 2)[test.listed]
        labels = (np.arange(train.listed.shape[1]) == train.targets[:, None])[train.listed].astype(
            int
        )
    if len(np.unique(labels)) < 2 or np.bincount(labels).min() < _FEWEST_PER_CLASS:
        return
    for name, classifier in _classifiers().items():
        used = _sample(labels, _MOST_SVM_ROWS if name in ("SVM", "stacking") else _MOST_ROWS)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of convergence, at the budgets above
            chances = np.nan_to_num(classifier.fit(rows[used], labels[used]).predict_proba(asked))
        if not is_fixed:
            chances, per_object = np.zeros(test.listed.shape), chances[:, 1]
            chances[test.listed] = per_object
        yield name, normalise((chances + 1e-12) * test.listed)


def _likelihoods(cases: Cases, sources: Sequence[str]) -> Array:
    """Shape (trials, sources, K). A missing cue is flat."""
    found = np.repeat((cases.listed / cases.counts[:, None])[:, None], len(sources), axis=1)
    for row, belief in zip(found, cases.beliefs, strict=True):
        for cue in belief.speech_cues + belief.stream_cues:
            if cue.source in sources:
                row[sources.index(cue.source), : len(cue.shape)] = cue.likelihood
    return found


def _sample(labels: Any, most: int) -> Any:
    """About that many rows, with every class among them."""
    order = np.random.default_rng(0).permutation(len(labels))
    firsts = [order[labels[order] == each][:_FEWEST_PER_CLASS] for each in np.unique(labels)]
    return np.unique(np.concatenate([order[:most], *firsts]))
