"""fusion replay --json on the demo's traffic, start-up included"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.timing import table


def fusion(*arguments):
    start = perf_counter()
    command = [sys.executable, "-m", "fusion_nodes.cli.main", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return perf_counter() - start


def row(duration):
    with TemporaryDirectory() as folder:
        bag = Path(folder) / "bag"
        fusion("simulate", "-o", bag, "--duration", duration, "--seed", 7)
        seconds = fusion("replay", bag, "--json")
    return duration, f"{seconds:.1f}", f"{duration / seconds:.0f}x"


def main():
    table(["bag (s)", "replay (s)", "times real time"], map(row, (300, 3000)))
