"""three adapters and a rule, against quantum-mind"""

from functools import partial
from types import SimpleNamespace

import numpy as np
from quantum_mind.applications import fusion as peer
from quantum_mind.applications import intent as peer_intent

import fusion_nodes as own
from benchmarks.timing import best_times, table

RELIABILITIES, THETAS = [0.9, 0.8, 0.7], [0.3, 0.2, 0.4]


def problems(size, count):
    """One scene's names, with new scores, words and positions at every step."""
    random = np.random.default_rng(size)
    names = [f"item{number}x" for number in range(size)]
    keywords = {name: [name] for name in names}
    index = own.Keywords(keywords)
    for _ in range(count):
        scores, targets = random.random(size), random.normal(size=(size, 3))
        first, second = random.choice(names, 2, replace=False)
        yield SimpleNamespace(
            names=names,
            keywords=keywords,
            index=index,
            nbest=[
                (f"give me the {first}", 0.6),
                (f"the {first} or {second}", 0.3),
                ("hello", 0.1),
            ],
            scores=scores,
            targets=targets,
            named_targets=dict(zip(names, targets, strict=True)),
            direction=random.normal(size=3),
        )


def with_dictionaries(library, resolver, rule, given):
    """The very same calls work on both libraries."""
    cues = [
        library.detector_likelihood(given.scores, given.names, 2.0),
        library.asr_likelihood(given.nbest, given.keywords, given.names, 1e-3),
        library.direction_likelihood(given.direction, given.named_targets, given.names, 8.0),
    ]
    if rule == "bayes":
        return library.bayes_fusion(cues)
    if rule == "dempster_shafer":
        return library.dempster_shafer_fusion(cues, RELIABILITIES)[0]
    fused = resolver(given.names)
    for name, cue, theta in zip("abc", cues, THETAS, strict=True):
        fused.add_cue(name, cue, theta)
    return fused.posterior("abc")


def with_arrays(rule, given):
    cues = [
        own.detector_likelihood(given.scores, temperature=2.0),
        own.asr_likelihood(given.nbest, given.index),
        own.direction_likelihood(given.direction, given.targets, kappa=8.0),
    ]
    if rule == "bayes":
        return own.bayes_fusion(cues)
    if rule == "dempster_shafer":
        return own.dempster_shafer_fusion(cues, RELIABILITIES)[0]
    return own.quantum_fusion(cues, THETAS)


def row(rule, size):
    inputs = list(problems(size, max(3, 1000 // size)))
    steps = [
        partial(with_arrays, rule),
        partial(with_dictionaries, own, own.QuantumIntentResolver, rule),
    ]
    if size > 1000:  # the peer's quantum rule needs K x K matrices
        arrays, same = best_times(steps, inputs)
        return rule, size, "", f"{arrays * 1e6:.0f}", "", f"{same * 1e6:.0f}", ""
    steps.append(partial(with_dictionaries, peer, peer_intent.QuantumIntentResolver, rule))
    for step in steps:
        np.testing.assert_allclose(step(inputs[0]), steps[-1](inputs[0]), atol=1e-9)
    arrays, same, theirs = best_times(steps, inputs, 60 if size < 1000 else 3)
    return (
        *(rule, size, f"{theirs * 1e6:.0f}"),
        *(
            f"{arrays * 1e6:.0f}",
            f"{theirs / arrays:.1f}x",
            f"{same * 1e6:.0f}",
            f"{theirs / same:.1f}x",
        ),
    )


def main():
    table(
        [
            "rule",
            "hypotheses",
            "quantum-mind (µs)",
            "arrays (µs)",
            "ratio",
            "dictionaries (µs)",
            "ratio",
        ],
        (
            row(rule, size)
            for rule in ("bayes", "dempster_shafer", "quantum")
            for size in (5, 100, 1000, 10_000)
        ),
    )
