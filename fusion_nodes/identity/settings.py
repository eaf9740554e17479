"""The settings of the identity node.

All that bears on trust is read-only.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fusion_nodes.errors import BadInput
from fusion_nodes.settings.declare import FIRST, setting, type_named
from fusion_nodes.settings.nodes import (
    Publishing,
    autostart_setting,
    check_names,
    executor_setting,
    version_setting,
)
from fusion_nodes.settings.parameters import Parameters

BIOMETRIC_TYPES = ("fusion_msgs/Features", "fusion_msgs/Scores")


@dataclass(frozen=True)
class Biometric:
    type: str = setting(
        BIOMETRIC_TYPES[0],
        "Features, or Scores by name.",
        live=False,
        check=lambda name: type_named(name, BIOMETRIC_TYPES),
    )
    topic: str = setting("", "By default, biometrics/<modality>.", live=False)
    max_age: float = setting(
        5.0, "A sample counts for this long.", (0.1, 600), unit="s", live=False
    )


@dataclass(frozen=True)
class IdentitySettings:
    modalities: tuple[str, ...] = setting(
        ("face", "voice"), "The names of the inputs.", live=False, check=check_names
    )
    gallery: str = setting(
        "", "From `fusion identity enrol`. If set, only its people count.", live=False
    )
    calibration: str = setting("", "From `fusion identity calibrate`.", live=False)
    model: str = setting("", "From `fusion identity train`, in place of a calibration.", live=False)
    half_life: float = setting(
        5.0, "Evidence halves in this time.", (0.1, 600), unit="s", live=False, tier=FIRST
    )
    unknown_prior: float = setting(
        0.5, "Prior probability of a stranger.", (0.001, 0.999), live=False, tier=FIRST
    )
    allow_enrolment: bool = setting(
        False, "Whether anyone on the ROS network may enrol.", live=False
    )
    simulated: bool = setting(
        False, "Whether the inputs are simulated, so that such a model may judge them.", live=False
    )
    autostart: bool = autostart_setting()
    executor: str = executor_setting()
    format_version: int = version_setting()

    posterior: Publishing = field(default_factory=Publishing)
    inputs: Mapping[str, Biometric] = field(default_factory=dict)


def build_identity_settings(parameters: Parameters) -> IdentitySettings:
    values = parameters.declare("", IdentitySettings)
    if values["model"] and values["calibration"]:
        raise BadInput("Set `model` or `calibration`, not both.")
    if values["allow_enrolment"] and not values["gallery"]:
        raise BadInput("allow_enrolment needs a `gallery` to enrol into.")
    for name in {*values, "posterior"}.intersection(values["modalities"]):
        raise BadInput(f"modalities: '{name}' is the name of a setting. Give the modality another.")
    return IdentitySettings(
        **values,
        posterior=Publishing(
            **parameters.declare("posterior.", Publishing, {"rate": 10.0, "heartbeat": 0.5})
        ),
        inputs={
            name: Biometric(
                **parameters.declare(f"{name}.", Biometric, {"topic": f"biometrics/{name}"})
            )
            for name in values["modalities"]
        },
    )
