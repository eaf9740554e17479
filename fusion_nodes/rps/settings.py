"""The settings of the RPS node, and of training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.features import FEATURE_TYPES, feature_type
from fusion_nodes.rps.card import Card
from fusion_nodes.settings.declare import FIRST, named_values, setting
from fusion_nodes.settings.nodes import autostart_setting, executor_setting, version_setting
from fusion_nodes.settings.parameters import Parameters

TWIST_AXES = tuple(f"{part}_{axis}" for part in ("linear", "angular") for axis in "xyz")

_SLIDER = 3.0  # times the trained span by which limits may be set beyond it


@dataclass(frozen=True)
class StreamInput:
    type: str = setting("fusion_msgs/Features", f"One of {', '.join(FEATURE_TYPES)}.", live=False)
    topic: str = setting("", "By default, streams/<modality>.", live=False)
    frame: str = setting(
        "", "Messages in any other frame are dropped. Empty takes all.", live=False
    )
    max_age: float = setting(
        0.0, "A sample is stale after this. By default, as in training.", (0.001, 10), unit="s"
    )
    required: bool = setting(False, "Whether the controls are invalid without it.")


@dataclass(frozen=True)
class Limits:
    kind: str = setting(
        "velocity",
        "When controls are not valid, a velocity is zeroed and a position holds. By default, only "
        "a control that drives a joint is a position.",
        choices=("position", "velocity"),
        live=False,
    )
    min: float = setting(0.0, "By default, the least in training.", tier=FIRST)
    max: float = setting(0.0, "By default, the greatest in training.", tier=FIRST)
    max_rate: float = setting(
        0.0, "The most change per second. By default, the quickest in training.", tier=FIRST
    )
    smoothing: float = setting(
        0.0, "The time constant of a low-pass filter.", (0, 2), unit="s", tier=FIRST
    )


@dataclass(frozen=True)
class Twist:
    axes: tuple[str, ...] = setting(
        (), "The control for each axis, as 'linear_x: speed'.", live=False, check=named_values
    )
    topic: str = setting("cmd_vel", "Where velocities go once enabled.", live=False)
    stamped: bool = setting(
        True,
        "Whether to send TwistStamped and not Twist. Unless set, the listener's type decides.",
        live=False,
    )


@dataclass(frozen=True)
class Trajectory:
    joints: tuple[str, ...] = setting(
        (), "The control for each joint, as 'head_pan: pan'.", live=False, check=named_values
    )
    topic: str = setting("joint_trajectory", "Where positions go once enabled.", live=False)
    joint_states: str = setting("joint_states", "The measured positions.", live=False)
    lead: float = setting(0.05, "How far ahead each point is.", (0.005, 1), unit="s")


@dataclass(frozen=True)
class RpsSettings:
    model: str = setting("", "From `fusion rps train`, relative to the parameter file.", live=False)
    rate: float = setting(100.0, "How often controls are published.", (1, 1000), unit="Hz")
    needs_intent_node: bool = setting(
        True,
        "Whether actuators run only while an intent node is alive to hear a stop.",
        live=False,
    )
    intent_timeout: float = setting(
        2.0,
        "The intent node is dead after this long with no posterior. Keep it above its heartbeat.",
        (0.2, 30),
        unit="s",
        live=False,
    )
    autostart: bool = autostart_setting()
    executor: str = executor_setting()
    format_version: int = version_setting()

    twist: Twist = field(default_factory=Twist)
    trajectory: Trajectory = field(default_factory=Trajectory)
    inputs: Mapping[str, StreamInput] = field(default_factory=dict)
    limits: Mapping[str, Limits] = field(default_factory=dict)

    @cached_property
    def twist_axes(self) -> dict[str, str]:
        return named_values(self.twist.axes)

    @cached_property
    def joints(self) -> dict[str, str]:
        return named_values(self.trajectory.joints)

    @cached_property
    def max_ages(self) -> dict[str, float]:
        return {name: each.max_age for name, each in self.inputs.items()}


def build_rps_settings(parameters: Parameters, card: Card) -> RpsSettings:
    values = parameters.declare("", RpsSettings)
    twist = Twist(**parameters.declare("twist.", Twist))
    trajectory = Trajectory(**parameters.declare("trajectory.", Trajectory))
    velocities = list(named_values(twist.axes).values())
    positions = list(named_values(trajectory.joints).values())
    inputs, limits = {}, {}
    for name, modality in card.modalities.items():
        defaults = {
            "topic": f"streams/{name}",
            "max_age": min(modality.max_age, 10.0),
            "frame": modality.frame,
        }
        inputs[name] = StreamInput(
            **parameters.declare(
                f"{name}.",
                StreamInput,
                defaults | ({"type": modality.type} if modality.type else {}),
            )
        )
        feature_type(inputs[name].type).check(name, modality.features)
    for name, seen in card.controls.items():
        kind, room = (
            "position" if name in positions else "velocity",
            _SLIDER * (seen.high - seen.low) + 1,
        )
        defaults = {"kind": kind, "min": seen.low, "max": seen.high, "max_rate": seen.speed}
        span = min(seen.low - room, 0), max(seen.high + room, 0)
        ranges = {"min": span, "max": span, "max_rate": (0, max(10 * seen.speed, 100))}
        limits[name] = own = Limits(
            **parameters.declare(f"control.{name}.", Limits, defaults, ranges)
        )
        if own.min > own.max:
            raise BadInput(f"control.{name}.min cannot be above control.{name}.max.")
        if name in velocities + positions and own.kind != kind:
            raise BadInput(f"control.{name}.kind must be {kind} for the output that it drives.")
    for name in {*velocities, *positions} - limits.keys():
        raise BadInput(f"The model has no control '{name}'. It has {', '.join(limits)}.")
    if set(velocities) & set(positions) or len(set(positions)) < len(positions):
        raise BadInput("A control that drives a joint cannot drive anything else.")
    for axis in named_values(twist.axes).keys() - set(TWIST_AXES):
        raise BadInput(f"twist.axes: '{axis}' is not one of {', '.join(TWIST_AXES)}.")
    for name in parameters.unknown:
        if name.partition(".")[2] in ("topic", "type", "required") or name.startswith("control."):
            raise BadInput(
                f"{name}: the model was made for the inputs {', '.join(inputs)} and the controls "
                f"{', '.join(limits)}."
            )
    return RpsSettings(**values, twist=twist, trajectory=trajectory, inputs=inputs, limits=limits)


@dataclass(frozen=True)
class RpsTraining:
    latent: tuple[str, ...] = setting(
        ("16",), "Each modality's latent size, in order. The last repeats."
    )
    hidden: int = setting(64, "The encoders' width.", (1, 4096))
    gru: int = setting(64, "The mapper's width.", (1, 4096))
    layers: int = setting(1, "The mapper's depth.", (1, 8))
    period: float = setting(
        0.0, "The step. 0 is the quickest stream's, and at least 10 ms.", (0, 60), unit="s"
    )
    alpha: float = setting(
        0.2, "How far present modalities move towards the others' prediction.", (0, 0.95)
    )
    sigma_max: float = setting(
        0.9, "The bound on |T|. Only under 1 can a model be exported.", (0, 100)
    )
    fixed_point: bool = setting(
        True, "False feeds the encodings straight to the mapper, for comparison."
    )
    ema_time: float = setting(
        0.0,
        "How fast the latent's normalisation follows drift. 0 keeps training's.",
        (0, 3600),
        unit="s",
    )
    dropout: float = setting(0.15, "How often a modality is hidden in training.", (0, 0.9))
    noise: float = setting(0.1, "Added to inputs in training, in standard deviations.", (0, 2))
    mirror: bool = setting(True, "Whether to train on negated copies too, flagged as such.")
    encoder_epochs: int = setting(20, "The most epochs of the alternating scheme.", (1, 10_000))
    mapper_epochs: int = setting(240, "Epochs of the mapper.", (1, 10_000))
    patience: int = setting(
        15, "The alternating scheme stops after this many idle epochs.", (1, 10_000)
    )
    encoder_rate: float = setting(1e-3, "Adam's rate for encoders and translators.", (0, 1))
    mapper_rate: float = setting(5e-4, "AdamW's rate for the mapper.", (0, 1))
    window: int = setting(50, "Steps in a training sequence.", (3, 10_000))
    batch: int = setting(32, "Sequences in a batch.", (1, 4096))


PRESETS: dict[str, dict[str, object]] = {
    "small": {},
    "paper": {
        "latent": ("64", "16", "16", "8"),
        "hidden": 128,
        "gru": 256,
        "layers": 2,
        "ema_time": 60.0,
    },
}
