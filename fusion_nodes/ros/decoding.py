"""Reading scenes and rays straight from their CDR bytes.

rclpy builds a checked Python object for every nested message, which at a sensor's rate costs more
than all the fusion. This gives plain tuples with the same fields, and anything unusual falls back
to rclpy.
"""

import struct
from collections import namedtuple
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.serialization import deserialize_message

from fusion_nodes.ros.runtime import message_type

_Time = namedtuple("_Time", "sec nanosec")
_Header = namedtuple("_Header", "stamp frame_id")
_Vector = namedtuple("_Vector", "x y z")
_Object = namedtuple("_Object", "id labels scores position has_position size orientation")
_Quaternion = namedtuple("_Quaternion", "x y z w")
_Scene = namedtuple("_Scene", "header objects")
_Ray = namedtuple("_Ray", "header person origin direction")

_LITTLE_ENDIAN_CDR = b"\x00\x01"
_STAMP, _COUNT, _PLACE = (struct.Struct(each).unpack_from for each in ("<iI", "<I", "<3d?7x5d"))
_TWO_VECTORS = struct.Struct("<6d").unpack_from
_make = tuple.__new__  # a named tuple's own constructor takes twice as long


def decoder(type_name: str) -> Callable[[bytes], Any]:
    usual = partial(deserialize_message, message_type=message_type(type_name))
    quick = {"fusion_msgs/Scene": _scene, "fusion_msgs/Ray": _ray}.get(type_name)
    if quick is None:
        return usual

    def decode(raw: bytes) -> Any:
        try:
            return quick(raw[4:]) if raw[:2] == _LITTLE_ENDIAN_CDR else usual(raw)
        except (struct.error, ValueError, TypeError):
            return usual(raw)

    return decode


def _text(data: bytes, at: int) -> tuple[str, int]:
    """A length that counts the closing zero, then the bytes. Gives the next offset aligned to 4."""
    end = at + 4 + _COUNT(data, at)[0]
    return data[at + 4 : end - 1].decode(), end + 3 & -4


def _header(data: bytes) -> tuple[Any, int]:
    frame, at = _text(data, 8)
    return _make(_Header, (_make(_Time, _STAMP(data)), frame)), at


def _ray(data: bytes) -> Any:
    header, at = _header(data)
    person, at = _text(data, at)
    both = _TWO_VECTORS(data, at + 7 & -8)
    return _make(_Ray, (header, person, _make(_Vector, both[:3]), _make(_Vector, both[3:])))


def _scene(data: bytes) -> Any:
    header, start = _header(data)
    objects, at, view = [], start + 4, memoryview(data)
    for _ in range(_COUNT(data, start)[0]):
        name, at = _text(data, at)
        labels, (count,), at = [], _COUNT(data, at), at + 4
        for _ in range(count):
            label, at = _text(data, at)
            labels.append(label)
        first = at + 11 & -8
        at = first + 8 * _COUNT(data, at)[0]
        place = _PLACE(data, at)
        objects.append(
            _make(
                _Object,
                (
                    name,
                    labels,
                    view[first:at].cast("d"),
                    _make(_Vector, place[:3]),
                    place[3],
                    place[4],
                    _make(_Quaternion, place[5:]),
                ),
            )
        )
        at += 72
    return _Scene(header, objects)
