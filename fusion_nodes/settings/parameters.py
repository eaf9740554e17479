"""Settings as flat, dotted parameters, the way ROS and the command line see them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fusion_nodes.errors import did_you_mean
from fusion_nodes.settings.declare import Spec, specs_of
from fusion_nodes.settings.sources import KINDS

ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")


class Parameters:
    """The declared names with their values, and the names that were given and mean nothing."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.specs: dict[str, Spec] = {}
        self.values: dict[str, Any] = {}
        self.restate(given)

    def restate(self, given: Mapping[str, Any]) -> None:
        """Replaces what was given, before anything is declared."""
        self.given = given
        self.unknown = [name for name in given if name.split(".")[0] not in ROS_OWN]

    def declare(
        self,
        prefix: str,
        group: type,
        defaults: Mapping[str, Any] = {},
        ranges: Mapping[str, Any] = {},
    ) -> dict[str, Any]:
        """Declares a dataclass's settings under a prefix, and returns their values by field."""
        values = {}
        for field, spec in specs_of(group).items():
            name = prefix + field
            self.specs[name] = spec = replace(
                spec,
                default=defaults.get(field, spec.default),
                within=ranges.get(field, spec.within),
            )
            value = spec.default
            if name in self.given:
                value = spec.accept(name, self.given[name])
                self.unknown.remove(name)
            values[field] = self.values[name] = value
        return values

    def complaint(self, name: str) -> str:
        """What to tell the user about one of the unknown names."""
        hint = did_you_mean(name, self.specs)
        source, _, field = name.partition(".")
        is_new = not any(known.startswith(source + ".") for known in self.specs)
        if (
            is_new
            and "sources" in self.specs
            and any(field in specs_of(kind) for kind in KINDS.values())
        ):
            hint += f" If '{source}' is a source, add it to `sources`."
        return f"'{name}' is not a setting.{hint}"
