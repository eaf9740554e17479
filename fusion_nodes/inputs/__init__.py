"""Turning messages into events by reading their fields, so that topics and bags share it."""

from collections.abc import Iterable

from fusion_nodes.errors import BadInput
from fusion_nodes.inputs import geometry, native, recognisers, tf_ray, vision, yolo
from fusion_nodes.inputs.base import Input
from fusion_nodes.plugins import Registry
from fusion_nodes.settings.declare import type_named

INPUTS: tuple[type[Input], ...] = (
    native.SceneInput,
    vision.Detection3DInput,
    vision.Detection2DInput,
    yolo.YoloInput,
    native.SpeechInput,
    recognisers.CandidatesInput,
    recognisers.LiveSpeechInput,
    recognisers.WhisperInput,
    recognisers.StringInput,
    native.RayInput,
    geometry.PoseInput,
    geometry.VectorInput,
    tf_ray.TfInput,
    native.ScoresInput,
    vision.ClassificationInput,
)


_INSTALLED: Registry[type[Input]] = Registry("fusion_nodes.inputs", {})


def input_types() -> list[type[Input]]:
    """The built-in ones, and those of other packages."""
    return [*INPUTS, *_INSTALLED.values()]


def input_type(name: str) -> type[Input]:
    try:
        return _named(name, INPUTS)
    except BadInput:  # only now is it worth searching the installed packages
        return _named(name, input_types())


def _named(name: str, types: Iterable[type[Input]]) -> type[Input]:
    known = {each.name: each for each in types}
    return known[type_named(name, known)]
