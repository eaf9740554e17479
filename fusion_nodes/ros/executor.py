"""An executor for one node on one thread, at a fraction of the cost of rclpy's own.

The default executor rebuilds its wait set and makes a task for every message, which costs more than
the fusion. EventsExecutor queues without bound, so that in a flood speech waits ever longer.
"""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from inspect import iscoroutine
from threading import get_ident
from time import monotonic
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.task import Future
from rclpy.waitable import NumberOfEntities

from fusion_nodes.ros.runtime import SteppedNode
from fusion_nodes.ros.tasks import Tasks

_LONGEST_REST = 0.05  # s for which streams gather, so that their queues do not overflow
_TURN, _URGENT_TURN = 0.005, 0.02  # s of reading before the node steps again
_RETRY = 0.005  # s between looks at a coroutine, whose future another thread may finish
_QOS_PERIOD = 1.0  # s between looks for mismatched QoS, which every topic reports


class DirectExecutor:
    """Serves all of a node's entities, on the thread that made it.

    Callbacks overlap only at an `await`, whatever their group. Topics take turns, and the node's
    `urgent` ones are read in every round, so a flood delays them by one turn at most.
    """

    def __init__(self, node: SteppedNode) -> None:
        self._node, self._tasks = node, Tasks()
        self._waker = GuardCondition(None, None, context=node.context)
        self._held = ExitStack()  # what is in the wait set must outlive the wait
        self._changed, self._behind, self._next_qos = True, False, 0.0
        self._thread = get_ident()
        node.executor = self

    def add_node(self, _node: SteppedNode) -> bool:
        return True

    def wake(self) -> None:
        """A node calls this whenever it makes or destroys an entity."""
        self._changed = True
        self._waker.trigger()

    def create_task(self, callback: Callable[..., Any], *args: Any, **kwargs: Any) -> Future:
        outcome = Future(executor=self)
        self._tasks.add(partial(callback, *args, **kwargs), outcome)
        if get_ident() != self._thread:
            self._waker.trigger()
        return outcome

    def shutdown(self) -> None:
        self._tasks.close()
        self._held.close()

    def spin_once(self, timeout_sec: float) -> None:
        """Waits until something is ready, and serves it."""
        if self._tasks:  # the node's step may have finished what one awaits
            timeout_sec = 0.0 if self._tasks.run() else min(timeout_sec, _RETRY)
        if self._changed:
            self._gather()
        # Waking costs more than reading, so while the node is quiet its streams only gather.
        streams = self._node.streams
        quiet = 0.0 if self._behind or not streams else self._node.quiet_for(self._node.now())
        topics, waitables = self._ordinary + self._urgent, self._waitables
        if quiet > 0:
            topics = [each for each in topics if each not in streams]
            timeout_sec = min(timeout_sec, quiet, _LONGEST_REST)
        if monotonic() > self._next_qos:
            self._next_qos, waitables = monotonic() + _QOS_PERIOD, waitables + self._qos_events
        try:
            self._wait(topics, waitables, timeout_sec)
        except InvalidHandle:  # another thread has just destroyed one
            self._changed = True
            return
        ready = self._waits.get_ready_entities("subscription")
        self._behind = False
        self._read(self._ordinary, ready, streams if quiet > 0 else (), _TURN)
        self._read(self._urgent, ready, (), _URGENT_TURN)
        self._serve(waitables)
        if self._tasks:
            self._tasks.run()

    def _gather(self) -> None:
        node, self._changed = self._node, False
        self._held.close()
        self._held.enter_context(node.context.handle)
        topics = self._hold(node.subscriptions)
        self._urgent = [each for each in topics if each in node.urgent]
        self._ordinary = [each for each in topics if each not in node.urgent]
        guards, timers = self._hold([self._waker, *node.guards]), self._hold(node.timers)
        clients, services = self._hold(node.clients), self._hold(node.services)
        waitables = self._hold(node.waitables)
        self._qos_events = [each for each in waitables if _reports_a_mismatch(each)]
        self._waitables = [each for each in waitables if not _reports_a_mismatch(each)]
        room = NumberOfEntities(*map(len, (topics, guards, timers, clients, services)))
        for waitable in waitables:
            room += waitable.get_num_entities()
        self._waits = waits = rclpy_implementation.WaitSet(
            room.num_subscriptions,
            room.num_guard_conditions,
            room.num_timers,
            room.num_clients,
            room.num_services,
            room.num_events,
            node.context.handle,
        )
        kinds = (
            ("timer", timers, waits.add_timer, self._fire),
            ("guard_condition", guards, waits.add_guard_condition, self._signal),
            ("client", clients, waits.add_client, self._take_response),
            ("service", services, waits.add_service, self._answer),
        )
        self._additions = [(add, each.handle) for _, own, add, _ in kinds for each in own]
        self._servers = [
            (kind, {each.handle.pointer: each for each in own}, serve)
            for kind, own, _, serve in kinds
            if own
        ]

    def _hold(self, entities: Iterable[Any]) -> list[Any]:
        held = []
        for each in list(entities):
            with suppress(InvalidHandle):
                self._held.enter_context(getattr(each, "handle", each))
                held.append(each)
        return held

    def _wait(self, topics: list[Any], waitables: list[Any], seconds: float) -> None:
        waits = self._waits
        waits.clear_entities()
        for subscription in topics:
            waits.add_subscription(subscription.handle)
        for add, handle in self._additions:
            add(handle)
        for waitable in waitables:
            waitable.add_to_wait_set(waits)
        waits.wait(int(seconds * 1e9))

    def _read(self, queue: list[Any], ready: list[int], unwatched: Any, turn: float) -> None:
        end = monotonic() + turn
        for at, subscription in enumerate(queue):
            if subscription.handle.pointer in ready or subscription in unwatched:
                self._take_messages(subscription, end)
                if monotonic() > end:
                    self._behind, queue[:] = True, queue[at + 1 :] + queue[: at + 1]
                    return

    def _take_messages(self, subscription: Any, end: float) -> None:
        handle = subscription.handle
        wanted = 1 if subscription._callback_type is subscription.CallbackType.MessageOnly else 2
        try:
            with handle:
                while taken := handle.take_message(subscription.msg_type, subscription.raw):
                    self._follow(subscription.callback(*taken[:wanted]))
                    if monotonic() > end:
                        return
        except InvalidHandle:  # an earlier callback destroyed it
            pass

    def _serve(self, waitables: list[Any]) -> None:
        for kind, entities, serve in self._servers:
            for pointer in self._waits.get_ready_entities(kind):
                if entity := entities.get(pointer):  # an action's own are not among them
                    with suppress(InvalidHandle), entity.handle:
                        serve(entity)
        for waitable in waitables:
            with suppress(InvalidHandle), waitable:
                if waitable.is_ready(self._waits):
                    for future in waitable._futures:
                        future._set_executor(self)
                    self._follow(waitable.execute(waitable.take_data()))

    def _follow(self, result: Any) -> None:
        """A callback may be a coroutine."""
        if result is not None and iscoroutine(result):
            self._tasks.add(lambda: result, Future())

    def _fire(self, timer: Any) -> None:
        if timer.handle.is_timer_ready():  # an earlier callback may have cancelled it
            timer.handle.call_timer()
            self._signal(timer)

    def _signal(self, entity: Any) -> None:
        if entity.callback:
            self._follow(entity.callback())

    def _take_response(self, client: Any) -> None:
        header, response = client.handle.take_response(client.srv_type.Response)
        if header is None:
            return
        try:
            future = client.get_pending_request(header.request_id.sequence_number)
        except KeyError:  # the request was withdrawn
            return
        future._set_executor(self)
        future.set_result(response)

    def _answer(self, service: Any) -> None:
        request, header = service.handle.service_take_request(service.srv_type.Request)

        async def answer() -> None:
            response = service.callback(request, service.srv_type.Response())
            service.send_response(await response if iscoroutine(response) else response, header)

        if header is not None:
            self._follow(answer())


def _reports_a_mismatch(waitable: Any) -> bool:
    return "INCOMPATIBLE" in str(getattr(waitable, "event_type", ""))
