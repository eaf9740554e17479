"""What the live bus and a bag's share: the parts that need optional ROS packages."""

from collections.abc import Callable, Sequence
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.bus import Frames
from fusion_nodes.ros.optional import require


class BusBase:
    _frames: Any
    _why_no_frames: str

    def frames(self) -> Frames:
        if self._frames is None:
            raise BadInput(self._why_no_frames)
        return self._frames

    def synchroniser(
        self, count: int, slop: float | None, release: Callable[[Sequence[Any]], None]
    ) -> Callable[[int, float, Any], None]:
        return require("fusion_nodes.ros.synchroniser", "message_filters").synchroniser(
            count, slop, release
        )
