"""From messages to the engine. A bad message is dropped and counted, and costs only itself."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from math import inf
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME, Event, Outcome, Status, Vector
from fusion_nodes.inputs import input_type
from fusion_nodes.inputs.base import Input
from fusion_nodes.inputs.bus import Bus
from fusion_nodes.inputs.health import Health
from fusion_nodes.inputs.humans import Humans
from fusion_nodes.inputs.lock_step import LockStep
from fusion_nodes.inputs.tf_ray import TfInput
from fusion_nodes.intent.authority import Claim
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.results import Result
from fusion_nodes.intent.settings import Settings
from fusion_nodes.settings.sources import SpeechSource

_ROBOT_FRAME = "base_link"  # REP 105
_POLL = 0.05  # s between looks at TF and at who is tracked


class Intake:
    """Subscribes every source through the bus. Call `advance` after each message, and by `due`."""

    def __init__(
        self, engine: Engine, bus: Bus, on_event: Callable[[Event], None] | None = None
    ) -> None:
        self.engine, self.bus, self._on_event = engine, bus, on_event
        self.people_health: Health | None = None  # set if a source follows ROS4HRI
        self.inputs = {
            name: input_type(each.type)(name, self) for name, each in self.settings.source.items()
        }
        self._lock_step = self._group()
        for name, source in self.inputs.items():
            try:
                source.connect()
            except BadInput as error:
                raise BadInput(f"{name}: {error}") from None
        if topic := self.settings.robot_speaking:
            bus.subscribe(topic, "std_msgs/Bool", self._on_speaking, latched=True)
        if topic := self.settings.authorise.topic:
            bus.subscribe(
                topic,
                "fusion_msgs/Posterior",
                lambda each, now: engine.identify(Claim.of(each, now)),
            )
        for name, speech in self.settings.of_kind(SpeechSource).items():
            if speech.activity:
                bus.subscribe(
                    speech.activity, "std_msgs/Bool", partial(self._on_activity, name), latched=True
                )
        self.outcome_health = Health()
        bus.subscribe("intent/outcome", "fusion_msgs/Outcome", self._on_outcome, lossless=True)
        engine.locate = self._locate
        self._polled = [each for each in self.inputs.values() if isinstance(each, TfInput)]
        self._next_poll = -inf if self._polled or self.people_health else inf
        engine.on_reset = self._clear

    @property
    def settings(self) -> Settings:
        return self.engine.settings

    @cached_property
    def humans(self) -> Humans:
        self.people_health = Health()
        return Humans(self.bus, self.people_health.note, self.engine.person_speaks)

    @property
    def due(self) -> float:
        return min(self.engine.due, self._next_poll)

    def frame(self, time: float) -> str:
        return self.engine.frame(time)

    def advance(self, now: float) -> list[Result]:
        self.engine.follow_clock(now)
        if now >= self._next_poll:
            self._next_poll = now + _POLL
            for source in self._polled:
                source.poll(now)
            for person in self.humans.people if self.people_health else ():
                self.engine.notice(person, now)
        return self.engine.advance(now)

    def receive(
        self, source: Input, read: Callable[[float], Event | None], now: float, stamp: float
    ) -> None:
        self.engine.follow_clock(now)
        if not isinstance(source, TfInput):
            source.health.arrive(now)
        if self._lock_step and source.source in self._lock_step.members:
            self._lock_step.offer(source.source, stamp, partial(self._deliver, source, read), now)
        else:
            self._deliver(source, read, now)

    def _deliver(self, source: Input, read: Callable[[float], Event | None], now: float) -> None:
        try:
            if event := read(now):
                if isinstance(source, TfInput):
                    source.health.arrive(now)
                self.engine.add(event, now)
                if self._on_event:
                    self._on_event(event)
        except BadInput as error:
            source.health.drop(str(error), now)

    def _on_speaking(self, message: Any, now: float) -> None:
        self.engine.robot_speaks(message.data, now)

    def _on_activity(self, source: str, message: Any, now: float) -> None:
        self.engine.anyone_speaks(source, message.data, now)

    def _on_outcome(self, message: Any, now: float) -> None:
        self.outcome_health.arrive(now)
        if message.status not in set(Status):
            known = ", ".join(each.name for each in Status)
            self.outcome_health.drop(f"Its status is {message.status}. Use one of {known}.", now)
            return
        names = message.meant[:MAX_NAME], message.holding[:MAX_NAME]
        self.engine.report(
            Outcome(message.request_id, Status(message.status), message.step, *names), now
        )

    def _locate(self, who: str, frame: str, _time: float) -> Vector | None:
        if who == "robot" and frame and not self.settings.robot:
            with suppress(BadInput):
                return self.bus.frames().lookup(frame, _ROBOT_FRAME, None)[0].origin
        return None

    def _group(self) -> LockStep | None:
        sync = self.settings.sync
        if sync.policy == "window":
            return None
        able = [
            name for name, each in self.inputs.items() if each.has_header and each.settings.topic
        ]
        members = sync.sources or [
            name for name in able if self.inputs[name].settings.kind != "speech"
        ]
        if len(members) < 2 or not set(members) <= set(able):
            raise BadInput(f"sync.sources must be two or more of: {', '.join(able)}.")
        return LockStep(self.bus, members, sync.slop if sync.policy == "approximate" else None)

    def _clear(self, jumped: bool) -> None:
        if jumped:
            with suppress(BadInput):
                self.bus.frames().clear()
        for source in self.inputs.values():
            source.clear()
        if self._lock_step:
            self._lock_step.clear()
        if self._next_poll < inf:
            self._next_poll = -inf
