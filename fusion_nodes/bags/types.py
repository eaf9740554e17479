"""Message types for bags: ours, the standard ones, and those that a bag defines itself."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import MessageDefinitionFormat, Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore

from fusion_nodes.outputs.messages import Messages

_IDL_SEPARATOR = "=" * 80 + "\n"
# Fields are only ever added at the end. These counts serve bags that hold no definitions.
_VERSION_1_FIELDS = {"Decision": 17, "Posterior": 15, "SceneObject": 6, "Speech": 5}


def full_name(name: str) -> str:
    return name if "/msg/" in name else name.replace("/", "/msg/")


def _ours(version_1: bool = False) -> dict[str, Any]:
    found = {}
    for path in (Path(__file__).parent / "msg").glob("*.msg"):
        found.update(get_types_from_msg(path.read_text(), f"fusion_msgs/msg/{path.stem}"))
    for name, count in _VERSION_1_FIELDS.items() if version_1 else ():
        constants, own = found[f"fusion_msgs/msg/{name}"]
        found[f"fusion_msgs/msg/{name}"] = constants, own[:count]
    return found


def _digest(name: str) -> str:
    today = Types()
    today.messages.type_of(name)
    return today.store.hash_rihs01(name)


class Types:
    def __init__(self) -> None:
        self.store = get_typestore(Stores.ROS2_JAZZY)
        self.messages = Messages(cache(self._builder))

    def learn(self, connection: Any) -> None:
        """Takes the definitions that a bag carries. Raises KeyError if the type stays unknown."""
        definition, found = connection.msgdef, {}
        if definition.format == MessageDefinitionFormat.MSG and definition.data:
            found = get_types_from_msg(definition.data, connection.msgtype)
        elif definition.format == MessageDefinitionFormat.IDL:
            for section in definition.data.split(_IDL_SEPARATOR)[1:]:
                found.update(get_types_from_idl(section.partition("\n")[2]))
        elif connection.msgtype.startswith("fusion_msgs/"):
            found = _ours(version_1=connection.digest not in ("", _digest(connection.msgtype)))
        self._register(found)
        self._fields(connection.msgtype)

    def _register(self, found: dict[str, Any]) -> None:
        self.store.register(
            {key: it for key, it in found.items() if key not in self.store.fielddefs}
        )

    def _fields(self, name: str) -> list[tuple[str, Any]]:
        if name.startswith("fusion_msgs/") and name not in self.store.fielddefs:
            self._register(_ours())
        return self.store.fielddefs[name][1]

    def _builder(self, name: str) -> Callable[..., Any]:
        """Like a ROS message class: fields have defaults, and numeric arrays may be lists."""
        fields = dict(self._fields(full_name(name)))
        kind = self.store.types[full_name(name)]
        defaults = {field: self._default(*shape) for field, shape in fields.items()}
        if name.endswith("/Quaternion"):
            defaults["w"] = 1.0
        arrays = {
            field: each.dtype for field, each in defaults.items() if isinstance(each, np.ndarray)
        }

        def build(**given: Any) -> Any:
            values = defaults | given
            for field, dtype in arrays.items():
                values[field] = np.asarray(values[field], dtype)
            return kind(**values)

        return build

    def _default(self, node: Nodetype, detail: Any) -> Any:
        if node == Nodetype.NAME:
            return self.messages.type_of(detail)()
        if node == Nodetype.BASE:
            return "" if detail[0] == "string" else False if detail[0] == "bool" else 0
        (inner, inner_detail), length = detail
        length = length if node == Nodetype.ARRAY else 0
        if inner == Nodetype.BASE and inner_detail[0] != "string":
            return np.zeros(length, inner_detail[0])
        return [self._default(inner, inner_detail)] * length
