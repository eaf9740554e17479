"""real people's sentences, unfitted, with config/household.yaml"""

from itertools import pairwise
from random import Random
from time import perf_counter

import numpy as np

from benchmarks.fitting import DATA
from benchmarks.language_sets import scored
from benchmarks.timing import best_times, table
from fusion_nodes import load_settings
from fusion_nodes.events import Scene, SceneObject, Speech
from fusion_nodes.intent.resolve import resolve
from fusion_nodes.intent.results import Kind
from fusion_nodes.language.phrases import Phrases
from fusion_nodes.language.reader import Reader

SETS = ("alfred_pick", "blocks", "huric", "alfred_put")
BINS = (0, 0.4, 0.6, 0.8, 0.9, 1.01)
NOUNS = ("cup", "bowl", "apple", "book", "knife", "sponge", "bottle", "plate", "spoon", "box")
SENTENCES = ("give me the red cup", "give me the cup next to the bowl", "pass the cup on my left")


def percent(rows, test):
    return f"{100 * np.mean([test(each) for each in rows]):.1f}%"


def requests_row(name, rows):
    tests = (
        lambda each: each.is_right,
        lambda each: each.is_wrong,
        lambda each: each.kind == Kind.CLARIFY,
        lambda each: each.posterior.best in each.targets,
    )
    return name, len(rows), *(percent(rows, test) for test in tests)


def talk_row(part, rows):
    kinds = [each.kind for each in rows if each.given[part]]
    reactions = sum(kind not in (None, Kind.STOP) for kind in kinds)
    rates = (f"{1000 * count / len(kinds):.2f}" for count in (reactions, kinds.count(Kind.COMMIT)))
    return part, len(kinds), *rates


def calibration_row(name, rows):
    """Of the first step's best guess, in trials that have one target and one step at most."""
    rows = [it for it in rows if len(it.targets) == 1 and it.targets[0] and len(it.decisions) < 2]
    stated = np.array([each.posterior.confidence for each in rows])
    right = np.array([each.posterior.best in each.targets for each in rows])
    bins = [(stated >= low) & (stated < high) for low, high in pairwise(BINS)]
    error = sum(abs((stated - right)[inside].sum()) for inside in bins) / len(rows)
    cells = (f"{right[it].mean():.2f} of {it.sum()}" if it.any() else "" for it in bins)
    return name, *cells, f"{error:.3f}"


def reading_times(texts):
    """The reader itself has no cache of texts."""
    reader, times = Reader(Phrases()), []
    reader.read("warm up")
    for text in texts:
        start = perf_counter()
        reader.read(text)
        times.append(perf_counter() - start)
    return np.array(times) * 1e3


def deciding_times(count):
    """The whole of `resolve`, on a new scene each time."""
    random, settings = Random(count), load_settings(None, {"viewpoint": "4 0 1.3"})
    things = [
        SceneObject(
            f"o{at}",
            {NOUNS[at % len(NOUNS)]: 0.9, random.choice(("red", "blue", "green")): 0.9},
            (random.uniform(0.5, 3), random.uniform(-2, 2), 0.8),
        )
        for at in range(count)
    ]
    scene = Scene("objects", 0.0, things)
    calls = [
        lambda _, text=text: resolve(settings, [scene, Speech("speech", 0.0, [text])])
        for text in SENTENCES
    ]
    return count, *(f"{1e3 * each:.1f}" for each in best_times(calls, [None], rounds=7))


def main():
    table(
        ["objects", *(f'ms for "{each}"' for each in SENTENCES)],
        map(deciding_times, (10, 100, 1000)),
    )
    if not DATA.is_dir():
        print("The rest is skipped: the public data sets are not beside the repository.")
        return
    sets = {name: list(scored(DATA / name / "test.jsonl.gz")) for name in (*SETS, "talk")}
    print()
    header = ["set", "requests", "right commits", "wrong commits", "questions", "best guess right"]
    table(header, (requests_row(name, sets[name]) for name in SETS))
    print()
    header = ["talk", "turns", "reactions per 1,000, stops aside", "commits per 1,000"]
    table(header, (talk_row(part, sets["talk"]) for part in ("random", "mentions")))
    print()
    ranges = [f"{low} to {min(high, 1)}" for low, high in pairwise(BINS)]
    header = ["share right, at a confidence of", *ranges, "calibration error"]
    table(header, (calibration_row(name, sets[name]) for name in SETS))
    texts = {it.given["cues"][0]["nbest"][0]["text"] for rows in sets.values() for it in rows}
    times = np.minimum(*(reading_times(sorted(texts)) for _ in range(2)))
    median, high, most = np.percentile(times, [50, 99, 100])
    print(
        f"\nReading each of {len(texts)} transcripts, the quicker of two tries: median "
        f"{median:.2f} ms, 99th percentile {high:.2f} ms, at most {most:.2f} ms."
    )
