"""the simulated tabletop, with speech 1 s late (all figures are simulated)"""

from dataclasses import replace
from unittest.mock import patch

from benchmarks.timing import table
from fusion_nodes import Engine, load_settings, resolve
from fusion_nodes.events import Speech
from fusion_nodes.intent.results import Decision
from fusion_nodes.intent.things import SPOT
from fusion_nodes.sim.offline import converse
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.view.score import Score


def alignment_errors(seed, duration):
    """Requests, and how often the best hypothesis is wrong with and without alignment."""
    settings = load_settings()
    newest, truth, unaligned, posterior = {}, None, None, None
    requests = aligned_errors = newest_errors = 0
    for now, role, item in converse(Engine(settings), SimSettings(seed=seed), duration):
        if role == "truth":
            truth = item if item.target else None
        elif role == "cue":
            newest[item.source] = item
            if isinstance(item, Speech):
                others = [cue for cue in newest.values() if cue is not item]
                unaligned = resolve(settings, [*others, replace(item, time=now, duration=0.0)])[0]
        elif not isinstance(item, Decision):
            posterior = item
        elif truth:
            requests += 1
            aligned_errors += posterior.best != truth.target
            newest_errors += unaligned.best != truth.target
            truth = None
    return requests, aligned_errors, newest_errors


def closed_loop_score(seed, duration, rule="bayes"):
    score = Score()
    engine = Engine(load_settings(None, {"rule": rule}))
    for _, role, item in converse(engine, SimSettings(seed=seed), duration):
        if role == "truth":
            score.expect(item)
        elif isinstance(item, Decision):
            score.judge(item)
    return score


def two_gestures(seed, duration):
    """Requests, how many have a slot wrong at first, commits, and how many of those are wrong."""
    engine, score = Engine(load_settings(None, {"actions": ["bring", "put"]})), Score()
    truth, best, requests, errors = None, {}, 0, 0
    for _, role, item in converse(engine, SimSettings(seed=seed, puts_every=1), duration):
        if role == "truth":
            score.expect(truth := item)
        elif isinstance(item, Decision):
            score.judge(item)
            if truth:
                meant = {"target": truth.target, "destination": truth.destination or SPOT}
                requests, errors, truth = requests + 1, errors + (best != meant), None
        elif role == "result":
            best[item.slot] = item.best
    return requests, errors, score.right + score.wrong, score.wrong, score.questions


def with_all_rays(seed, duration):
    """The same, if each slot takes the rays of the whole request."""
    with patch("fusion_nodes.intent.slots._windows", lambda *_: {}):
        return two_gestures(seed, duration)


def main():
    requests, aligned, newest = alignment_errors(seed=100, duration=3600)
    table(
        ["fusion", f"wrong best hypothesis in {requests} requests"],
        [("by event time", aligned), ("each source's newest sample", newest)],
    )
    print()
    scores = ((rule, closed_loop_score(100, 3600, rule)) for rule in ("bayes", "dempster_shafer"))
    table(
        ["rule", "right", "wrong commits", "missed", "questions"],
        ((rule, score.right, score.wrong, score.missed, score.questions) for rule, score in scores),
    )
    print()
    table(
        ["put that there", "requests", "a slot wrong at first", "commits", "wrong", "questions"],
        [
            ("each slot's own rays", *two_gestures(100, 3600)),
            ("the whole request's rays", *with_all_rays(100, 3600)),
        ],
    )
