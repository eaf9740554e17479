"""What is stored about people is for its owner alone."""

from pathlib import Path

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath


def check_is_private(path: FilePath) -> None:
    if Path(path).stat().st_mode & 0o077:
        raise BadInput(f"{path}: others can read or change it. Run: chmod 600 {path}")
