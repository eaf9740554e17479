"""Text files, plain or gzipped."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from os import PathLike
from typing import Any, TextIO

from fusion_nodes.errors import BadInput

type FilePath = str | PathLike[str]

MAX_LINE = 32_000_000


def read_lines(path: FilePath) -> Iterator[str]:
    try:
        with _opener(path)(path, "rt", encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE):
                if len(line) == MAX_LINE:
                    raise BadInput(f"{path}: a line is over the limit of {MAX_LINE} characters.")
                yield line
    except UnicodeDecodeError:
        raise BadInput(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"{path}: {getattr(error, 'strerror', None) or error}.") from None


def text_writer(path: FilePath) -> TextIO:
    return _opener(path)(path, "wt", encoding="utf-8")


def _opener(path: FilePath) -> Callable[..., Any]:
    return gzip.open if str(path).lower().endswith(".gz") else open
