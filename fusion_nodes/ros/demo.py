"""Runs the simulator and the nodes as processes, and shows what passes between them."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from math import inf
from time import monotonic

from ament_index_python.packages import get_package_share_directory

from fusion_nodes.errors import BadInput
from fusion_nodes.ros.runtime import ros
from fusion_nodes.ros.viewer import watch
from fusion_nodes.rules import RULES
from fusion_nodes.sim import CONFIGS

_SCENE = "A simulated person asks for things"
_INVITATION = 'Ask for a thing on the simulated table, as in "give me the red cup"'


def main(running: Callable[[], bool]) -> None:
    options = _options()
    extras = [name for name in CONFIGS if getattr(options, name)]
    # A namespace of its own keeps simulated decisions from a real robot on this machine.
    namespace = f"/demo_{os.getpid()}"
    shared = ["-r", f"__ns:={namespace}", "--log-level", "error"]
    shared += ["--log-level", f"{namespace[1:]}.speech:=info"]  # about its model and microphone
    own = {
        "intent": [f"rule:={options.rule}", "actions:=[bring,pick_up,point_at,put]"],
        "sim": [f"seed:={options.seed}", "puts_every:=3", "corrects_every:=2"],
        "speech": [f"file:={json.dumps(options.listen)}"] if options.listen else [],
    }
    for name in extras:
        shared += [
            "--params-file",
            f"{get_package_share_directory('fusion_nodes')}/config/{CONFIGS[name]}",
        ]
    # All are told to end before any is waited for, so that a slow one leaves no other running.
    with ros([]), ExitStack() as waiting, ExitStack() as ending:
        nodes = []
        for name in ("intent", *extras, "sim"):
            nodes.append(waiting.enter_context(_start(f"{name}_node", shared, own.get(name, []))))
            ending.callback(nodes[-1].terminate)
        end = monotonic() + options.duration

        def showing() -> bool:
            return running() and monotonic() < end and all(node.poll() is None for node in nodes)

        model = watch(
            namespace,
            f"{_INVITATION if options.speech else _SCENE}, under {namespace}. Ctrl-C ends it.",
            showing,
        )
        if any(node.poll() for node in nodes):
            raise BadInput("a node stopped early. Its error is above.")
    if not options.speech:
        print(f"\n{model.score}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run demo", description="A simulated person asks for things."
    )
    parser.add_argument(
        "--duration", type=float, metavar="S", help="seconds (60, or no end with a microphone)"
    )
    parser.add_argument("--seed", type=int, default=0, help="another seed tells another story")
    parser.add_argument(
        "--rule", choices=[name for name in RULES if name != "povm"], default="bayes"
    )
    parser.add_argument("--rps", action="store_true", help="the robot's head follows the person")
    parser.add_argument("--robot", action="store_true", help="a simulated arm does what is asked")
    parser.add_argument("--identity", action="store_true", help="only the owner may command")
    parser.add_argument(
        "--listen", nargs="?", const="", metavar="FILE", help="speak yourself, or play a sound file"
    )
    options = parser.parse_args(
        [f"--{each[:-6]}" if each.endswith(":=true") else each for each in sys.argv[1:]]
    )
    options.rps |= options.robot
    options.speech = options.listen is not None
    if options.duration is None:
        options.duration = inf if options.listen == "" else 60.0
    if options.identity and (options.speech or options.robot):
        parser.error(
            "--identity has visitors of its own, so it goes with neither --listen nor --robot"
        )
    if not options.duration > 0:
        parser.error("--duration must be above 0")
    return options


def _start(executable: str, arguments: list[str], settings: list[str]) -> subprocess.Popen[bytes]:
    code = f"from fusion_nodes.ros.executables import {executable}; {executable}()"
    arguments = arguments + [word for each in settings for word in ("-p", each)]
    return subprocess.Popen([sys.executable, "-c", code, "--ros-args", *arguments])
