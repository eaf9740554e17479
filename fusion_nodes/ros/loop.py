"""A node's one thread: step, wait for a message or for the time that it named, and step again."""

import gc
from collections.abc import Callable
from time import monotonic
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

from fusion_nodes.ros.runtime import SteppedNode

_LONGEST_WAIT = 0.25  # s; bounds how long a signal can go unnoticed
_LONGEST_REST = 0.05  # s for which streams gather, so that their queues do not overflow
_TURN = 0.005  # s for which one topic is read before the others get their turn
_CHORE_PERIOD = 1.0  # s between runs of the executor, which reports mismatched QoS
_NEW_OBJECTS = 20_000  # between garbage collections


def spin(node: SteppedNode, running: Callable[[], bool], executor_name: str = "direct") -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    reader = _DirectReader(node, executor) if executor_name == "direct" else None
    # A full collection would walk every module and the whole history, and pause for tens of ms.
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS)
    if node.announces:
        node.get_logger().info("Ready.")
    try:
        while running():
            now = node.now()
            wait = min(max(node.step(now) - now, 1e-4), _LONGEST_WAIT)
            if reader:
                reader.read(wait, node.quiet_for(now))
            else:
                executor.spin_once(timeout_sec=wait)
    finally:
        node.finish()
        executor.shutdown()
        node.destroy_node()


class _DirectReader:
    """Takes messages from a wait set, as `rclpy.wait_for_message` does, and leaves the services to
    the executor.

    The default executor costs more per message than the fusion. EventsExecutor queues without
    bound, so that in a flood speech waits ever longer.
    """

    def __init__(self, node: SteppedNode, executor: SingleThreadedExecutor) -> None:
        self._node, self._executor = node, executor
        self._services = [each.handle for each in node.services]
        self._waits: Any = None
        self._room = -1
        self._behind = False
        self._next_chores = 0.0

    def read(self, seconds: float, quiet: float) -> None:
        """Waking costs more than reading, so for `quiet` seconds the node's streams only gather."""
        everything, streams = list(self._node.subscriptions), self._node.streams
        if quiet > 0 and not self._behind:
            urgent = [each for each in everything if each not in streams]
            self._wait(urgent, min(seconds, quiet, _LONGEST_REST))
            ready = self._ready(urgent)
            ready = [each for each in everything if each in streams] + ready
        else:
            self._wait(everything, seconds)
            ready = self._ready(everything)
        self._behind = False
        for subscription in ready:
            self._take(subscription)
        if self._waits.get_ready_entities("service") or monotonic() > self._next_chores:
            self._next_chores = monotonic() + _CHORE_PERIOD
            self._executor.spin_once(timeout_sec=0)

    def _wait(self, subscriptions: list[Any], seconds: float) -> None:
        if len(subscriptions) > self._room:
            self._room = len(subscriptions)
            self._waits = rclpy_implementation.WaitSet(
                self._room, 0, 0, 0, len(self._services), 0, self._node.context.handle
            )
        waits = self._waits
        waits.clear_entities()
        for subscription in subscriptions:
            waits.add_subscription(subscription.handle)
        for service in self._services:
            waits.add_service(service)
        waits.wait(int(seconds * 1e9))

    def _ready(self, subscriptions: list[Any]) -> list[Any]:
        pointers = self._waits.get_ready_entities("subscription")
        return (
            [each for each in subscriptions if each.handle.pointer in pointers] if pointers else []
        )

    def _take(self, subscription: Any) -> None:
        handle, end = subscription.handle, monotonic() + _TURN
        try:
            with handle:
                while taken := handle.take_message(subscription.msg_type, subscription.raw):
                    subscription.callback(taken[0])
                    if monotonic() > end:
                        self._behind = True
                        return
        except InvalidHandle:  # an earlier message said that its person has left
            pass
