"""The entry point. A subcommand's code is imported only when it runs."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

from fusion_nodes.cli.arguments import make_parser
from fusion_nodes.errors import BadInput, how_to_get
from fusion_nodes.threads import use_one_maths_thread

_TIME_TO_TIDY = 2  # s


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    use_one_maths_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # trials are millions of small objects, and none is garbage
    try:
        status = import_module(f"fusion_nodes.cli.{options.command}").run(options)
        sys.stdout.flush()
        return status or 0
    except BadInput as error:
        print(f"fusion {options.command}: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"fusion {options.command}: {how_to_get(error)}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def command() -> None:
    """As a process of its own, which tidies up when it is told to end."""
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(each) != signal.SIG_IGN:  # nohup means it
            signal.signal(each, _end)
    sys.exit(main())


def _end(number: int, _frame: FrameType | None) -> None:
    # The exit is an exception, which a finaliser or a library may swallow, so it has a deadline.
    signal.signal(signal.SIGALRM, lambda *_: os._exit(128 + number))
    signal.alarm(_TIME_TO_TIDY)
    sys.exit(128 + number)


if __name__ == "__main__":
    command()
