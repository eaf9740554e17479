"""A sound file that holds one request, as one n-best list."""

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.events import Speech
from fusion_nodes.files.text import FilePath
from fusion_nodes.intent.hints import Hints
from fusion_nodes.speech.audio import PAUSE, RATE, SILENCE, file_blocks
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.segmenter import Segmenter
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.whisper import LONGEST

_LONGEST_FILE = 120.0  # s


def transcribe_file(
    path: FilePath, start: float, recogniser: Recogniser, hints: Hints, settings: SpeechSettings
) -> Speech:
    """`start` is when the recording began. With no words in it, the list is empty."""
    blocks, length = [SILENCE], 0
    for block in file_blocks(path):
        blocks.append(block)
        if (length := length + len(block)) > _LONGEST_FILE * RATE:
            raise BadInput(
                f"{path} is over the limit of {_LONGEST_FILE:g} s. Cut it to one request."
            )
    samples, segmenter = np.concatenate([*blocks, PAUSE]), Segmenter(lambda: settings)
    clips = (*segmenter.add(samples, start + len(samples) / RATE), *segmenter.cut())
    heard = [
        (clip, speech)
        for clip in clips
        if clip.is_final and (speech := recogniser.transcribe(clip, hints, settings.hints))
    ]
    nothing = Speech("speech", start, [])
    if len(heard) < 2:
        return heard[0][1] if heard else nothing
    first, last = heard[0][0], heard[-1][0]
    span = samples[
        round((first.time - start) * RATE) : round((last.time - start) * RATE) + len(last.samples)
    ]
    if len(span) > LONGEST * RATE:
        raise BadInput(f"{path} has words over more than {LONGEST:g} s. Cut it to one request.")
    whole = first._replace(samples=span, end=last.end, is_whole=True)
    return recogniser.transcribe(whole, hints, settings.hints) or nothing
