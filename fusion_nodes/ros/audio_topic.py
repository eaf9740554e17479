"""Sound from an audio_common topic, of whichever type its publisher has."""

from math import inf
from typing import Any

from rclpy.validate_topic_name import validate_topic_name

from fusion_nodes.errors import BadInput
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.optional import require
from fusion_nodes.ros.runtime import SteppedNode, checking_topic
from fusion_nodes.speech.audio import RATE
from fusion_nodes.speech.audio_messages import TYPES, AudioMessages
from fusion_nodes.speech.listener import Listener
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.shortfall import Shortfall


class AudioTopic:
    def __init__(
        self, settings: SpeechSettings, listener: Listener, node: SteppedNode, bus: NodeBus
    ) -> None:
        self._package = require("audio_common_msgs.msg", "audio_common_msgs")
        self._node, self._bus, self._listener = node, bus, listener
        self._messages, self._is_subscribed = AudioMessages(settings), False
        self._shortfall = Shortfall()
        with checking_topic(settings.audio):
            validate_topic_name(settings.audio)
        self.place = node.resolve_topic_name(settings.audio)

    def step(self, now: float) -> float:
        for each in (
            [] if self._is_subscribed else self._node.get_publishers_info_by_topic(self.place)
        ):
            kind = each.topic_type.replace("/msg/", "/")
            if kind in TYPES and hasattr(self._package, kind.partition("/")[2]):
                self._subscribe(kind)
                break
            self._listener.health.note(
                f"It carries {kind}, which is not audio that is installed.", now
            )
        return inf

    def close(self) -> None:
        pass

    def _subscribe(self, kind: str) -> None:
        self._is_subscribed = True
        self._bus.subscribe(self.place, kind, self._on_audio, depth=200)
        if kind != "audio_common_msgs/AudioStamped":  # which describes itself
            self._bus.subscribe(
                f"{self.place.rpartition('/')[0]}/audio_info",
                "audio_common_msgs/AudioInfo",
                lambda info, _now: self._messages.describe(info),
                latched=True,
            )

    def _on_audio(self, message: Any, now: float) -> None:
        """Timed by arrival, since ros-drivers' stamps are from GStreamer's own clock."""
        try:
            samples = self._messages.samples(message)
        except BadInput as error:
            self._listener.lose(str(error), now)
            return
        if self._shortfall.is_found(len(samples) / RATE, now):
            self._listener.lose("Some sound never came. Check the network and the rate.", now)
        self._listener.hear(samples, now)
