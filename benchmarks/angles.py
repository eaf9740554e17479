"""fit_incompatibility on 1,000 simulated trials, against quantum-mind"""

import numpy as np

from benchmarks.timing import best_times, table
from fusion_nodes import fit_incompatibility, quantum_fusion


def simulate(thetas, count, seed, per_trial, size=3):
    """Intents, likelihoods by cue, and (order, chosen) pairs drawn from the quantum rule."""
    random, names = np.random.default_rng(seed), list("abcdefg"[: len(thetas)])
    intents = [f"i{at}" for at in range(size)]
    likelihoods = random.dirichlet(np.ones(size), (count if per_trial else 1, len(names)))
    orders = random.permuted(np.tile(np.arange(len(names)), (count, 1)), axis=1)
    ordered = np.take_along_axis(
        np.broadcast_to(likelihoods, (count, len(names), size)), orders[..., None], 1
    )
    chances = quantum_fusion(ordered, np.array(thetas)[orders])
    trials = [
        ([names[at] for at in order], random.choice(intents, p=p))
        for order, p in zip(orders, chances, strict=True)
    ]
    return (
        intents,
        {
            name: likelihoods[:, at] if per_trial else likelihoods[0, at]
            for at, name in enumerate(names)
        },
        trials,
    )


def main():
    from quantum_mind.applications.fusion import fit_incompatibility as theirs
    from quantum_mind.applications.intent import QuantumIntentResolver

    problems = [simulate([0.2, 0.6, 0.4], 1000, seed, False) for seed in range(3)]
    own, peer = best_times(
        [
            lambda each: fit_incompatibility(*each),
            lambda each: theirs(QuantumIntentResolver, *each),
        ],
        problems,
        2,
    )
    (varied,) = best_times(
        [lambda each: fit_incompatibility(*each)], [simulate([0.2, 0.6, 0.4], 1000, 0, True)], 3
    )
    table(
        ["likelihoods", "quantum-mind (ms)", "ours, with intervals (ms)", "ratio"],
        [
            (
                "the same in every trial",
                f"{peer * 1e3:.0f}",
                f"{own * 1e3:.1f}",
                f"{peer / own:.0f}x",
            ),
            ("per trial", "cannot", f"{varied * 1e3:.1f}", f"{peer / varied:.0f}x"),
        ],
    )
