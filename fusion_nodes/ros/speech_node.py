"""The recogniser on ROS topics."""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.intent.hints import Hints
from fusion_nodes.ros.audio_topic import AudioTopic
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.diagnostics import Diagnostics, Watched
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, ros
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.speech.listener import Listener
from fusion_nodes.speech.microphone import Microphone
from fusion_nodes.speech.playback import Playback
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.whisper import Whisper

_SETTLING, _PATIENCE = 1.0, 5.0  # s that a file waits for listeners, and at most for the scene


def _build(parameters: Parameters, _before: SpeechSettings | None) -> SpeechSettings:
    settings = SpeechSettings(**parameters.declare("", SpeechSettings))
    if sum(map(bool, (settings.microphone, settings.file, settings.audio))) > 1:
        raise BadInput("Set only one of `microphone`, `file` and `audio`.")
    return settings


class SpeechNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("speech")
        self.settings = LiveSettings(self, _build)
        settings, bus = self.settings.current, NodeBus(self)
        self.get_logger().info(f"Loading {settings.model}. The first time, it is downloaded.")
        recogniser = Recogniser(Whisper(settings.model, settings.language, settings.compute))
        wake = self.create_guard_condition(lambda: None).trigger
        self._listener = listener = Listener(recogniser, lambda: self.settings.current, wake)
        self._speech = self.publisher("fusion_msgs/Speech", settings.topic)
        self._activity = self.latched_publisher("std_msgs/Bool", f"{settings.topic}/activity")
        self._is_speaking: bool | None = None
        bus.subscribe("intent/hints", "std_msgs/String", self._on_hints, latched=True)
        if topic := settings.robot_speaking:
            bus.subscribe(
                topic,
                "std_msgs/Bool",
                lambda it, now: listener.robot_speaks(it.data, now),
                latched=True,
            )
        self._began = monotonic()
        self._source: AudioTopic | Playback | Microphone = (
            AudioTopic(settings, listener, self, bus)
            if settings.audio
            else Playback(settings, listener, self._is_heard)
            if settings.file
            else Microphone(settings, listener, wake)
        )
        watched = {"audio": Watched(self._source.place, "", listener.health)}
        self._diagnostics = Diagnostics(
            self, bus.shed, watched, self.settings.complaints, self._hinted, "Nobody can be heard."
        )

    def work(self, now: float) -> float:
        self._listener.is_deaf = not self.is_active
        due = self._source.step(now) if self.is_active else inf
        for speech in self._listener.advance(now):
            self._speech.publish(MESSAGES.event(speech))
        self._announce(self._listener.is_speaking)
        self._diagnostics.step(now)
        return due

    def pause(self, now: float) -> None:
        self._announce(False)
        self._source.close()

    def finish(self) -> None:
        self.pause(self.now())
        self._listener.close()

    def _announce(self, is_speaking: bool) -> None:
        if is_speaking != self._is_speaking:
            self._is_speaking = is_speaking
            self._activity.publish(self._activity.msg_type(data=is_speaking))

    def _is_heard(self) -> bool:
        return monotonic() - self._began > (_SETTLING if self._listener.hints.names else _PATIENCE)

    def _hinted(self, _now: float) -> dict[str, tuple[str, dict[str, str]]]:
        hints = self._listener.hints
        return {"hints": ("", {"names": ", ".join(hints.names), "verbs": ", ".join(hints.verbs)})}

    def _on_hints(self, message: Any, now: float) -> None:
        try:
            self._listener.hints = Hints.from_json(message.data)
        except BadInput as error:
            self._listener.health.note(f"intent/hints: {error}", now)


def main(running: Callable[[], bool]) -> None:
    with ros():
        node = SpeechNode()
        spin(node, running, node.settings.current.executor)
