"""What every input type shares."""

from collections.abc import Callable
from typing import Any, ClassVar

from fusion_nodes.events import Event, Vector
from fusion_nodes.inputs.health import Health


class Input:
    """One source. A subclass names its message type and reads it."""

    name: ClassVar[str]
    kind: ClassVar[str]

    def __init__(self, source: str, settings: Callable[[], Any]) -> None:
        self.source = source
        self.settings = settings
        self.health = Health()

    def read(self, message: Any, now: float) -> Event:
        raise NotImplementedError

    def time(self, header: Any, now: float) -> float:
        settings, stamp = self.settings(), seconds(header.stamp)
        if stamp:
            self.health.skew = now - stamp
        elif settings.clock == "stamp":
            self.health.note("Its stamps are zero, so arrival times are used. Stamp it.", now)
        return (stamp if self.uses_stamp(header) else now) + settings.offset

    def uses_stamp(self, header: Any) -> bool:
        return bool(header.stamp.sec or header.stamp.nanosec) and self.settings().clock == "stamp"


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def xyz(vector: Any) -> Vector:
    return vector.x, vector.y, vector.z
