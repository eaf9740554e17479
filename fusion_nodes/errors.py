"""The one error that users are meant to see."""

import sys
import sysconfig
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_PACKAGES = {"sklearn": "scikit-learn", "yaml": "PyYAML", "torch": "torch onnx"}
_SPEECH = ("av", "ctranslate2", "faster_whisper", "huggingface_hub", "safetensors", "tokenizers")
_PACKAGES |= dict.fromkeys(_SPEECH, "faster-whisper safetensors sounddevice")


class BadInput(ValueError):
    """A message, file or setting cannot be used. The text names the place and the fix."""


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A suggestion to append to an error, or nothing."""
    close = get_close_matches(word, list(known), n=1, cutoff=likeness)
    return f" Did you mean '{close[0]}'?" if close else ""


def how_to_get(error: ModuleNotFoundError) -> str:
    """Some libraries are optional. The command suits this Python, and leaves its numpy alone."""
    module = str(error.name).partition(".")[0]
    words = [sys.executable, "-m pip install", _PACKAGES.get(module, module)]
    marker = Path(sysconfig.get_path("stdlib")) / "EXTERNALLY-MANAGED"
    if sys.prefix == sys.base_prefix and marker.exists():  # as on Ubuntu 24.04
        words.insert(2, "--user --break-system-packages")
    if numpy := sys.modules.get("numpy"):  # ROS's messages were compiled against this one
        words.append(f"numpy=={numpy.__version__}")
    return f"this needs {module}. Run: {' '.join(words)}"
