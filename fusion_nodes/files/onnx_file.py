"""Networks as ONNX files that carry a description and a checksum. Loading runs no code."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath

KEY = "fusion_nodes"
BLANK = "sha256:" + "0" * 64
MAX_BYTES = 500_000_000

_CHECKSUM = re.compile(rb"sha256:[0-9a-f]{64}")


class Network(NamedTuple):
    session: Any
    card: dict[str, Any]
    checksum: str


def sealed(content: bytes) -> bytes:
    """Replaces the checksum in the content by that of the content with a blank one."""
    blank = _CHECKSUM.sub(BLANK.encode(), content)
    return blank.replace(BLANK.encode(), b"sha256:" + sha256(blank).hexdigest().encode())


def read_network(path: FilePath, kind: str, version: int) -> Network:
    import onnxruntime

    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise BadInput(f"{path}: it is over the limit of {MAX_BYTES} bytes.")
        content = Path(path).read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    checksum = _CHECKSUM.search(content)
    if not checksum or sealed(content) != content:
        raise BadInput(
            f"{path}: it is damaged, or not a model from 'fusion {kind} train'. "
            "Copy or train it again."
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        card = json.loads(session.get_modelmeta().custom_metadata_map[KEY])
    except Exception as error:  # onnxruntime's errors share no base class
        raise BadInput(f"{path}: onnxruntime cannot load it: {error}") from None
    if card.get("kind") != kind:
        raise BadInput(f"{path}: this is a model for {card.get('kind')}, not for {kind}.")
    if card.get("version") not in range(1, version + 1):
        raise BadInput(
            f"{path}: this release reads version {version}, not {card.get('version')}. Upgrade."
        )
    return Network(session, card, checksum[0].decode())
