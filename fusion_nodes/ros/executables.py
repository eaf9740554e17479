"""Entry points. They import little, so that signals and threads are set up before anything else."""

import faulthandler
import signal
import sys
from importlib import import_module

from fusion_nodes.errors import BadInput, how_to_get
from fusion_nodes.threads import use_one_maths_thread

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TIME_TO_END = 10  # s, as long as launch waits before it kills
_FIXES = {
    "rclpy": "ROS 2 is not available. Source its setup.bash, or use ./run exec in the repository.",
    "rclpy.event_handler": "This ROS 2 is too old. Jazzy or later is needed; Humble will not do.",
    "fusion_msgs.msg._posterior": (
        "fusion_msgs is not built. colcon misses nested packages. In the workspace, run:\n"
        "  ln -s fusion_nodes/fusion_msgs src/fusion_msgs && colcon build\n"
        "  source install/setup.bash"
    ),
}


def intent_node() -> None:
    _run("intent_node")


def identity_node() -> None:
    _run("identity_node")


def rps_node() -> None:
    _run("rps_node")


def speech_node() -> None:
    _run("speech_node")


def robot_node() -> None:
    _run("robot_node")


def sim_node() -> None:
    _run("sim_node")


def demo() -> None:
    _run("demo")


def _run(name: str) -> None:
    stopping = False

    def stop(*_: object) -> None:
        nonlocal stopping
        if not stopping:
            signal.alarm(_TIME_TO_END)
        stopping = True

    # A library may hang where no Python can run. This prints each thread's place and ends it.
    faulthandler.register(signal.SIGALRM, file=2, chain=True)
    for each in _SIGNALS:
        signal.signal(each, stop)
    use_one_maths_thread()
    try:
        require_ros()
        import_module(f"fusion_nodes.ros.{name}").main(lambda: not stopping)
    except BadInput as error:
        sys.exit(f"{name}: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"{name}: {how_to_get(error)}")
    finally:
        stop()
        # Launch follows Ctrl-C with a signal of its own, which must not cut the exit short.
        for each in _SIGNALS:
            signal.signal(each, signal.SIG_IGN)


def require_ros() -> None:
    for module in _FIXES:
        try:
            import_module(module)
        except ImportError:
            raise BadInput(_FIXES[module]) from None
