"""A Whisper model as a CTranslate2 folder, from a name on the Hugging Face hub or from a folder.

CTranslate2's own converter needs torch and transformers, which are too large to ask of a robot.
"""

import json
import os
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically

_FILES = ["model.bin", "model.safetensors", "*config.json", "tokenizer.json", "vocabulary.*"]
_FORMAT = 1  # of what is cached


def model_folder(name: str) -> Path:
    source = Path(name).expanduser()
    if not source.is_dir():
        source = _from_the_hub(name)
    if not _is_whole(source):
        raise BadInput(f"{name} has no tokenizer.json with a model.safetensors or a model.bin.")
    if (source / "model.bin").exists():
        return source
    weights = (source / "model.safetensors").resolve()
    key = sha256(f"{_FORMAT} {weights} {weights.stat().st_mtime}".encode()).hexdigest()[:16]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "fusion_nodes" / f"whisper-{key}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            with atomically(folder) as draft:
                _convert(source, draft)
        except BadInput:
            if not folder.is_dir():  # or else another process was quicker
                raise
    return folder


def _from_the_hub(name: str) -> Path:
    """The cache comes first, so that a robot with no network starts at once."""
    with suppress(Exception):
        cached = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if _is_whole(cached):
            return cached
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub's client raises many kinds
        raise BadInput(
            f"'{name}' is not a folder, and cannot be fetched from the Hugging Face hub "
            f"({type(error).__name__}). Check the name and the network, or give a folder."
        ) from None


def _is_whole(folder: Path) -> bool:
    has_weights = any((folder / each).exists() for each in _FILES[:2])
    return has_weights and (folder / "tokenizer.json").exists()


def _convert(source: Path, folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec  # it loads torch wherever that is installed

    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = {
        name.removeprefix("model."): each.astype(np.float32)
        for name, each in load_file(source / "model.safetensors").items()
    }
    sides = "encoder", "decoder"
    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads"))
    )
    _fill(spec, weights)
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = map(tokenizer.id_to_token, range(config["vocab_size"]))
    spec.register_vocabulary([f"<|{at}|>" if it is None else it for at, it in enumerate(tokens)])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir()
    spec.save(str(folder))
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")


def _fill(spec: Any, weights: dict[str, Any]) -> None:
    def linear(part: Any, *names: str) -> None:
        """Several are stacked into one. The keys' projection has no bias."""
        matrices = [weights[f"{name}.weight"] for name in names]
        part.weight = np.concatenate(matrices)
        zeros = np.zeros(len(matrices[0]), np.float32)
        part.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(part: Any, name: str, *stacks: str) -> None:
        norm(part.layer_norm, f"{name}_layer_norm")
        for each, stack in zip(part.linear, stacks, strict=True):
            linear(each, *(f"{name}.{projection}_proj" for projection in stack.split()))

    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(half.layer_norm, f"{side}.layer_norm")
        for at, layer in enumerate(half.layer):
            name = f"{side}.layers.{at}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
