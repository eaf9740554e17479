"""Runs the simulator and the intent node as processes, and shows what passes between them."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from time import monotonic

from fusion_nodes.errors import BadInput
from fusion_nodes.ros.runtime import SteppedNode, message_type, ros, spin
from fusion_nodes.rules import RULES
from fusion_nodes.view.model import ViewModel
from fusion_nodes.view.terminal import terminal


class Viewer(SteppedNode):
    def __init__(self, namespace: str, model: ViewModel, redraw: Callable[[], None]) -> None:
        super().__init__("viewer", namespace=namespace)
        self._redraw = redraw
        for topic, name, callback in (
            ("intent/posterior", "Posterior", model.on_posterior),
            ("intent/decision", "Decision", model.on_decision),
            ("sim/truth", "Decision", model.on_truth),
            ("cues/speech", "Speech", model.on_speech),
        ):
            self.create_subscription(message_type(f"fusion_msgs/{name}"), topic, callback, 10)

    def step(self, now: float) -> float:
        self._redraw()
        return inf


def main(running: Callable[[], bool]) -> None:
    parser = argparse.ArgumentParser(
        prog="./run demo", description="A simulated person asks for things."
    )
    parser.add_argument(
        "--duration", type=float, default=60.0, metavar="S", help="seconds (default 60)"
    )
    parser.add_argument("--seed", type=int, default=0, help="another seed tells another story")
    parser.add_argument(
        "--rule", choices=[name for name in RULES if name != "povm"], default="bayes"
    )
    options = parser.parse_args()
    if not options.duration > 0:
        parser.error("--duration must be above 0")

    # A namespace of its own keeps simulated decisions from a real robot on this machine.
    namespace, model = f"/demo_{os.getpid()}", ViewModel()
    title = f"A simulated person asks for things. Topics are under {namespace}. Ctrl-C ends it."
    with ros([]), ExitStack() as stack:
        nodes = [
            stack.enter_context(_process("intent_node", namespace, f"rule:={options.rule}")),
            stack.enter_context(_process("sim_node", namespace, f"seed:={options.seed}")),
        ]
        redraw = stack.enter_context(terminal(model, title, ("speech", "gaze", "pointing")))
        end = monotonic() + options.duration

        def showing() -> bool:
            return running() and monotonic() < end and all(node.poll() is None for node in nodes)

        spin(Viewer(namespace, model, redraw), showing)
        if any(node.poll() for node in nodes):
            raise BadInput("a node stopped early. Its error is above.")
    print(f"\n{model.score}")


@contextmanager
def _process(executable: str, namespace: str, parameter: str) -> Iterator[subprocess.Popen[bytes]]:
    code = f"from fusion_nodes.ros.executables import {executable}; {executable}()"
    arguments = ["--ros-args", "-r", f"__ns:={namespace}", "-p", parameter, "--log-level", "error"]
    with subprocess.Popen([sys.executable, "-c", code, *arguments]) as process:
        try:
            yield process
        finally:
            process.terminate()
