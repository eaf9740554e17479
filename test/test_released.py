"""The intent files of release 0.1.0, where they are beside the repository."""

import json

import pytest
from helpers import ROOT, fusion, fusion_json

from fusion_nodes import load_settings

FOLDER = ROOT.parent / "shared" / "released" / "0.1.0"

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the released files are absent")


def results(name):
    return [json.loads(line) for line in (FOLDER / name).read_text().splitlines()]


def test_a_fit_commits_to_the_same_targets(capsys):
    options = FOLDER / "trials.jsonl.gz", "--params", FOLDER / "tuned.yaml"
    pairs = zip(
        results("trials.results.jsonl"), fusion_json(capsys, "resolve", *options), strict=True
    )
    assert not [(then, now) for then, now in pairs if then["target"] not in (None, now["target"])]


def test_german_commits_and_stops_as_it_did(capsys):
    def acted(lines):
        return [
            (it["decision"], it["target"]) if it["decision"] in ("commit", "stop") else None
            for it in lines
        ]

    now = fusion_json(
        capsys, "resolve", FOLDER / "german.jsonl", "--params", FOLDER / "german.yaml"
    )
    assert acted(now) == acted(results("german.results.jsonl"))


def test_the_word_lists_of_a_dump_override_nothing():
    dumped, usual = load_settings(FOLDER / "param_dump.yaml"), load_settings()
    assert (dumped.words, dumped.action, dumped.source) == (usual.words, usual.action, usual.source)


def test_the_bag_replays_and_labels_as_it_is_and_once_migrated(capsys, tmp_path):
    assert fusion(capsys, "migrate", FOLDER / "bag", tmp_path / "new")[0] == 0
    assert fusion(capsys, "migrate", FOLDER / "decisions_bag", tmp_path / "decisions")[0] == 0
    trials = "--trials", tmp_path / "t.jsonl", "--truth", "/sim/truth", "-o", tmp_path / "out"
    old = fusion_json(capsys, "replay", FOLDER / "bag", *trials)
    assert old == fusion_json(capsys, "replay", tmp_path / "new")
    assert any(each["decision"] == "commit" for each in old)
    assert '"target"' in (tmp_path / "t.jsonl").read_text()
