"""A node's one thread: step, wait for a message or for the time that it named, and step again."""

import gc
from collections.abc import Callable
from typing import Any

from rclpy.executors import SingleThreadedExecutor

from fusion_nodes.ros.executor import DirectExecutor
from fusion_nodes.ros.runtime import SteppedNode

_LONGEST_WAIT = 0.25  # s; bounds how long a signal can go unnoticed
_COLLECT_EVERY = 20_000, 10, 100  # new objects, then collections of each younger generation


def spin(node: SteppedNode, running: Callable[[], bool], executor_name: str = "direct") -> None:
    node.check_topics()
    executor = DirectExecutor(node) if executor_name == "direct" else _default_executor(node)
    # A full collection walks every module and the whole history, which can delay a stop by 0.1 s.
    gc.freeze()
    gc.set_threshold(*_COLLECT_EVERY)
    node.start()
    if node.announces:
        node.get_logger().info("Ready.")
    try:
        while running():
            now = node.now()
            executor.spin_once(timeout_sec=min(max(node.step(now) - now, 1e-4), _LONGEST_WAIT))
    finally:
        node.finish()
        executor.shutdown()
        node.destroy_node()


def _default_executor(node: SteppedNode) -> Any:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    return executor
