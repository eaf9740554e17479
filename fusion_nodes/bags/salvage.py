"""Copying what is whole from a truncated storage file into one that opens."""

import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

# From the MCAP specification: a record is an opcode, a length and a body.
_MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")
_HEADER, _FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _DATA_END = 1, 2, 3, 4, 5, 6, 15
_CHUNK_PREFIX = 40  # bytes before the records of an uncompressed chunk


def _mcap(damaged: Path, copy: Path) -> bool:
    with damaged.open("rb") as source, copy.open("wb") as target:
        if source.read(len(_MAGIC)) != _MAGIC:
            return False
        target.write(_MAGIC)
        kept = 0
        for opcode, body in _records(source, damaged.stat().st_size):
            target.write(_RECORD.pack(opcode, len(body)) + body)
            kept += 1
        target.write(_RECORD.pack(_FOOTER, 20) + bytes(20) + _MAGIC)
    return kept > 1


def _records(source: BinaryIO, size: int) -> Iterator[tuple[int, bytes]]:
    while len(head := source.read(_RECORD.size)) == _RECORD.size:
        opcode, length = _RECORD.unpack(head)
        if opcode in (0, _DATA_END, _FOOTER):
            return
        body = source.read(min(length, size))
        if len(body) < length:
            if opcode == _CHUNK and body[28:32] == bytes(4):  # the name of its compression is empty
                yield from _records(BytesIO(body[_CHUNK_PREFIX:]), size)
            return
        if opcode in (_HEADER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK):
            yield opcode, body


def _sqlite(damaged: Path, copy: Path) -> bool:
    address = f"{damaged.resolve().as_uri()}?immutable=1"
    with (
        closing(sqlite3.connect(address, uri=True)) as source,
        closing(sqlite3.connect(copy)) as target,
    ):
        try:
            source.execute("PRAGMA writable_schema=ON")  # reads on although pages are missing
            tables = source.execute(
                "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
            ).fetchall()
        except sqlite3.DatabaseError:
            return False
        for name, definition in tables:
            with suppress(sqlite3.DatabaseError):
                target.execute(definition)
                for row in source.execute(f'SELECT * FROM "{name}" ORDER BY rowid'):
                    target.execute(
                        f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(row))})', row
                    )
        target.commit()
    return {"topics", "messages"} <= {name for name, _ in tables}


SALVAGERS: dict[str, Callable[[Path, Path], bool]] = {".mcap": _mcap, ".db3": _sqlite}
