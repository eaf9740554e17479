"""The arguments of every subcommand. Each one's code is imported only when it runs."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fusion_nodes.errors import BadInput
from fusion_nodes.threads import use_one_maths_thread


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    use_one_maths_thread()
    gc.set_threshold(50_000)  # trials are millions of small objects, and none is garbage
    try:
        import_module(f"fusion_nodes.cli.{options.command}").run(options)
        sys.stdout.flush()
    except BadInput as error:
        print(f"fusion {options.command}: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:  # a workspace built from rosdep lacks some libraries
        package = str(error.name).partition(".")[0]
        print(
            f"fusion {options.command}: this needs {package}. Run: pip install {package}",
            file=sys.stderr,
        )
        return 2
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fusion", description="Fuses recorded cues offline.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    resolve = commands.add_parser("resolve", help="fuse each trial in a file")
    resolve.add_argument("trials", metavar="TRIALS", help="trials (.jsonl) or a score table (.csv)")
    _add_settings(resolve)
    resolve.add_argument("--json", action="store_true", help="print one JSON line per trial")

    replay = commands.add_parser("replay", help="fuse a recorded bag")
    replay.add_argument("bag", metavar="BAG", help="a bag's folder, or an .mcap or .db3 file")
    _add_settings(replay)
    replay.add_argument("--json", action="store_true", help="print one JSON line per posterior")
    replay.add_argument("-o", "--output", metavar="OUT", help="write the results as a new bag")
    replay.add_argument("--namespace", default="", help="the namespace that the node ran in")
    replay.add_argument("--trials", metavar="FILE", help="write the requests as trials (.jsonl)")
    replay.add_argument("--truth", metavar="TOPIC", help="names each target before its request")
    replay.add_argument("--feedback", metavar="TOPIC", help="names each target after its request")

    fit = commands.add_parser("fit", help="learn settings from labelled trials")
    fit.add_argument("trials", metavar="TRIALS")
    fit.add_argument(
        "-o", "--output", metavar="P", required=True, help="the parameter file to write"
    )
    fit.add_argument("--rule", help="by default, chosen by cross-validation")
    fit.add_argument(
        "--wrong-commits", metavar="RATE", type=float, help="the share of commits that may be wrong"
    )
    _add_settings(fit)

    compare = commands.add_parser("compare", help="score rules and baselines on held-out trials")
    compare.add_argument("train", metavar="TRAIN")
    compare.add_argument("test", metavar="TEST")
    compare.add_argument("--json", action="store_true", help="print one JSON line per method")
    compare.add_argument("--report", metavar="R.html", help="write a page with charts")
    _add_settings(compare)

    simulate = commands.add_parser("simulate", help="write the simulated tabletop as a bag")
    simulate.add_argument("-o", "--output", metavar="BAG", required=True)
    simulate.add_argument("--duration", metavar="S", type=float, default=60.0, help="default 60")
    simulate.add_argument("--seed", type=int, default=0)
    _add_set(simulate, "speech_delay=2")
    return parser


def _add_settings(command: argparse.ArgumentParser) -> None:
    command.add_argument("--params", metavar="P", help="a ROS parameter file")
    _add_set(command, "rule=quantum")


def _add_set(command: argparse.ArgumentParser, example: str) -> None:
    text = f"a setting, as in {example}"
    command.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help=text)


if __name__ == "__main__":
    sys.exit(main())
