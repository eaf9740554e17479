"""The inputs' bus, on a bag."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from rosbags.serde import SerdeError
from rosbags.typesys import TypesysError

from fusion_nodes.bags.reader import Bag
from fusion_nodes.bags.types import Types, full_name
from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.bus import Callback
from fusion_nodes.ros.bus_base import BusBase
from fusion_nodes.ros.optional import require

_TF_TOPICS = ("/tf", "/tf_static")


class BagBus(BusBase):
    def __init__(self, bag: Bag, namespace: str, tolerance: float) -> None:
        self._bag, self._namespace = bag, namespace.strip("/")
        self.types = Types()
        self._undecodable: Counter[str] = Counter()
        self._callbacks: dict[str, list[Callback]] = {}
        self._latched: dict[str, bytes] = {}
        self._now = 0.0
        self._frames: Any = None
        self._why_no_frames = "The bag has no /tf or /tf_static."
        if any(topic in bag.connections for topic in _TF_TOPICS):
            try:
                self._frames = require("fusion_nodes.ros.frames", "tf2_ros_py").Tf2Frames(
                    lambda: tolerance
                )
            except BadInput as error:
                self._why_no_frames = str(error)

    @property
    def problems(self) -> list[str]:
        lost = self._undecodable.items()
        return [f"{count} messages on {topic} could not be decoded." for topic, count in lost]

    def resolve(self, topic: str) -> str:
        """A bag that a program wrote may name its topics with no slash."""
        full = topic if topic.startswith("/") else f"/{self._namespace}/{topic}".replace("//", "/")
        known = self._bag.connections
        return full[1:] if full not in known and full[1:] in known else full

    def wants(self, connection: Any) -> bool:
        """Topics of people are read from the start, since their subscriptions come later."""
        topic = connection.topic
        if topic in _TF_TOPICS:
            return self._frames is not None
        follows_people = "/humans/persons/tracked" in self._callbacks
        return topic in self._callbacks or (
            follows_people and not connection.msgtype.startswith("sensor_msgs/")
        )

    def deliver(self, topic: str, raw: bytes, now: float) -> None:
        self._now = now
        if topic in _TF_TOPICS:
            self._frames.receive(bytes(raw), topic == "/tf_static")
        elif callbacks := self._callbacks.get(topic):
            self._call(list(callbacks), topic, raw)
        if topic.endswith("_id"):
            self._latched[topic] = raw

    def subscribe(
        self,
        topic: str,
        type_name: str,
        callback: Callback,
        latched: bool = False,
        fixed: bool = True,
        lossless: bool = False,
        stream: bool = False,
    ) -> Callable[[], None]:
        topic = self.resolve(topic)
        if connection := self._bag.connections.get(topic):
            if (written := getattr(connection.ext, "serialization_format", "cdr")) != "cdr":
                raise BadInput(f"{topic} is serialised as '{written}'. Only cdr can be read.")
            if connection.msgtype != full_name(type_name):
                raise BadInput(
                    f"{topic} carries {connection.msgtype}, not {type_name}. Set the type to match."
                )
            try:
                self.types.learn(connection)
            except (KeyError, TypesysError):
                raise BadInput(
                    f"The bag does not define {type_name}. "
                    "Convert it with 'ros2 bag convert' on Jazzy or later."
                ) from None
        callbacks = self._callbacks.setdefault(topic, [])
        callbacks.append(callback)
        if latched and topic in self._latched:
            self._call([callback], topic, self._latched[topic])
        return lambda: callbacks.remove(callback)

    def _call(self, callbacks: list[Callback], topic: str, raw: bytes) -> None:
        try:
            message = self.types.store.deserialize_cdr(raw, self._bag.connections[topic].msgtype)
        except (SerdeError, ValueError):
            self._undecodable[topic] += 1
            return
        for callback in callbacks:
            callback(message, self._now)
