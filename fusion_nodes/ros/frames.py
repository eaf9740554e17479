"""Transforms from tf2, for a node and for replay."""

from collections import deque
from collections.abc import Callable
from math import isfinite

from rclpy.duration import Duration
from rclpy.serialization import deserialize_message
from rclpy.time import Time
from tf2_msgs.msg import TFMessage
from tf2_ros import Buffer, TransformException

from fusion_nodes.errors import BadInput
from fusion_nodes.events import seconds
from fusion_nodes.inputs.transform import Transform, xyz

_BACKLOG = 2000  # messages


class Tf2Frames:
    """Messages are decoded only when a transform is wanted, so a busy /tf costs little."""

    def __init__(self, tolerance: Callable[[], float]) -> None:
        self._tolerance = tolerance
        self._buffer = Buffer(cache_time=Duration(seconds=30))
        self._moving: deque[bytes] = deque(maxlen=_BACKLOG)
        self._static: deque[bytes] = deque(maxlen=_BACKLOG)

    def receive(self, raw: bytes, static: bool) -> None:
        (self._static if static else self._moving).append(raw)

    def clear(self) -> None:
        self._moving.clear()
        self._buffer.clear()  # static transforms stay

    def lookup(self, target: str, source: str, time: float | None) -> tuple[Transform, float]:
        self._decode()
        try:
            return self._at(target, source, time)
        except TransformException as error:
            problem = str(error).strip()
        if time is not None and self._buffer.can_transform_core(target, source, Time())[0]:
            newest = self._at(target, source, None)
            if abs(time - newest[1]) <= self._tolerance():
                return newest
            problem = (
                f"The newest is {time - newest[1]:.3f} s older than the cue; see tf.tolerance."
            )
        raise BadInput(f"TF has no transform from '{source}' to '{target}'. {problem}")

    def _at(self, target: str, source: str, time: float | None) -> tuple[Transform, float]:
        moment = Time(nanoseconds=max(round(time * 1e9), 1)) if time else Time()
        found = self._buffer.lookup_transform_core(target.lstrip("/"), source.lstrip("/"), moment)
        transform = Transform.of(found.transform.translation, found.transform.rotation)
        return transform, seconds(found.header.stamp)

    def _decode(self) -> None:
        for backlog, store in (
            (self._static, self._buffer.set_transform_static),
            (self._moving, self._buffer.set_transform),
        ):
            while backlog:
                try:
                    transforms = deserialize_message(backlog.popleft(), TFMessage).transforms
                except RuntimeError:  # a damaged message in a bag costs only itself
                    continue
                for each in transforms:
                    if isfinite(sum(xyz(each.transform.translation))):
                        store(each, "fusion_nodes")
