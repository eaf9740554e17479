"""The settings of the speech node."""

from dataclasses import dataclass

from fusion_nodes.settings.declare import FIRST, setting
from fusion_nodes.settings.nodes import autostart_setting, executor_setting, version_setting

DEFAULT_MODEL = "openai/whisper-base"


@dataclass(frozen=True)
class SpeechSettings:
    model: str = setting(
        DEFAULT_MODEL, "A Whisper model: its name on the Hugging Face hub, or a folder.", live=False
    )
    language: str = setting("en", "The language that is spoken, as a code.", live=False)
    compute: str = setting("cpu", "Where the model runs.", choices=("cpu", "cuda"), live=False)
    microphone: str = setting(
        "", "Part of the microphone's name. Empty takes the system's default.", live=False
    )
    file: str = setting("", "A sound file to play once, in place of a microphone.", live=False)
    audio: str = setting("", "An audio_common topic, in place of a microphone.", live=False)
    channel: int = setting(-1, "The channel to hear, from 0. -1 mixes all.", (-1, 63), live=False)
    coding: str = setting(
        "mp3",
        "Of AudioData, until an audio_info topic says. 'wave' is S16LE.",
        choices=("mp3", "wave"),
        live=False,
    )
    rate: int = setting(16_000, "Likewise, its sample rate.", (4_000, 384_000), live=False)
    channels: int = setting(1, "Likewise, its channel count.", (1, 64), live=False)
    topic: str = setting(
        "cues/speech", "Where transcripts go. Voice activity goes to <topic>/activity.", live=False
    )
    robot_speaking: str = setting(
        "robot_speaking", "A Bool topic that is true while the robot talks.", live=False
    )
    threshold: float = setting(
        0.85, "How surely a sound must be a voice, at its clearest.", (0.5, 0.98), tier=FIRST
    )
    silence: float = setting(0.5, "Ends an utterance.", (0.2, 2), unit="s", tier=FIRST)
    longest: float = setting(15.0, "A longer utterance is cut, and doubted.", (3, 25), unit="s")
    hints: float = setting(
        0.7,
        "How far the names in the scene sway the scores. 0 ignores the scene.",
        (0, 1),
        tier=FIRST,
    )
    keep_audio: str = setting(
        "", "A folder to save each utterance in, as WAV. Empty saves nothing.", live=False
    )
    autostart: bool = autostart_setting()
    executor: str = executor_setting()
    format_version: int = version_setting()
