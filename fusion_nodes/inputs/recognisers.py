"""The messages of common speech recognisers."""

import re
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, ClassVar

from fusion_nodes.events import Speech
from fusion_nodes.inputs.base import WORD, Hub, Input
from fusion_nodes.inputs.humans import MAX_TRACKED
from fusion_nodes.settings.sources import SpeechSource

_NOISES = re.compile(r"\[[^][]*\]|\([^()]*\)")
_PARTIAL_LAG = 0.2  # s from the end of a word to the partial result that holds it
_LONGEST_PAUSE = 3.0  # s after a partial result; by then it was noise, and no final one will come


class _Headerless(Input):
    group, has_header = SpeechSource, False
    defaults: ClassVar = {"stamp": "arrival"}


class CandidatesInput(_Headerless):
    name = "speech_recognition_msgs/SpeechRecognitionCandidates"

    def read(self, message: Any, now: float) -> Speech:
        transcripts, scores = message.transcript, message.confidence.tolist()
        if 0 < len(scores) < len(transcripts):
            # Some recognisers score only their best guesses. The others cannot be weighed.
            transcripts = transcripts[: len(scores)]
        return self.speech(None, now, transcripts, scores)


class WhisperInput(_Headerless):
    name = "whisper_msgs/Transcription"
    if_absent = (
        "whisper_ros publishes it only when launched with stream:=True, and with `enabled: true` "
        "in its silero_vad_params_file."
    )

    def read(self, message: Any, now: float) -> Speech:
        delay = message.transcription_time
        if not 0 <= delay < 3600:  # the words still count, since they may be "stop"
            self.health.note("The transcription_time must be seconds, 0 or more.", now)
            delay = 0.0
        # Whisper writes what is not speech as [BLANK_AUDIO] or (music).
        text = _NOISES.sub("", message.text).strip()
        return self.speech(None, now, [text], [], message.audio_time, delay)


class StringInput(_Headerless):
    name = "std_msgs/String"

    def read(self, message: Any, now: float) -> Speech:
        return self.speech(None, now, [message.data], [])


class LiveSpeechInput(Input):
    """The final result comes up to 2 s after the words, so the partial ones time them."""

    name, group = "hri_msgs/LiveSpeech", SpeechSource
    defaults: ClassVar = {"stamp": "endpoint", "delay": 1.0}

    def __init__(self, source: str, hub: Hub) -> None:
        super().__init__(source, hub)
        # For each voice's topic: when its words began and last grew, and how many they are.
        self._heard: OrderedDict[object, tuple[float, float, int]] = OrderedDict()
        self._voice: object = None

    def clear(self) -> None:
        self._heard.clear()

    def read(self, message: Any, now: float) -> Speech | None:
        time = self.time(message.header, now) - _PARTIAL_LAG
        start, end, count = self._heard.pop(self._voice, (time, time, 0))
        count *= 0 <= time - end <= _LONGEST_PAUSE
        if not message.final:
            if words := len(message.incremental.split()):
                start = start if count else time - WORD * words
                self._heard[self._voice] = start, end if words <= count else time, max(words, count)
            if len(self._heard) > MAX_TRACKED:
                self._heard.popitem(last=False)
            return None
        speech = self.speech(message.header, now, [message.final], [message.confidence])
        if count and speech.estimated:
            unheard = max(len(message.final.split()) - count, 0)
            speech.time, speech.duration = start, min(end + WORD * unheard, time) - start
        return speech

    def _on_message(self, message: Any, now: float, owner: Callable[[], str] = str) -> None:
        self._voice = owner  # one for each subscription
        super()._on_message(message, now, owner)
