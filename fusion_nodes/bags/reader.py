"""Reading a bag in the order that it was received, as far as it is readable.

Each storage file is opened by itself, because rosbags' reader of folders passes over any topic
that metadata.yaml describes differently.
"""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import Reader

from fusion_nodes.bags.metadata import Metadata, read_metadata
from fusion_nodes.bags.salvage import SALVAGERS
from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import scratch_folder
from fusion_nodes.files.text import FilePath

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD = b"\x28\xb5\x2f\xfd"  # how a compressed message starts; no CDR message does


class Bag:
    def __init__(self, readers: list[Reader], metadata: Metadata, problems: list[str]) -> None:
        self._readers, self.metadata = readers, metadata
        self.problems = problems  # complete once `messages` has been read to its end
        self.all_connections = [each for reader in readers for each in reader.connections]
        self.connections = {each.topic: each for each in self.all_connections}

    def count(self, wanted: Callable[[Any], bool]) -> int:
        return sum(each.msgcount for each in self.all_connections if wanted(each))

    def messages(self, wanted: Callable[[Any], bool]) -> Iterator[tuple[Any, int, bytes]]:
        stored, read = Counter[str](), Counter[str]()
        for reader in self._readers:
            connections = list(filter(wanted, reader.connections))
            for each in connections:
                stored[each.topic] += each.msgcount
            try:
                for connection, time, raw in reader.messages(connections) if connections else ():
                    yield connection, time, zstd.decompress(raw) if raw[:4] == _ZSTD else raw
                    read[connection.topic] += 1
            except Exception as error:  # storage libraries raise many kinds on damaged data
                self.problems.append(_damaged(reader.path, error))
        unwanted = self.connections.keys() - stored.keys()
        for topic, promised in (self.metadata.counts | stored).items():
            if read[topic] < promised and topic not in unwanted:
                self.problems.append(
                    f"Only {read[topic]} of the {promised} messages that it lists on {topic} "
                    "are there to read."
                )


@contextmanager
def open_bag(path: FilePath) -> Iterator[Bag]:
    """A bag's folder, or one .mcap or .db3 file."""
    given = Path(path)
    given = given.parent if given.name == "metadata.yaml" else given
    if not given.exists():
        raise BadInput(f"{path}: there is no such file or folder.")
    metadata = read_metadata(given) if given.is_dir() else Metadata([given], Counter(), {})
    files = [each for each in metadata.files if each.exists()]
    problems = [f"Its file {each.name} is missing." for each in metadata.files if each not in files]
    problems += filter(None, [metadata.problem])
    with ExitStack() as stack:
        opened = (_opened(each, stack, problems) for each in files or _storage_files(given))
        readers = [each for each in opened if each is not None]
        if not readers:
            raise BadInput(
                f"{path}: no ROS 2 bag can be read here. {' '.join(problems[:3])} "
                "Give its folder, or an .mcap or .db3 file."
            )
        yield Bag(readers, metadata, problems)


def _storage_files(folder: Path) -> list[Path]:
    """In the order that they were written."""
    files = (
        it for it in folder.iterdir() if Path(it.name.removesuffix(".zstd")).suffix in SALVAGERS
    )
    return sorted(files, key=lambda each: list(map(int, re.findall("[0-9]+", each.name))))


def _opened(file: Path, stack: ExitStack, problems: list[str]) -> Reader | None:
    try:
        if file.suffix == ".zstd":
            packed, file = file, stack.enter_context(scratch_folder()) / file.stem
            with zstd.open(packed) as source, file.open("wb") as target:
                shutil.copyfileobj(source, target)
        return stack.enter_context(Reader(file))
    except Exception as error:  # as above
        problems.append(_damaged(file, error))
    copy = stack.enter_context(scratch_folder()) / file.name
    try:
        return stack.enter_context(Reader(copy)) if SALVAGERS[file.suffix](file, copy) else None
    except Exception:
        return None


def _damaged(file: Any, error: Exception) -> str:
    return f"{file.name} is truncated or damaged: {str(error).rstrip('.') or type(error).__name__}."
