"""Callbacks and coroutines that wait for their turn on a node's thread."""

from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from inspect import iscoroutine
from typing import Any

from rclpy.task import Future


@dataclass
class _Task:
    coroutine: Coroutine[Any, Any, Any]
    outcome: Future
    awaited: Any = None  # a Future, on the releases of rclpy that say which


class Tasks:
    """Any thread may add a task. An error in one ends the loop, as on rclpy's executors."""

    def __init__(self) -> None:
        self._tasks: deque[_Task] = deque()

    def __bool__(self) -> bool:
        return bool(self._tasks)

    def add(self, call: Callable[[], Any], outcome: Future) -> None:
        self._tasks.append(_Task(_result_of(call), outcome))

    def run(self) -> bool:
        """Resumes each once. True if one ended, which may be what another waits for."""
        ended = False
        for _ in range(len(self._tasks)):
            task = self._tasks.popleft()
            if task.outcome.cancelled():
                task.coroutine.close()
                continue
            try:
                if not isinstance(task.awaited, Future) or _is_over(task.awaited):
                    task.awaited = task.coroutine.send(None)
                self._tasks.append(task)
            except StopIteration as end:
                task.outcome.set_result(end.value)
                ended = True
        return ended

    def close(self) -> None:
        while self._tasks:
            self._tasks.pop().coroutine.close()


def _is_over(future: Future) -> bool:
    return future.done() or future.cancelled()


async def _result_of(call: Callable[[], Any]) -> Any:
    result = call()
    return await result if iscoroutine(result) else result
