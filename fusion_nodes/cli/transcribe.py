"""fusion transcribe: fills in the n-best list and the times of each cue that gives `audio`."""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from fusion_nodes.cli.common import output_file, progress, settings_from, stage
from fusion_nodes.errors import BadInput
from fusion_nodes.events import Scene
from fusion_nodes.files.text import read_lines, text_writer
from fusion_nodes.files.trial_lines import cue_fields, trial_of
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.hints import Hints
from fusion_nodes.intent.settings import Settings
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.recordings import transcribe_file
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.whisper import Whisper
from fusion_nodes.view.text import printable


def run(options: Namespace) -> int:
    """A trial that cannot be done is written as it was, and the exit status is 2."""
    settings, faults, done = settings_from(options), 0, 0
    lines = [each for each in enumerate(read_lines(options.trials), 1) if each[1].strip()]
    if not lines:
        raise BadInput(f"{options.trials}: it holds no trials.")
    with (
        output_file(options.output, ".jsonl", ".json", ".jsonl.gz") as draft,
        text_writer(draft) as file,
    ):
        stage(f"Loading {options.model}")
        recogniser = Recogniser(Whisper(options.model, options.language))
        for number, line in progress(lines, len(lines), "trials"):
            try:
                given = json.loads(line)
                done += _fill(given, recogniser, settings, options)
                line = json.dumps(given, ensure_ascii=False)
            except (ValueError, RecursionError) as error:
                faults += 1
                print(printable(f"{options.trials}:{number}: {error}"), file=sys.stderr)
            file.write(line.rstrip("\r\n") + "\n")
        if faults == len(lines):
            raise BadInput(f"{options.trials}: no trial could be transcribed.")
    print(f"Transcribed {done} cues into {options.output}.", file=sys.stderr)
    return 2 if faults else 0


def _fill(given: Any, recogniser: Recogniser, settings: Settings, options: Namespace) -> int:
    trial, done = trial_of(given, "", allow_audio=True), 0
    engine = Engine(settings, whole=True)
    for source in list(settings.scene_ages)[:1]:
        engine.add(Scene(source, 0.0, trial.objects), 0.0)
    hints = Hints() if options.no_scene else engine.hints(0.0)
    listed = next((given[key] for key in given if key.strip().casefold() == "cues"), [given])
    for fields, cue in zip(listed, trial.cues, strict=True):
        keys = {key.strip().casefold(): key for key in fields if fields[key] is not None}
        if "audio" not in keys:
            continue
        path = Path(options.trials).parent / fields[keys["audio"]]
        fields[keys["audio"]] = os.path.relpath(path, Path(options.output).parent)
        if "nbest" not in keys:
            speech = transcribe_file(path, cue.time, recogniser, hints, SpeechSettings())
            speech.source, speech.person = cue.source, cue.person
            for name, value in cue_fields(speech).items():
                fields[keys.get(name, name)] = value
            done += 1
    return done
