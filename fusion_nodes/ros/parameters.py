"""Declared settings as ROS parameters: described, ranged, checked and live."""

import sys
from collections.abc import Callable, Mapping
from itertools import pairwise
from math import isclose
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from fusion_nodes.errors import BadInput
from fusion_nodes.files.parameter_file import PATHS, applies_to, read_sections
from fusion_nodes.settings.declare import TIERS, Spec
from fusion_nodes.settings.parameters import Parameters


class LiveSettings[S]:
    """`current` always holds settings that passed every check."""

    def __init__(self, node: Node, build: Callable[[Parameters, S | None], S]) -> None:
        """`build` is given the settings so far, if any, so that it need not read files again."""
        self._node, self._build = node, build
        # rclpy has no public way to list the overrides without declaring them untyped.
        overrides = node._parameter_overrides
        given = {
            name: _plain(each.value) for name, each in overrides.items() if each.value is not None
        }
        files, problems = _parameter_files(node)
        # Only the file that names a path knows what it is relative to.
        given |= {
            name: files[name] for name in PATHS if _ends_with(files.get(name), given.get(name))
        }
        self.given, self._parameters = given, Parameters(given)
        self.current = build(self._parameters, None)
        self.complaints = [*map(self._parameters.complaint, self._parameters.unknown), *problems]
        for complaint in self.complaints:
            node.get_logger().error(complaint)

        # rqt_reconfigure shows them in this order.
        specs = sorted(self._parameters.specs.items(), key=lambda each: TIERS.index(each[1].tier))
        declared = [
            (name, _for_ros(self._parameters.values[name]), _descriptor(spec))
            for name, spec in specs
        ]
        node.declare_parameters("", declared, ignore_override=True)
        node.add_pre_set_parameters_callback(self._convert)
        node.add_on_set_parameters_callback(self._check)
        node.add_post_set_parameters_callback(self._apply)

    def _convert(self, changes: list[Parameter]) -> list[Parameter]:
        """Lets 0 stand for 0.0. Logs refusals too, since rqt goes on showing a refused value."""
        specs = self._parameters.specs
        changes = [_off_the_slider(each, specs.get(each.name)) for each in changes]
        try:
            values = self._with(changes)[0].values
        except BadInput as error:
            self._node.get_logger().warning(f"Refused: {error}")
            return changes
        return [
            Parameter(each.name, value=_for_ros(values[each.name])) if each.name in specs else each
            for each in changes
        ]

    def _check(self, changes: list[Parameter]) -> SetParametersResult:
        try:
            self._with(changes)
        except BadInput as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply(self, changes: list[Parameter]) -> None:
        self._parameters, self.current = self._with(changes)

    def _with(self, changes: list[Parameter]) -> tuple[Parameters, S]:
        specs = self._parameters.specs
        changed: Mapping[str, Any] = {
            each.name: _plain(each.value) for each in changes if each.name in specs
        }
        if not changed:
            return self._parameters, self.current
        for name in changed:
            if not specs[name].live:
                raise BadInput(f"{name} is read-only. Set it in the parameter file, and restart.")
        parameters = Parameters({**self._parameters.values, **changed})
        return parameters, self._build(parameters, self.current)


def _parameter_files(node: Node) -> tuple[dict[str, Any], list[str]]:
    """What the files say to this node, and complaints: ROS silently skips a wrong heading."""
    name = node.get_fully_qualified_name()
    values: dict[str, Any] = {}
    complaints = []
    for flag, path in pairwise(sys.argv):
        try:
            sections = read_sections(path) if flag == "--params-file" else {}
        except BadInput as error:
            complaints.append(str(error))
            continue
        for pattern, own in sections.items():
            values |= own if applies_to(pattern, name) else {}
        near = [each for each in sections if node.get_name() in each]
        if near and not any(applies_to(each, name) for each in near):
            complaints.append(f"{path}: '{near[0]}' is not this node. Write '{name}' there.")
    return values, complaints


def _ends_with(whole: Any, end: Any) -> bool:
    return bool(whole and end) and str(whole).endswith(str(Path(str(end)).expanduser()))


def _off_the_slider(change: Parameter, spec: Spec | None) -> Parameter:
    """rqt's slider has 100 steps counted from zero, so its ends may lie just outside the range."""
    if spec and spec.within and type(change.value) is type(spec.default) is float:
        low, high = spec.within
        steps = 100 / (high - low)
        for end in () if low <= change.value <= high else spec.within:
            if isclose(change.value, round(end * steps) / steps):
                return Parameter(change.name, value=float(end))
    return change


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _for_ros(value: Any) -> Any:
    """An empty list has no type in ROS, and [""] stands for it."""
    return (list(value) or [""]) if isinstance(value, tuple) else value


def _descriptor(spec: Spec) -> ParameterDescriptor:
    description = f"({spec.tier}) {spec.description}"
    descriptor = ParameterDescriptor(description=description, read_only=not spec.live)
    if spec.within:
        low, high = spec.within
        if isinstance(spec.default, int):
            descriptor.integer_range = [
                IntegerRange(from_value=int(low), to_value=int(high), step=1)
            ]
        else:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(low), to_value=float(high))
            ]
    return descriptor
