"""The real models, on synthesised speech and on sounds that are not speech."""

import gzip
import json
import subprocess
import sys
import wave

import numpy as np
import pytest
from helpers import ask, fusion, fusion_json, real_data, thing

pytest.importorskip("faster_whisper", reason="the speech extra is absent; use ./run test")

from fusion_nodes import BadInput
from fusion_nodes.intent.hints import Hints
from fusion_nodes.speech.audio import RATE, save_wave
from fusion_nodes.speech.recogniser import Recogniser, ranking, with_names
from fusion_nodes.speech.recordings import transcribe_file
from fusion_nodes.speech.settings import SpeechSettings

NAMES = "bowl", "bottle", "cup", "sponge"
THINGS = [thing(name, 0.6, at / 5) for at, name in enumerate(NAMES)]


@pytest.fixture
def hear(whisper, tmp_path):
    def heard(sound, model="openai/whisper-base"):
        save_wave(sound, tmp_path, "sound.wav")
        recogniser, hints = Recogniser(whisper(model)), Hints(NAMES, ("bring",))
        return transcribe_file(tmp_path / "sound.wav", 10.0, recogniser, hints, SpeechSettings())

    return heard


@pytest.mark.parametrize("model", ["openai/whisper-base", "openai/whisper-tiny"])
def test_a_request_has_its_true_times_and_scored_alternatives(hear, track, model):
    sound, [(start, end)] = track(1.5, "Please give me the bottle.", 1)
    speech = hear(sound, model)
    assert (speech.time, speech.end) == pytest.approx((10 + start, 10 + end), abs=0.2)
    assert len(speech.word_starts) == 5 and speech.word_starts == sorted(speech.word_starts)
    assert speech.scores == sorted(speech.scores, reverse=True) and 0.8 < sum(speech.scores) < 1.001
    assert ask(speech, objects=THINGS)[1].target == "bottle"


@pytest.mark.parametrize("absent", ["ball", "cap", "kettle", "spoon", "hammer"])
def test_asking_for_what_is_absent_gets_nothing_that_is_present(hear, track, absent):
    posterior, decision = ask(hear(track(1, f"Give me the {absent}.", 1)[0]), objects=THINGS)
    assert decision.kind.name != "COMMIT" and posterior.confidence < 0.8


def tune():
    times = np.arange(RATE // 2) / RATE
    notes = (220 * 2 ** (step / 12) for step in (0, 4, 7, 12, 7, 4, 2, 5, 9, 0))
    fading = np.exp(-3 * times) / 5
    return np.concatenate(
        [sum(np.sin(2 * np.pi * it * n * times) / n for n in range(1, 6)) * fading for it in notes]
    )


@pytest.mark.parametrize(
    "sound",
    [np.zeros(3 * RATE), np.random.default_rng(0).normal(0, 0.2, 20 * RATE), tune()],
    ids=["silence", "noise", "music"],
)
def test_what_is_not_speech_has_no_words(hear, sound):
    assert not hear(sound).transcripts


def test_the_prompt_mends_a_non_word_but_takes_nothing_from_an_absent_thing():
    def shares(other, name):
        texts, hints = [f"a {other}", f"a {name}", f"A {name}."], Hints((name,))
        return dict(ranking(texts, np.log([0.75, 0.25, 0.1]), np.log([0.1, 0.9, 0.2]), hints))

    assert shares("moco", "mocha") == pytest.approx({0: 0.1, 1: 0.9})
    assert shares("bell", "ball") == pytest.approx({0: 0.75, 1: 0.25})


def test_names_are_tried_in_place_of_words_like_them():
    assert with_names("one lap now", ["latte", "mocha"]) == ["one latte now"]


def test_a_model_that_cannot_be_loaded(whisper, tmp_path):
    with pytest.raises(BadInput, match=r"no tokenizer\.json"):
        whisper(str(tmp_path))
    for name in ("model.bin", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(BadInput, match="cannot be loaded"):
        whisper(str(tmp_path))


def test_transcribe_reads_any_rate_and_keeps_what_it_cannot_do(capsys, track, tmp_path):
    sound = np.repeat(track(1, "Give me the sponge.", 1)[0], 3 * 2)  # 48 kHz, in stereo
    with wave.open(str(tmp_path / "said.wav"), "wb") as file:
        file.setparams((2, 2, 48_000, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    objects = [{"id": name, "labels": [name]} for name in NAMES]
    lines = [
        json.dumps({"mine": 1, "objects": objects, "cues": [{"source": "speech", "Audio": name}]})
        for name in ("said.wav", "absent.wav", "trials.jsonl")
    ]
    (tmp_path / "trials.jsonl").write_text("\n".join(lines))
    assert "fusion transcribe" in fusion(capsys, "resolve", tmp_path / "trials.jsonl")[2]
    output = tmp_path / "out.jsonl"
    status, _, errors = fusion(capsys, "transcribe", tmp_path / "trials.jsonl", "-o", output)
    assert status == 2 and ":2: " in errors and ":3: " in errors and "cannot be read" in errors
    first, *others = output.read_text().splitlines()
    assert others == lines[1:] and json.loads(first)["mine"] == 1
    output.write_text(first)
    assert fusion_json(capsys, "resolve", output)[0]["target"] == "sponge"


def test_real_orders_in_kitchen_noise(capsys, whisper, tmp_path):
    whisper()
    path = real_data("coffee/train.jsonl.gz")
    with gzip.open(path, "rt") as file:
        trials = [json.loads(line) for line in file][:6]
    for trial in trials:
        trial["cues"][0]["audio"] = str(path.parent / trial["cues"][0]["audio"])
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, trials)))
    fusion(capsys, "transcribe", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    for trial, found in zip(
        trials, fusion_json(capsys, "resolve", tmp_path / "out.jsonl"), strict=True
    ):
        best = max(found["posterior"], key=found["posterior"].get)
        assert best == trial["target"] if "target" in trial else found["confidence"] < 0.8


def test_a_converted_model_loads_without_torch(whisper):
    whisper("openai/whisper-tiny")
    code = (
        "import sys; from fusion_nodes.speech.whisper import Whisper; "
        "Whisper('openai/whisper-tiny'); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
