"""./run bench [NAME...]"""

import sys
from importlib import import_module

from fusion_nodes.threads import use_one_maths_thread

NAMES = (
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
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"bench: '{name}' is not one of {', '.join(NAMES)}.")
    benchmark = import_module(f"benchmarks.{name}")
    print(f"\n## {name}: {benchmark.__doc__}\n", flush=True)
    benchmark.main()
