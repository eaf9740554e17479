"""Runs the shipped network on a text's tokens."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.files.onnx_file import read_network
from fusion_nodes.language.command import Act
from fusion_nodes.language.tags import ACTS, FLAGS
from fusion_nodes.language.vocabulary import Vocabulary

KIND, VERSION = "language", 1
MODEL = Path(__file__).parent / "model" / "reader.onnx"
MAX_TOKENS = 48


class Tagged(NamedTuple):
    """Probabilities."""

    tags: NDArray[np.float32]  # a row for each token, in the columns of tags.COLUMNS
    acts: dict[Act, float]
    flags: dict[str, float]


class Tagger:
    def __init__(self, path: Path) -> None:
        self._session, card, _ = read_network(path, KIND, VERSION)
        self.vocabulary = Vocabulary(card["words"].split(), card["common"])
        self.numbers: dict[str, int] = card["numbers"]  # as they are spelt
        self.verbs: dict[str, str] = card["verbs"]  # the usual English for each action

    def tag(self, tokens: Sequence[str]) -> Tagged:
        """There must be at least one token."""
        rows = np.array([self.vocabulary.row(token) for token in tokens], np.int64)
        tags, acts, flags = self._session.run(None, {"rows": rows})
        return Tagged(
            tags,
            dict(zip(ACTS, acts.tolist(), strict=True)),
            dict(zip(FLAGS, flags.tolist(), strict=True)),
        )


@cache
def shipped_tagger() -> Tagger:
    return Tagger(MODEL)
