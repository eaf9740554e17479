"""The messages of common speech recognisers."""

import re
from typing import Any, ClassVar

from fusion_nodes.events import Speech
from fusion_nodes.inputs.base import Input
from fusion_nodes.settings.sources import SpeechSource

_NOISES = re.compile(r"\[[^][]*\]|\([^()]*\)")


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
    name, group = "hri_msgs/LiveSpeech", SpeechSource
    defaults: ClassVar = {"stamp": "end"}

    def read(self, message: Any, now: float) -> Speech | None:
        if not message.final:
            return None
        return self.speech(message.header, now, [message.final], [message.confidence])
