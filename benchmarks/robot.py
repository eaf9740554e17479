"""100 simulated tasks, from words to physics, through the nodes in real time"""

import os
from collections import Counter

import numpy as np
import rclpy
from rclpy.experimental import EventsExecutor

from benchmarks.referee import Referee, start
from benchmarks.timing import table

TABLES, TASKS = 4, 25  # side by side, and at each


def run(seeds, count):
    executor, referees, processes = EventsExecutor(), [], []
    try:
        for seed in seeds:
            namespace = f"/bench_{os.getpid()}_{seed}"
            executor.add_node(node := rclpy.create_node("referee", namespace=namespace))
            referees.append(Referee(node))
            processes += [start(name, namespace) for name in ("intent", "rps")]
            processes += [start(name, namespace, f"seed:={seed}") for name in ("robot", "sim")]
        while any(len(each.tasks) < count for each in referees):
            executor.spin_once(0.1)
            assert all(each.poll() is None for each in processes), "a node has stopped"
    finally:
        for each in processes:
            each.terminate()
            each.wait()
    tasks = [task for each in referees for task in each.tasks[:count]]
    return tasks, [moved - at for each in referees for at, moved in each.stops]


def main():
    rclpy.init()
    tasks, stops = run(range(1000, 1000 + 10 * TABLES, 10), TASKS)
    asked = Counter(each.truths[-1].action for each in tasks)
    right = Counter(each.truths[-1].action for each in tasks if each.is_right)
    rows = [(action, f"{right[action]} of {count}") for action, count in sorted(asked.items())]
    table(
        ("simulated tasks", "right thing in the right place"),
        [*rows, ("all", f"{right.total()} of {len(tasks)}")],
    )
    print(
        f"\n{sum(len(each.truths) > 1 for each in tasks)} were changed or repeated. Things picked "
        f"up unasked: {sum(each.stopped_strays for each in tasks)} that an objection then stopped, "
        f"and {sum(len(each.unasked) for each in tasks)} others. After {len(stops)} STOPs, the arm "
        f"was still in a median of {np.median(stops):.2f} s, and at worst {max(stops):.2f} s."
    )
