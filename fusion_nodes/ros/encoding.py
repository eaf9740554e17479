"""Writing the busiest output straight to CDR bytes, which saves rclpy building and converting
it."""

import struct
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fusion_nodes.arrays import Array, entropy
from fusion_nodes.intent.results import Posterior
from fusion_nodes.outputs.messages import whole_and_nano

_LITTLE_ENDIAN_CDR = b"\x00\x01\x00\x00"
_STAMP, _COUNT, _ID, _TWO, _FIVE = (
    struct.Struct(each).pack for each in ("<iI", "<I", "<Q", "<2d", "<5d")
)


def posterior_bytes(posterior: Posterior) -> bytes:
    """The same message as `Messages.posterior`."""
    data = bytearray(_STAMP(*whole_and_nano(posterior.time)))
    data += _text(posterior.frame) + _text(posterior.person) + _texts(tuple(posterior.ids))
    _numbers(data, posterior.probabilities)
    data += _text(posterior.best)
    _wide(
        data,
        _FIVE(
            posterior.confidence,
            posterior.unknown,
            entropy(posterior.probabilities),
            posterior.conflict,
            posterior.ignorance,
        ),
    )
    data += _text(posterior.rule)
    _wide(data, _ID(posterior.request_id))
    data += _COUNT(len(posterior.cues))
    for cue in posterior.cues:
        data += _text(cue.source)
        _numbers(data, cue.likelihood)
        _wide(data, _TWO(cue.unknown, posterior.time - cue.newest))
        data += _text(cue.text)
    data += _texts(tuple(posterior.actions))
    _numbers(data, posterior.action_probabilities)
    return _LITTLE_ENDIAN_CDR + data


@lru_cache(maxsize=1024)
def _text(text: str) -> bytes:
    """A length that counts the closing zero, then the bytes, padded to a multiple of 4."""
    encoded = text.encode()
    return _COUNT(len(encoded) + 1) + encoded + bytes(4 - len(encoded) % 4)


@lru_cache(maxsize=8)
def _texts(texts: tuple[str, ...]) -> bytes:
    return _COUNT(len(texts)) + b"".join(map(_text, texts))


def _numbers(data: bytearray, numbers: Array | Sequence[float]) -> None:
    data += _COUNT(len(numbers))
    if len(numbers):
        _wide(data, np.asarray(numbers, "<f8").tobytes())


def _wide(data: bytearray, values: bytes) -> None:
    """Values of 8 bytes start at a multiple of 8."""
    data += bytes(len(data) % 8) + values
