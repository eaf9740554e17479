"""A service request that is safe to repeat, and so is made again until it is answered.

Fast DDS drops the reply when the server has not yet discovered the client. The client cannot
tell: the service already counts as ready.
"""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Any

from rclpy.task import Future

_PERIOD, _TRIES = 0.5, 40  # s between tries


class Enquiry:
    def __init__(self, ask: Callable[[], Future]) -> None:
        self._ask, self._next_try = ask, -inf
        self._tries: list[Future] = []

    @property
    def is_given_up(self) -> bool:
        return len(self._tries) == _TRIES and monotonic() >= self._next_try

    def poll(self) -> Any:
        """The reply to any of the tries, or else None. It asks when a try is due."""
        for each in self._tries:
            if each.done():
                return each.result()
        if monotonic() >= self._next_try and not self.is_given_up:
            self._tries.append(self._ask())
            self._next_try = monotonic() + _PERIOD
        return None
