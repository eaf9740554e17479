"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """A message, file or setting cannot be used. The text names the place and the fix."""


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A suggestion to append to an error, or nothing."""
    close = get_close_matches(word, list(known), n=1, cutoff=likeness)
    return f" Did you mean '{close[0]}'?" if close else ""


def how_to_get(error: ModuleNotFoundError) -> str:
    """Some libraries are optional, and rosdep installs only what the intent node needs."""
    module = str(error.name).partition(".")[0]
    package = {"sklearn": "scikit-learn", "torch": "torch onnx"}.get(module, module)
    return f"this needs {module}. Run: pip install {package}"
