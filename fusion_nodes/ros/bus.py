"""The inputs' bus, on a node's topics."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSPolicyKind, QoSProfile, ReliabilityPolicy
from rclpy.qos_overriding_options import QoSOverridingOptions

from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.bus import Callback
from fusion_nodes.ros.bus_base import BusBase
from fusion_nodes.ros.decoding import decoder
from fusion_nodes.ros.optional import require
from fusion_nodes.ros.runtime import SteppedNode, checking_topic, message_type

_SHARE, _BURST = 0.3, 1.0  # of a core, averaged over about this many seconds
_BACKLOG = 5000  # messages that may wait on a lossless topic
_REMEMBERED = 4 * _BACKLOG  # more than one subscription can trail its twin by
_OVERRIDABLE = (
    QoSPolicyKind.HISTORY,
    QoSPolicyKind.DEPTH,
    QoSPolicyKind.RELIABILITY,
    QoSPolicyKind.DURABILITY,
)


def _hears_all(depth: int = 100) -> QoSProfile:
    """A best-effort subscriber hears reliable publishers too; the reverse is silence."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def _latched() -> QoSProfile:
    return QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class _Twins:
    """Passes on once each message that two subscriptions to one topic hear.

    A message is known by when it was sent, so a repeat of the same words is another message.
    """

    def __init__(self, callback: Callable[[bytes], None]) -> None:
        self._callback = callback
        self._heard_once: OrderedDict[tuple[int, int | None, int], None] = OrderedDict()
        self._newest = 0

    def receive(self, raw: bytes, info: Mapping[str, Any]) -> None:
        key = info["source_timestamp"], info["publication_sequence_number"], hash(raw)
        if key in self._heard_once:
            del self._heard_once[key]
            return
        self._heard_once[key], self._newest = None, info["source_timestamp"]
        if len(self._heard_once) > _REMEMBERED:
            self._heard_once.popitem(last=False)
        self._callback(raw)

    def receive_state(self, raw: bytes, info: Mapping[str, Any]) -> None:
        """A latched value may come after the one that replaced it."""
        if info["source_timestamp"] >= self._newest:
            self.receive(raw, info)


class NodeBus(BusBase):
    def __init__(self, node: SteppedNode, tolerance: Callable[[], float] | None = None) -> None:
        """Only with a `tolerance` does it listen to TF."""
        self._node = node
        self.shed: Counter[str] = Counter()  # messages dropped unread, by topic
        self._frames: Any = None
        self._why_no_frames = "This node does not use TF."
        if tolerance is None:
            return
        try:
            self._frames = require("fusion_nodes.ros.frames", "tf2_ros_py").Tf2Frames(tolerance)
        except BadInput as error:
            self._why_no_frames = str(error)
            return
        for topic, qos, static in (("/tf", _hears_all(), False), ("/tf_static", _latched(), True)):
            receive = partial(self._frames.receive, static=static)
            kind = message_type("tf2_msgs/TFMessage")
            node.streams.add(node.create_subscription(kind, topic, receive, qos, raw=True))

    def subscribe(
        self,
        topic: str,
        type_name: str,
        callback: Callback,
        latched: bool = False,
        fixed: bool = True,
        lossless: bool = False,
        stream: bool = False,
        depth: int = 100,
    ) -> Callable[[], None]:
        node = self._node

        decode, free_at = decoder(type_name), 0.0

        def heard(raw: bytes) -> None:
            """A topic gets a share of the CPU. What comes beyond that is not even decoded."""
            nonlocal free_at
            began = monotonic()
            if began < free_at and not lossless:
                self.shed[topic] += 1
                return
            try:
                message = decode(raw)
            except RuntimeError:
                self.shed[topic] += 1
                return
            callback(message, node.now())
            free_at = max(free_at, began - _BURST) + (monotonic() - began) / _SHARE

        twins, depth = _Twins(heard), _BACKLOG if lossless else depth
        first = twins.receive if lossless or latched else heard
        create = partial(node.create_subscription, message_type(type_name), topic, raw=True)
        try:
            with checking_topic(topic):
                overrides = QoSOverridingOptions(_OVERRIDABLE) if fixed and not latched else None
                made = [create(first, _hears_all(depth), qos_overriding_options=overrides)]
        except BadInput:
            if fixed:
                raise
            return lambda: None  # a tracker's id may not be fit for a topic's name
        # Where the publisher offers more, a twin gets what was sent before we started, or was lost.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        if latched:
            made.append(create(twins.receive_state, _latched(), event_callbacks=quiet))
        elif lossless:
            made.append(create(twins.receive, QoSProfile(depth=depth), event_callbacks=quiet))
        if lossless:
            node.urgent.update(made)
        elif stream:
            node.streams.update(made)

        def unsubscribe() -> None:
            for each in made:
                node.streams.discard(each)
                node.urgent.discard(each)
                node.destroy_subscription(each)

        return unsubscribe
