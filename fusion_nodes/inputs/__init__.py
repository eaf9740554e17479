"""Turning messages into events by reading their fields, so that topics and bags share it."""

from fusion_nodes.inputs import geometry, native, recognisers, tf_ray, vision, yolo
from fusion_nodes.inputs.base import Input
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


def input_type(name: str) -> type[Input]:
    known = {each.name: each for each in INPUTS}
    return known[type_named(name, known)]
