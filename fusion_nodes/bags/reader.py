"""Reading a bag in the order that it was received, as far as it is readable."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.rosbag2 import Reader

from fusion_nodes.bags.salvage import SALVAGERS
from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath


class Bag:
    def __init__(self, readers: list[Reader], damage: str) -> None:
        self._readers = readers
        self.damage = damage  # what is wrong with it, if anything
        self.all_connections = [each for reader in readers for each in reader.connections]
        self.connections = {each.topic: each for each in self.all_connections}

    def count(self, wanted: Callable[[Any], bool]) -> int:
        return sum(each.msgcount for each in self.all_connections if wanted(each))

    def messages(self, wanted: Callable[[Any], bool]) -> Iterator[tuple[Any, int, bytes]]:
        for reader in self._readers:
            connections = list(filter(wanted, reader.connections))
            try:
                yield from reader.messages(connections) if connections else ()
            except Exception as error:  # storage libraries raise many kinds on damaged data
                self.damage = str(error) or type(error).__name__


@contextmanager
def open_bag(path: FilePath) -> Iterator[Bag]:
    """A bag's folder, or one .mcap or .db3 file."""
    given = Path(path)
    given = given.parent if given.name == "metadata.yaml" else given
    if not given.exists():
        raise BadInput(f"{path}: there is no such file or folder.")
    with ExitStack() as stack:
        try:
            bag = Bag([stack.enter_context(Reader(given))], "")
        except Exception as error:  # as above
            bag = Bag(_salvaged(given, stack), str(error) or type(error).__name__)
        if bag.damage and not bag.connections:
            raise BadInput(
                f"{path}: no ROS 2 bag can be read here ({bag.damage}). "
                "Give its folder, or an .mcap or .db3 file."
            )
        yield bag


def _salvaged(given: Path, stack: ExitStack) -> list[Reader]:
    """A recorder that was killed leaves no metadata.yaml, and its last file unfinished."""
    files = [
        each
        for each in (given.iterdir() if given.is_dir() else [given])
        if each.suffix in SALVAGERS
    ]
    readers = []
    for file in sorted(
        files, key=lambda each: [int(number) for number in re.findall("[0-9]+", each.stem)]
    ):
        try:
            readers.append(stack.enter_context(Reader(file)))
        except Exception:
            copy = Path(stack.enter_context(TemporaryDirectory())) / file.name
            if SALVAGERS[file.suffix](file, copy):
                readers.append(stack.enter_context(Reader(copy)))
    return readers
