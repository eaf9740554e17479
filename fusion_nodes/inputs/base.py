"""What every input type shares."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, Protocol

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Event, Ray, Speech, Vector, seconds
from fusion_nodes.inputs.bus import Bus, Callback
from fusion_nodes.inputs.health import Health
from fusion_nodes.inputs.humans import Humans, part_in
from fusion_nodes.inputs.transform import IDENTITY, Transform
from fusion_nodes.intent.settings import Settings
from fusion_nodes.settings.sources import Source

WORD = 0.35  # s; an ordinary speaking rate


class Hub(Protocol):
    """The inputs' side of the intake."""

    bus: Bus

    @property
    def settings(self) -> Settings: ...

    @property
    def humans(self) -> Humans: ...

    def frame(self, time: float) -> str: ...

    def receive(
        self, source: "Input", read: Callable[[float], Event | None], now: float, stamp: float
    ) -> None: ...


class Input:
    """One source. A subclass names its message type, declares its settings, and reads it."""

    name: ClassVar[str]
    group: ClassVar[type[Source]]
    defaults: ClassVar[Mapping[str, Any]] = {}
    has_header: ClassVar[bool] = True
    if_absent: ClassVar[str] = ""  # what its usual publisher needs before it says anything

    def __init__(self, source: str, hub: Hub) -> None:
        self.source, self.hub = source, hub
        self.health = Health()
        self._by_id: dict[str, Callable[[], None]] = {}

    @property
    def settings(self) -> Any:
        return self.hub.settings.source[self.source]

    @property
    def place(self) -> str:
        """Where the cues come from, for diagnostics."""
        return self.settings.topic

    @property
    def is_occasional(self) -> bool:
        """Speech and pointing come only now and then, so their silence is no fault."""
        return self.group.kind == "speech" or getattr(self.settings, "role", "") == "pointing"

    def read(self, message: Any, now: float) -> Event | None:
        """None for a message that holds no cue and is no fault."""
        raise NotImplementedError

    def connect(self) -> None:
        topic = self.settings.topic
        if part := part_in(topic):
            self.hub.humans.watch(part, partial(self._follow, part))
        elif topic:
            self._subscribe(topic, self._on_message)

    def clear(self) -> None:
        """Forgets what was seen, after a reset or a jump of the clock."""

    def time(self, header: Any, now: float) -> float:
        settings, stamp = self.settings, seconds(header.stamp)
        if stamp:
            self.health.skew = now - stamp
        if settings.stamp == "arrival":
            return now + settings.offset
        if not stamp:
            self.health.note("Its stamps are zero, so arrival times are used. Stamp it.", now)
            return now
        return stamp + settings.offset

    def into_fusion_frame(self, frame: str, time: float, target: str = "") -> tuple[Transform, str]:
        target = target or self.hub.frame(time)
        if not target or frame in (target, ""):
            return IDENTITY, target or frame
        try:
            return self.hub.bus.frames().lookup(target, frame, time)[0], target
        except BadInput as error:
            raise BadInput(f"Its frame is '{frame}', not '{target}'. {error}") from None

    def ray(
        self, header: Any, now: float, origin: Vector, direction: Vector, person: str = ""
    ) -> Ray:
        time = self.time(header, now)
        transform, frame = self.into_fusion_frame(header.frame_id, time)
        if transform is not IDENTITY:
            origin, direction = transform.move(origin), transform.turn(direction)
        return Ray(self.source, time, direction, origin, person, frame)

    def speech(
        self,
        header: Any,
        now: float,
        transcripts: list[str],
        scores: list[float],
        duration: float = 0.0,
        delay: float = 0.0,
    ) -> Speech:
        """Zero stands for a duration or a delay that the message does not give."""
        settings = self.settings
        speech = Speech(self.source, now, transcripts, scores, duration)
        if transcripts and not duration:
            speech.duration = WORD * len(transcripts[0].split())
        speech.time = self.time(header, now) if header else now + settings.offset
        if settings.stamp in ("arrival", "endpoint") or not (header and seconds(header.stamp)):
            speech.time -= (delay or settings.delay) + speech.duration
            speech.estimated = True
        elif settings.stamp == "end":
            speech.time -= speech.duration
        return speech

    def _subscribe(self, topic: str, callback: Callback, fixed: bool = True) -> Callable[[], None]:
        kind = self.group.kind  # speech and scores can say "stop", so they never wait for a batch
        return self.hub.bus.subscribe(
            topic,
            self.name,
            callback,
            fixed=fixed,
            lossless=kind == "speech",
            stream=kind in ("scene", "ray"),
        )

    def _on_message(self, message: Any, now: float, owner: Callable[[], str] = str) -> None:
        def read(now: float) -> Event | None:
            event = self.read(message, now)
            if event and event.kind != "scene" and not event.person:
                event.person = owner() or self.settings.person  # type: ignore[misc]
            return event

        self.hub.receive(self, read, now, seconds(message.header.stamp) if self.has_header else 0.0)

    def _follow(self, part: str, ids: list[str]) -> None:
        """Keeps one subscription for each tracked face, body or voice."""
        for gone in self._by_id.keys() - ids:
            self._by_id.pop(gone)()
        for new in sorted(set(ids) - self._by_id.keys()):
            callback = partial(self._on_message, owner=partial(self.hub.humans.owner, part, new))
            topic = self.settings.topic.replace(f"<{part}>", new)
            self._by_id[new] = self._subscribe(topic, callback, fixed=False)
