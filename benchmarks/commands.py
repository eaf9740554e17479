"""each fusion command, start-up included, on a usual input and one ten times larger"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from benchmarks.timing import table

HEAD = Path(__file__).parent.parent / "config" / "sim_head.onnx"

# In order: each may read what an earlier one wrote.
COMMANDS = [
    ("{300} s", "simulate -o bag --duration {300} --seed 7"),
    ("that bag", "replay bag --json"),
    ("that bag", "replay bag --trials t.jsonl --truth /sim/truth --report r.html"),
    ("that bag", "doctor bag"),
    ("its requests", "resolve t.jsonl --json"),
    ("{600} rows", "fit scores.csv -o p.yaml"),
    ("{600} rows", "compare scores.csv scores.csv"),
    ("{3} minutes", "rps generate head -o h.csv --sequences {3}"),
    ("that table", "rps train h.csv -o m.onnx --set encoder_epochs=3 --set mapper_epochs=10"),
    ("that table", f"rps run {HEAD} h.csv"),
    ("{200} people", "identity generate embeddings -o e.npz --people {200}"),
    ("those people", "identity train e.npz -o t.onnx"),
    ("{50} people", "identity generate embeddings -o u.npz --seed 1 --people {50}"),
    ("those people", "identity eval t.onnx u.npz"),
    ("{5000} people", "identity generate pairs -o pairs.csv --people {5000}"),
    ("those pairs", "identity calibrate pairs.csv -o c.json"),
    ("those pairs", "identity score c.json pairs.csv"),
]


def scaled(text, times):
    return re.sub(r"\{(\d+)\}", lambda found: str(int(found[1]) * times), text)


def measure(times):
    random = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        targets = random.integers(2, size=600 * times)
        scores = 1 / (1 + np.exp(random.normal(2 * targets - 1, 1.5, (3, len(targets))).T))
        rows = [
            ",".join(["xy"[target], *(f"{p:.4f},{1 - p:.4f}" for p in row)])
            for target, row in zip(targets, scores, strict=True)
        ]
        (Path(folder) / "scores.csv").write_text(
            "\n".join(["target,a.x,a.y,b.x,b.y,c.x,c.y", *rows])
        )
        for _, command in COMMANDS:
            start, words = perf_counter(), scaled(command, times).split()
            process = subprocess.Popen(
                [sys.executable, "-m", "fusion_nodes.cli.main", *words],
                cwd=folder,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            assert process.returncode == 0, command
            yield perf_counter() - start, usage.ru_maxrss / 1e3


def main():
    rows = [
        (
            " ".join(word for word in command.split()[:2] if word.isalpha() and word != "bag")
            + " --report" * ("--report" in command),
            scaled(size, 1),
            f"{a:.1f}",
            f"{b:.1f}",
            f"{c:.0f}",
            f"{d:.0f}",
        )
        for (size, command), (a, c), (b, d) in zip(COMMANDS, measure(1), measure(10), strict=True)
    ]
    table(["command", "usual input", "s", "s at 10x", "MB", "MB at 10x"], rows)
