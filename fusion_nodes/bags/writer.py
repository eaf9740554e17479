"""Writing an MCAP bag."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os.path import lexists
from typing import Any

from rosbags.rosbag2 import StoragePlugin, Writer

from fusion_nodes.bags.types import Types
from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.files.text import FilePath

type Write = Callable[[str, Any, float], None]  # a topic, a message and its time


@contextmanager
def new_bag(path: FilePath) -> Iterator[Writer]:
    if lexists(path):
        raise BadInput(f"{path} exists already. Choose another name for the new bag.")
    with (
        atomically(path) as draft,
        Writer(draft, version=8, storage_plugin=StoragePlugin.MCAP) as writer,
    ):
        yield writer


@contextmanager
def bag_writer(path: FilePath, types: Types) -> Iterator[Write]:
    connections: dict[str, Any] = {}
    with new_bag(path) as writer:

        def write(topic: str, message: Any, time: float) -> None:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=types.store)
            writer.write(
                connections[topic], round(time * 1e9), types.store.serialize_cdr(message, kind)
            )

        yield write
