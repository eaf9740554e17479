"""What every node shares: start-up, the loop and message types."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import rclpy
from rclpy.exceptions import InvalidTopicNameException, ParameterException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.signals import SignalHandlerOptions

from fusion_nodes.errors import BadInput
from fusion_nodes.outputs.messages import Messages
from fusion_nodes.ros.optional import require


@cache
def message_type(name: str) -> Any:
    package, _, message = name.partition("/")
    return getattr(require(f"{package}.msg", package), message)


MESSAGES = Messages(message_type)


class SteppedNode(Node):
    """Works after each callback and at the times that it names, with no polling timer."""

    announces = True

    @cached_property
    def streams(self) -> set[Any]:
        """The subscriptions that may go unread while it is quiet."""
        return set()

    @cached_property
    def urgent(self) -> set[Any]:
        """The subscriptions that no flood on another may hold back."""
        return set()

    def now(self) -> float:
        return self.get_clock().now().nanoseconds * 1e-9

    def publisher(self, type_name: str, topic: str, depth: int = 100) -> Any:
        # Durability cannot be overridden: a latched COMMIT would be obeyed by whoever starts next.
        overrides, kind = QoSOverridingOptions.with_default_policies(), message_type(type_name)
        with checking_topic(topic):
            return self.create_publisher(kind, topic, depth, qos_overriding_options=overrides)

    def latched_publisher(self, type_name: str, topic: str) -> Any:
        """For a state, which whoever starts later must learn too."""
        qos = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        with checking_topic(topic):
            return self.create_publisher(message_type(type_name), topic, qos)

    def check_topics(self) -> None:
        """Fast DDS refuses a second type on a topic, but Cyclone DDS would just stay silent."""
        types: dict[str, Any] = {}
        for each in (*self.publishers, *self.subscriptions):
            if types.setdefault(each.topic_name, each.msg_type) is not each.msg_type:
                raise _two_types(each.topic_name)

    def start(self) -> None:
        """Runs just before the first step."""

    def step(self, now: float) -> float:
        """Does what is due, and gives the time at which it next must."""
        raise NotImplementedError

    def quiet_for(self, now: float) -> float:
        """Seconds in which its rate limit would hold back an answer anyway."""
        return 0.0

    def finish(self) -> None:
        """Runs as the node stops, for whatever reason."""


@contextmanager
def ros(arguments: Sequence[str] | None = None) -> Iterator[None]:
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise BadInput(f"ROS refused the arguments or the parameter file: {error}") from None
    try:
        yield
    finally:
        rclpy.try_shutdown()


def checked_namespace(given: str) -> str:
    """With its first slash and no last one, so that the root is empty."""
    namespace = f"/{given.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[A-Za-z_]\w*)*", namespace, re.ASCII):
        raise BadInput(f"'{given}' cannot be a namespace. Use letters, digits, _ and /.")
    return namespace


@contextmanager
def checking_topic(topic: str) -> Iterator[None]:
    """Around the making of a publisher or a subscription whose topic or QoS a user chose."""
    try:
        yield
    except InvalidTopicNameException:
        raise BadInput(f"'{topic}' cannot be a topic. Use letters, digits, _ and /.") from None
    except (RuntimeError, ParameterException) as error:
        if "qos" in str(error).lower():
            raise BadInput(f"qos_overrides for '{topic}': {error}") from None
        raise _two_types(topic) from None


def _two_types(topic: str) -> BadInput:
    return BadInput(f"'{topic}' is used with two message types. Give each its own topic.")
