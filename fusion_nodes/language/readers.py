"""The readers that `reader` can name: the shipped one, and any from other packages."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from fusion_nodes.language.command import Command
from fusion_nodes.language.phrases import Phrases
from fusion_nodes.language.reader import Reader
from fusion_nodes.plugins import Registry

type Reads = Callable[[str], Sequence[Command]]

# Each is made from a user's Phrases, and has `read(text)`, which gives commands, best first.
READERS: Registry[Callable[[Phrases], Any]] = Registry("fusion_nodes.readers", {"english": Reader})


@lru_cache(maxsize=8)
def reader_of(name: str, phrases: Phrases) -> Reads:
    """It remembers recent texts, since n-best lists repeat and fitting reads trials again."""
    return lru_cache(maxsize=4096)(READERS[name](phrases).read)
