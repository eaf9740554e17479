"""What inputs need of the world. A node supplies it from topics, and replay from a bag."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from fusion_nodes.inputs.transform import Transform

type Callback = Callable[[Any, float], None]  # a message, and the time of its arrival


class Frames(Protocol):
    def lookup(self, target: str, source: str, time: float | None) -> tuple[Transform, float]:
        """The transform at that time, or the newest, and its stamp. Raises BadInput at once."""

    def clear(self) -> None: ...


class Bus(Protocol):
    def subscribe(
        self,
        topic: str,
        type_name: str,
        callback: Callback,
        latched: bool = False,
        fixed: bool = True,
        lossless: bool = False,
        stream: bool = False,
    ) -> Callable[[], None]:
        """Gives a function that unsubscribes. A topic that comes and goes is not `fixed`.

        A `stream` may be read in batches.
        """

    def frames(self) -> Frames:
        """Raises BadInput if tf2 is absent."""

    def synchroniser(
        self, count: int, slop: float | None, release: Callable[[Sequence[Any]], None]
    ) -> Callable[[int, float, Any], None]:
        """Gives a function of (member, stamp, item). With no slop, stamps must be equal."""
