"""Writing so that a failure leaves what was there before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath


@contextmanager
def atomically(path: FilePath) -> Iterator[Path]:
    """Gives a path to create a file or a folder at. It is moved into place if all goes well."""
    final = Path(path)
    if final.is_dir():
        raise BadInput(f"{path} is a folder that exists already. Choose another name.")
    try:
        with TemporaryDirectory(prefix=f".{final.name}.partial-", dir=final.parent) as folder:
            draft = Path(folder) / final.name
            yield draft
            for written in [draft, *draft.glob("*")]:
                descriptor = os.open(written, os.O_RDONLY)
                os.fsync(descriptor)
                os.close(descriptor)
            draft.replace(final)
    except BrokenPipeError:
        raise BadInput(f"{path} was not written, because the output was closed early.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def remove_drafts(path: Path) -> None:
    """Deletes what a killed write left beside the file. Call it only while no write is running."""
    for each in path.parent.iterdir():
        if each.name.startswith(f".{path.name}.partial-"):
            shutil.rmtree(each)
