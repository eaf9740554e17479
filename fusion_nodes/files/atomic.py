"""Writing so that a failure leaves what was there before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from subprocess import DEVNULL, PIPE, Popen
from tempfile import gettempdir

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath


@contextmanager
def scratch_folder(prefix: str = "fusion-", within: Path | None = None) -> Iterator[Path]:
    """A folder that is deleted afterwards, even if this process is killed."""
    folder = (within or Path(gettempdir())).absolute() / f"{prefix}{token_hex(6)}"
    # Nothing in this process runs after SIGKILL, but a child sees its pipe close.
    # It starts before the folder is made and ends after it is gone, so no moment is uncovered.
    sweep = ["/bin/sh", "-c", 'read -r _; [ ! -e "$0" ] || rm -rf -- "$0"', str(folder)]
    with Popen(sweep, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True):
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def atomically(path: FilePath) -> Iterator[Path]:
    """Gives a path to create a file or a folder at. It is moved into place if all goes well."""
    final = Path(path)
    if final.is_dir():
        raise BadInput(f"{path} is a folder that exists already. Choose another name.")
    try:
        with scratch_folder(f".{final.name}.partial-", final.parent) as folder:
            draft = folder / final.name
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
    """Deletes what a power cut left beside the file. Call it only while no write is running."""
    for each in path.parent.iterdir():
        if each.name.startswith(f".{path.name}.partial-"):
            shutil.rmtree(each)
