"""the recogniser on real orders in kitchen noise, and its delays on synthesised speech"""

import gzip
import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, time

import numpy as np
import rclpy

from benchmarks.fitting import DATA
from benchmarks.nodes import bench
from benchmarks.timing import table
from benchmarks.voices import track
from fusion_nodes import load_settings
from fusion_nodes.events import Scene, SceneObject, seconds
from fusion_nodes.files.trials import read_trials
from fusion_nodes.intent.hints import Hints
from fusion_nodes.intent.resolve import resolved
from fusion_nodes.ros.runtime import MESSAGES, message_type
from fusion_nodes.speech.audio import RATE, file_blocks, save_wave
from fusion_nodes.speech.download import model_folder
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.segmenter import Segmenter
from fusion_nodes.speech.settings import DEFAULT_MODEL, SpeechSettings
from fusion_nodes.speech.whisper import Whisper

COFFEE = DATA / "coffee" / "test.jsonl.gz"
NOUNS = "bowl", "bottle", "sponge", "banana", "spoon"
THINGS = [SceneObject(it, {it: 0.9}, (0.6, at / 5, 0.8)) for at, it in enumerate(NOUNS)]
CHAT = (
    "Yesterday we walked along the river for a long time, and then we came home and cooked some "
    "dinner, and after that we sat in the garden and talked until it was very late"
)


def transcribed(folder, *options):
    output, began = folder / "trials.jsonl", perf_counter()
    command = [sys.executable, "-m", "fusion_nodes.cli.main", "transcribe", COFFEE, "-o", output]
    subprocess.run([*command, *options], check=True, capture_output=True)
    return read_trials(output), perf_counter() - began


def scored(trials):
    settings = load_settings()
    found = [(each.target, resolved(each, settings)[0]) for each in trials]
    right, present = sum(it.best == meant for meant, it in found), sum(bool(it) for it, _ in found)
    sure = sum(it.best != meant and it.confidence >= 0.8 for meant, it in found)
    return f"{right} of {present} ({right / present:.0%})", f"{sure} of {len(found)}"


def with_one_entry(trials, texts):
    for trial, text in zip(trials, texts, strict=True):
        trial.cues[0].transcripts, trial.cues[0].scores = text, []
    return trials


def by_faster_whisper():
    """As its own documentation has it: prompted with the names, and with word times."""
    from faster_whisper import WhisperModel

    began, texts = perf_counter(), []
    model = WhisperModel(str(model_folder(DEFAULT_MODEL)), compute_type="int8", cpu_threads=2)
    with gzip.open(COFFEE, "rt") as file:
        for trial in map(json.loads, file):
            sound = np.concatenate(list(file_blocks(COFFEE.parent / trial["cues"][0]["audio"])))
            prompt = ", ".join(label for each in trial["objects"] for label in each["labels"])
            options = {"initial_prompt": prompt, "vad_filter": True, "word_timestamps": True}
            texts.append(["".join(it.text for it in model.transcribe(sound, "en", **options)[0])])
    return texts, perf_counter() - began


def orders(folder):
    trials, took = transcribed(folder)
    yield "with the scene", *scored(trials), f"{took:.0f}"
    tops = [each.cues[0].transcripts[:1] for each in trials]
    yield "its top entry alone", *scored(with_one_entry(trials, tops)), ""
    trials, took = transcribed(folder, "--no-scene")
    yield "without the scene", *scored(trials), f"{took:.0f}"
    texts, took = by_faster_whisper()
    yield "faster-whisper, prompted", *scored(with_one_entry(trials, texts)), f"{took:.0f}"


def played(folder, sound):
    """Decisions, each with its time into the sound, and the node's share of a core."""
    save_wave(sound, folder, "played.wav")
    output, heard = ("intent/decision", "fusion_msgs/Decision", True), []
    with ExitStack() as stack:
        intent = stack.enter_context(bench("intent_node", output=output))
        kind = message_type("fusion_msgs/Speech")
        intent.node.create_subscription(kind, "cues/speech", heard.append, 10)
        file = f"file:={folder}/played.wav"
        speech = stack.enter_context(bench("speech_node", "-p", file, beside=intent))
        end, used, offset = (
            perf_counter() + len(sound) / RATE + 2,
            speech.cpu(),
            time() - perf_counter(),
        )
        while perf_counter() < end:
            intent.send("cues/objects", MESSAGES.event(Scene("objects", time(), THINGS)))
            intent.spin_until(perf_counter() + 0.1)
        share = (speech.cpu() - used) / (len(sound) / RATE + 2)
        memory = speech.memory()
    if not heard:
        return [], share, memory
    # The earliest stamp, against the same cut made here, says when the playing began.
    began = min(seconds(each.header.stamp) for each in heard) - clips_of(sound)[0].start
    return [(at + offset - began, each) for at, each in intent.heard], share, memory


def clips_of(sound):
    segmenter = Segmenter(SpeechSettings)
    return [each for each in segmenter.add(sound, len(sound) / RATE) if each.is_final]


def delays(folder):
    requests = [f"{verb} the {noun}." for verb in ("Give me", "Pick up") for noun in NOUNS]
    sound, spans = track(1, *(part for text in requests for part in (text, 3)))
    decided = played(folder, sound)[0]
    totals = np.array(
        [next((at - end for at, _ in decided if 0 < at - end < 3), np.nan) for _, end in spans]
    )
    recogniser, clips, model = Recogniser(Whisper(DEFAULT_MODEL)), clips_of(sound), []
    for clip in clips:
        began = perf_counter()
        recogniser.transcribe(clip, Hints(NOUNS, ("bring", "pick up", "point at")), 0.7)
        model.append(perf_counter() - began)
    silence = (
        np.array([it.end for it in clips]) - [end for _, end in spans] + SpeechSettings.silence
    )
    count = f"{np.isfinite(totals).sum()} of {len(spans)} got one within 3 s"
    yield f"from the end of a request to its decision; {count}", totals
    yield "the silence, until the voice model has heard enough of it", silence
    yield "the model, timed alone", model
    yield "the rest, which is our own", totals - silence - model
    for name, before in (
        ("alone", [2]),
        ("just after 10 s of talk", [CHAT, 0.7]),
        ("within talk", [CHAT, 0.05]),
    ):
        after = [0.05, CHAT, 3] if name == "within talk" else [2]
        sound, spans = track(1, *[*before, "Stop!", *after] * 4)
        stops = [at for at, each in played(folder, sound)[0] if each.kind == each.STOP]
        ends = [end for start, end in spans if end - start < 2]
        yield (
            f'from the end of "stop" to STOP, {name}',
            [min((at - end for at in stops if at > end - 0.5), default=np.inf) for end in ends],
        )


def main():
    rclpy.init()
    with TemporaryDirectory() as name:
        folder = Path(name)
        if COFFEE.exists():
            table(("orders", "best guess right", "sure and wrong", "s"), orders(folder))
        print()
        rows = (
            (name, f"{np.nanmedian(it):.2f}", f"{np.nanmax(it):.2f}") for name, it in delays(folder)
        )
        table(("seconds, on synthesised speech", "median", "worst"), rows)
        _, share, memory = played(folder, track(20)[0])
        print(f"\nIdle, it takes {share:.1%} of a core and {memory:.0f} MB.")
