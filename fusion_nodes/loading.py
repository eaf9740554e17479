"""The intent engine's settings, from parameters or from a file of them."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from fusion_nodes.errors import BadInput, did_you_mean
from fusion_nodes.files.model_file import read_model
from fusion_nodes.files.parameter_file import read_parameter_file
from fusion_nodes.inputs import input_type
from fusion_nodes.inputs.humans import part_in
from fusion_nodes.intent.settings import GROUPS, STOP, Action, Settings
from fusion_nodes.settings.declare import specs_of
from fusion_nodes.settings.migration import migrated
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.parameters import ROS_OWN, Parameters
from fusion_nodes.settings.sources import KINDS, POINTING, USUAL_KINDS

# A source from before these settings came may have the name of one. Its own are dotted.
_SHAREABLE = {"robot", "sides", "places", "reader", "perform", "autostart"}
_RESERVED = {*specs_of(Settings), *GROUPS, "action", *ROS_OWN} - _SHAREABLE


def build_settings(
    parameters: Parameters, kinds: Mapping[str, str] = {}, model: Model | None = None
) -> Settings:
    """Declares every intent setting.

    `kinds` adds the sources that a file of trials holds. `model` saves reading the file again.
    """
    parameters.restate(migrated(parameters.given))
    values = parameters.declare("", Settings)
    for name, group in GROUPS.items():
        values[name] = group(**parameters.declare(f"{name}.", group))
    values["action"] = {
        name: Action(**parameters.declare(f"action.{name}.", Action))
        for name in values["actions"]
        if name != STOP
    }
    for name in _RESERVED.intersection(values["sources"]):
        raise BadInput(f"sources: '{name}' is the name of a setting. Give the source another.")
    values["source"] = {
        name: _source(parameters, name, kinds.get(name))
        for name in dict.fromkeys([*values["sources"], *kinds])
    }
    for name in parameters.unknown:  # running on would leave the robot open to anyone
        if name.startswith("auth") or did_you_mean(name, ["authorise.people"], 0.85):
            raise BadInput(parameters.complaint(name))
    if model is None:
        model = read_model(values["model"]) if values["model"] else Model()
    settings = Settings(**values, fitted=model)
    known = [own.keys() == set(settings.hypotheses) for own in model.observables.values()]
    if settings.rule == "povm" and not (known and all(known)):
        raise BadInput(
            "rule cannot be povm without a model for these `hypotheses`. Run 'fusion fit'."
        )
    for name in settings.fixed_positions.keys() - settings.hypotheses:
        raise BadInput(
            f"positions: '{name}' is not in `hypotheses`. Add it, or remove its position."
        )
    return settings


def _source(parameters: Parameters, name: str, found_kind: str | None) -> Any:
    named_type = parameters.given.get(f"{name}.type") or found_kind or USUAL_KINDS.get(name)
    if not named_type:
        raise BadInput(f"{name}.type is not set. Set it to {', '.join(KINDS)} or a message type.")
    try:
        message_type = input_type(str(named_type))
    except BadInput as error:
        raise BadInput(f"{name}.type: {error}") from None
    group = message_type.group
    if found_kind not in (None, group.kind):
        raise BadInput(
            f"{name}.type is {named_type}, but the trials hold {found_kind} cues for it."
        )
    defaults = {"type": message_type.name, "topic": f"cues/{name}", **message_type.defaults}
    if message_type.name == "fusion_msgs/Speech":  # where the speech node puts it
        topic = parameters.given.get(f"{name}.topic", defaults["topic"])
        defaults["activity"] = f"{topic}/activity" if topic and not part_in(str(topic)) else ""
    role = parameters.given.get(f"{name}.role", "pointing" if name == "pointing" else "")
    if str(role).casefold() == "pointing":
        defaults |= POINTING
    return group(**parameters.declare(f"{name}.", group, defaults))


def load_settings(
    path: str | PathLike[str] | None = None,
    overrides: Mapping[str, Any] = {},
    kinds: Mapping[str, str] = {},
) -> Settings:
    """Settings from a ROS parameter file and overrides such as {"gaze.kappa": 50}."""
    shared, own = read_parameter_file(path, "intent") if path else ({}, {})
    parameters = Parameters({**shared, **own, **overrides})
    try:
        settings = build_settings(parameters, kinds)
        for name in parameters.unknown:
            # A section for every node may hold other nodes' settings, but not near misses of ours.
            if name in own or name in overrides or did_you_mean(name, parameters.specs, 0.85):
                raise BadInput(parameters.complaint(name))
    except BadInput as error:
        if path and not any(name in str(error) for name in overrides):
            raise BadInput(f"{path}: {error}") from None
        raise
    return settings
