"""Our messages of version 1, which lack the fields that were added at their ends."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from fusion_nodes.bags.reader import Bag
from fusion_nodes.bags.types import Types
from fusion_nodes.rules import RULES


def upgraded(message: Any, types: Types) -> Any:
    """The same message in today's type. New fields say what version 1 implied."""
    if isinstance(message, list):
        return [upgraded(each, types) for each in message]
    name = getattr(message, "__msgtype__", "")
    if not name.startswith("fusion_msgs/"):
        return message
    values = {
        each.name: upgraded(getattr(message, each.name), types)
        for each in fields(message)
        if each.name[0].islower()
    }
    if name.endswith("/Decision"):
        values.setdefault("steps", int(message.kind == message.COMMIT))
    elif name.endswith("/Posterior") and message.rule in RULES:
        values.setdefault("slot", "target")
    return types.messages.type_of(name)(**values)


def migrated(bag: Bag, types: Types) -> Iterator[tuple[Any, int, bytes]]:
    """Every message of the bag. Those of other packages keep their bytes."""
    recorded = Types()
    for connection in bag.all_connections:
        if is_ours(connection):
            recorded.learn(connection)
    for connection, nanoseconds, raw in bag.messages(lambda _: True):
        if is_ours(connection):
            message = upgraded(recorded.store.deserialize_cdr(raw, connection.msgtype), types)
            raw = bytes(types.store.serialize_cdr(message, connection.msgtype))
        yield connection, nanoseconds, raw


def is_ours(connection: Any) -> bool:
    return bool(connection.msgtype.startswith("fusion_msgs/"))
