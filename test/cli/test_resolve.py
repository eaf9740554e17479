"""fusion resolve, and the files that it reads."""

import gzip
import json

import pytest
from helpers import ROOT, fusion, fusion_json, real_data

EXAMPLE = ROOT / "docs" / "examples" / "trials.jsonl"
TRIAL = {
    "objects": [{"id": "cup", "position": [1, 0, 0]}, {"id": "box", "position": [0, 1, 0]}],
    "cues": [{"source": "head", "direction": [1, 0.1, 0]}],
}
TABLE = (
    "group,target,voice.glad,voice.sad,face.glad,face.sad\n"
    "1,glad,0.9,0.1,0.8,0.2\n2,sad,0.25,0.75,,\n"
)


def written(folder, text, name="trials.jsonl"):
    (folder / name).write_text(text if isinstance(text, str) else json.dumps(text), newline="")
    return folder / name


def test_the_example(capsys):
    lines = fusion_json(capsys, "resolve", EXAMPLE)
    assert [(each["decision"], each["target"]) for each in lines] == [
        ("commit", "cup_2"),
        ("clarify", None),
        ("reject", None),
        ("none", None),
        ("stop", None),
    ]
    assert sum(lines[0]["posterior"].values()) == pytest.approx(1)


def test_real_gaze_and_pointing_at_default_settings(capsys):
    path = real_data("vr_pointing/test.jsonl")
    targets = [json.loads(line)["target"] for line in path.read_text().splitlines()]
    best = [
        max(each["posterior"], key=each["posterior"].get)
        for each in fusion_json(capsys, "resolve", path)
    ]
    assert sum(a == b for a, b in zip(best, targets, strict=True)) / len(targets) >= 0.98


def test_an_unlisted_source_has_defaults_and_can_be_set(capsys, tmp_path):
    path = written(tmp_path, TRIAL)
    (usual,), (broad,) = (
        fusion_json(capsys, "resolve", path, *more) for more in ([], ["--set", "head.kappa=1"])
    )
    assert (
        usual["decision"] == "none" and usual["posterior"]["cup"] > 0.9 > broad["posterior"]["cup"]
    )


def test_cues_without_times_happened_as_listed(capsys, tmp_path):
    cues = [
        {"source": "a", "scores": {"x": 0.7, "y": 0.2, "z": 0.1}},
        {"source": "b", "scores": {"x": 0.25, "y": 0.6, "z": 0.15}},
    ]
    path = written(tmp_path, "\n".join(json.dumps({"cues": each}) for each in (cues, cues[::-1])))
    settings = [
        "rule=quantum",
        "floor=0",
        "a.theta=0.5",
        "b.theta=0.5",
        "a.reliability=1",
        "b.reliability=1",
    ]
    lines = fusion_json(capsys, "resolve", path, *(f"--set={each}" for each in settings))
    assert [each["posterior"]["x"] for each in lines] == pytest.approx(
        [0.481774, 0.560984], abs=1e-6
    )


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ";").replace("0.", "0,"),
        "Emotion scores, v1.2\n\n" + TABLE + ",,,,,\n\n",
        TABLE.upper().replace("GLAD,0", "glad,0").replace("SAD,0", "sad,0"),
        TABLE.replace(",", ", "),
    ],
)
def test_tables_as_people_save_them(capsys, tmp_path, saved):
    clean = fusion_json(capsys, "resolve", written(tmp_path, TABLE, "clean.csv"))
    assert clean[1]["posterior"] == pytest.approx({"glad": 0.275, "sad": 0.725})
    assert fusion_json(capsys, "resolve", written(tmp_path, saved, "saved.CSV")) == clean


def test_gzip_and_a_truncated_one(capsys, tmp_path):
    path, packed = tmp_path / "trials.jsonl.gz", gzip.compress(EXAMPLE.read_bytes())
    path.write_bytes(packed)
    assert fusion_json(capsys, "resolve", path) == fusion_json(capsys, "resolve", EXAMPLE)
    path.write_bytes(packed[:-20])
    assert "ended before" in fusion(capsys, "resolve", path)[2]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{", "not JSON"),
        ("[1]", "JSON object"),
        ('{"version": 2, "cues": []}', "version 1"),
        ('{"cues": [{"source": "gaze", "direction": [NaN, 0, 0]}]}', "finite"),
        (
            '{"cues": [{"source": "gaze", "direction": [0, 0, 0]}]}',
            "cue 1 (gaze): The direction is zero",
        ),
        ('{"cues": [{"source": "gaze", "direction": [1, 0, 0], "orgin": [1, 1, 1]}]}', "'origin'"),
        ('{"cues": [{"source": "head", "scores": {"a": 1}}]}', "own name"),
        ('{"cues": [{"source": "speech", "nbest": [{"text": "a", "score": 297}]}]}', "'log'"),
        ('{"cues": [], "objects": [{"id": "a"}, {"id": "a"}]}', "twice"),
    ],
)
def test_a_bad_trial_is_reported_by_line(capsys, tmp_path, line, words):
    status, _, errors = fusion(
        capsys, "resolve", written(tmp_path, f"{json.dumps(TRIAL)}\n\n{line}\n")
    )
    assert status == 2 and "trials.jsonl:3: " in errors and words in errors


@pytest.mark.parametrize(
    ("row", "words"), [("3,sad,0.1,,,", "voice.sad is ''"), ("3,sad,0.1", "3 cells")]
)
def test_a_bad_row_is_reported_by_line(capsys, tmp_path, row, words):
    status, _, errors = fusion(capsys, "resolve", written(tmp_path, TABLE + row, "scores.csv"))
    assert status == 2 and "scores.csv:4: " in errors and words in errors


def test_text_cannot_drive_the_terminal(capsys, tmp_path):
    _, output, _ = fusion(
        capsys, "resolve", written(tmp_path, {"cues": [], "objects": [{"id": "\x1b[2J"}]})
    )
    assert "?[2J" in output and "\x1b" not in output


def test_a_trial_over_a_limit_costs_only_its_own_line(capsys, tmp_path):
    def trial(text):
        cue = {"source": "speech", "nbest": [{"text": text}]}
        return json.dumps({"objects": [{"id": "cup"}, {"id": "bowl"}], "cues": [cue]}) + "\n"

    texts = "put the cup in the bowl", "la " * 1000, "give me the bowl"
    (tmp_path / "t.jsonl").write_text("".join(map(trial, texts)))
    options = "--json", "--set", "actions=[bring, put]"
    status, output, errors = fusion(capsys, "resolve", tmp_path / "t.jsonl", *options)
    first, bad, last = map(json.loads, output.splitlines())
    assert status == 2 and "t.jsonl:2: " in errors and bad["decision"] == "error"
    assert first["steps"] == [{"action": "put", "target": "cup", "destination": "bowl"}]
    assert (first["destination"], last["target"]) == ("bowl", "bowl")
