"""Turning messages into events by reading their fields, so that topics and bags share it."""

from fusion_nodes.errors import BadInput, did_you_mean
from fusion_nodes.inputs import geometry, native, recognisers, tf_ray, vision, yolo
from fusion_nodes.inputs.base import Input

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
    """Takes "fusion_msgs/msg/Ray", "fusion_msgs/Ray" or "ray"."""
    wanted = name.casefold().replace("/msg/", "/")
    for each in INPUTS:
        if wanted in (each.name.casefold(), each.name.casefold().rpartition("/")[2]):
            return each
    known = [each.name for each in INPUTS]
    raise BadInput(f"'{name}' is not one of {', '.join(known)}.{did_you_mean(name, known)}")
