"""./run bench [NAME...]"""

import subprocess
import sys
from importlib import import_module

from fusion_nodes.threads import use_one_maths_thread

NAMES = (
    "language",
    "speech",
    "robot",
    "step",
    "simulation",
    "nodes",
    "commands",
    "fitting",
    "angles",
    "rps",
    "ablations",
    "identity",
)

use_one_maths_thread()
names = sys.argv[1:] or NAMES
for name in names:
    if name not in NAMES:
        sys.exit(f"bench: '{name}' is not one of {', '.join(NAMES)}.")
    if len(names) > 1:  # a process each, since a child's peak memory starts from its parent's
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
    else:
        benchmark = import_module(f"benchmarks.{name}")
        print(f"\n## {name}: {benchmark.__doc__}\n", flush=True)
        benchmark.main()
