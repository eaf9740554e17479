"""Turning messages into events by reading their fields, so that topics and bags share it."""

from fusion_nodes.errors import BadInput, did_you_mean
from fusion_nodes.inputs import native
from fusion_nodes.inputs.base import Input

INPUTS: tuple[type[Input], ...] = (
    native.SceneInput,
    native.SpeechInput,
    native.RayInput,
    native.ScoresInput,
)


def input_type(name: str) -> type[Input]:
    """Takes "fusion_msgs/msg/Ray", "fusion_msgs/Ray" or "ray"."""
    wanted = name.casefold().replace("/msg/", "/")
    for each in INPUTS:
        if wanted in (each.name.casefold(), each.name.casefold().rpartition("/")[2]):
            return each
    known = [each.name for each in INPUTS]
    raise BadInput(f"'{name}' is not one of {', '.join(known)}.{did_you_mean(name, known)}")
