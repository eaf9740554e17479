"""A lifecycle node that starts itself, unless a manager is to."""

from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from typing import Any
from uuid import uuid4

from rclpy.lifecycle import LifecycleNodeMixin, TransitionCallbackReturn

from fusion_nodes.errors import BadInput
from fusion_nodes.ros.runtime import MESSAGES, SteppedNode

_BOND_PERIOD, _BOND_TIMEOUT = 0.1, 4.0  # s, as Nav2's own nodes have them


class ManagedNode(LifecycleNodeMixin, SteppedNode):
    """Everything is set up as it is made. While it is not active, it must give out nothing."""

    settings: Any

    def __init__(self, name: str) -> None:
        SteppedNode.__init__(self, name)  # type: ignore[call-arg]
        LifecycleNodeMixin.__init__(self)
        self.is_active = False
        self._bond: Any = None
        self._bond_id, self._next_beat = "", inf
        for service in self.services:
            if service.srv_name.endswith("/change_state"):
                service.callback = partial(self._change_state, service.callback)

    def start(self) -> None:
        if self.settings.current.autostart:
            self.trigger_configure()
            self.trigger_activate()
            return
        with suppress(BadInput):  # bond comes with Nav2, whose manager is the one that wants it
            self._bond = self.publisher("bond/Status", "bond", 10)

    def step(self, now: float) -> float:
        if self._bond and monotonic() >= self._next_beat:
            self._beat(now)
        return self.work(now)

    def work(self, now: float) -> float:
        """As `step`."""
        raise NotImplementedError

    def pause(self, now: float) -> None:
        """Brings whatever it drives to rest. It is still active during this call."""

    def on_activate(self, _state: Any) -> Any:
        self.is_active, self._bond_id, self._next_beat = True, str(uuid4()), -inf
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, _state: Any) -> Any:
        if self.is_active:
            self.pause(self.now())
        self.is_active = False
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_error = on_deactivate

    def _change_state(self, change: Any, request: Any, response: Any) -> Any:
        """rclpy raises on a transition that the state does not allow, which would end the node."""
        try:
            return change(request, response)
        except RuntimeError:
            self.get_logger().warning(
                "That transition is not possible now. "
                "For a manager to start this node, set autostart to false."
            )
            response.success = False
            return response

    def _beat(self, now: float) -> None:
        """The last one, when it is no longer active, breaks the bond."""
        self._next_beat = monotonic() + _BOND_PERIOD if self.is_active else inf
        status = self._bond.msg_type(
            header=MESSAGES.header(now),
            id=self.get_name(),
            instance_id=self._bond_id,
            active=self.is_active,
            heartbeat_timeout=_BOND_TIMEOUT,
            heartbeat_period=_BOND_PERIOD,
        )
        self._bond.publish(status)
