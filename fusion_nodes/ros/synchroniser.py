"""Grouping by stamp with message_filters, for a node and for replay."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from message_filters import ApproximateTimeSynchronizer, SimpleFilter, TimeSynchronizer

from fusion_nodes.ros.runtime import MESSAGES

_QUEUE = 30


class _Envelope(NamedTuple):
    header: Any
    item: Any


def synchroniser(
    count: int, slop: float | None, release: Callable[[Sequence[Any]], None]
) -> Callable[[int, float, Any], None]:
    members = [SimpleFilter() for _ in range(count)]
    grouper = (
        TimeSynchronizer(members, _QUEUE)
        if slop is None
        else ApproximateTimeSynchronizer(members, _QUEUE, slop)
    )
    grouper.registerCallback(lambda *group: release([each.item for each in group]))
    return lambda member, stamp, item: members[member].signalMessage(
        _Envelope(MESSAGES.header(stamp), item)
    )
