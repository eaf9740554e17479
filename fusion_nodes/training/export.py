"""A torch module as one sealed ONNX file, and its weights back again."""

import json
import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import onnx
import torch

from fusion_nodes.files.onnx_file import BLANK, KEY, sealed
from fusion_nodes.files.text import FilePath


def exported(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    card: Mapping[str, Any],
    growing: Sequence[str] = (),
) -> bytes:
    """The first axis of the `growing` inputs and outputs may have any length."""
    buffer = BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: f"{name}_rows"} for name in growing},
            opset_version=17,
            do_constant_folding=False,  # keeps the weights' names; onnxruntime folds on loading
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    for node in graph.graph.node:
        node.doc_string = ""  # it may hold paths of the machine that trained it
    onnx.helper.set_model_props(graph, {KEY: json.dumps({**card, "checksum": BLANK})})
    return sealed(graph.SerializeToString())


def weights_in(path: FilePath) -> dict[str, torch.Tensor]:
    return {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each))
        for each in onnx.load(path).graph.initializer
    }
