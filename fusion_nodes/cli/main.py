"""The arguments of every subcommand. Each one's code is imported only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fusion_nodes.errors import BadInput
from fusion_nodes.threads import use_one_maths_thread


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    use_one_maths_thread()
    try:
        import_module(f"fusion_nodes.cli.{options.command}").run(options)
        sys.stdout.flush()
    except BadInput as error:
        print(f"fusion {options.command}: {error}", file=sys.stderr)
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
    return parser


def _add_settings(command: argparse.ArgumentParser) -> None:
    command.add_argument("--params", metavar="P", help="a ROS parameter file")
    command.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a setting, as in rule=quantum",
    )


if __name__ == "__main__":
    sys.exit(main())
