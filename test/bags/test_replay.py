import json
import shutil
import tracemalloc

import pytest
from helpers import BOWL, ROOT, fusion, fusion_json, look, real_data, say, scene
from rosbags.rosbag2 import Reader

from fusion_nodes import Engine, load_settings
from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import bag_writer
from fusion_nodes.intent.results import Decision
from fusion_nodes.sim.offline import converse
from fusion_nodes.sim.settings import SimSettings


def decided(lines):
    return [(each["decision"], each["target"]) for each in lines if each["decision"] != "none"]


def test_replay_is_deterministic_and_decides_as_the_engine_did(capsys, bags):
    lines = fusion_json(capsys, "replay", bags / "mcap")
    assert lines == fusion_json(capsys, "replay", bags / "db3") and len(lines) > 1000
    live = [
        item
        for _, role, item in converse(Engine(load_settings()), SimSettings(seed=3), 60)
        if role == "result"
    ]
    expected = [
        (each.kind.name.lower(), each.target or None) for each in live if isinstance(each, Decision)
    ]
    assert decided(lines)[: len(expected)] == expected and len(expected) > 5


def test_results_as_a_bag_and_requests_as_labelled_trials(capsys, bags, tmp_path):
    output, trials = tmp_path / "out", tmp_path / "trials.jsonl"
    lines = fusion_json(
        capsys, "replay", bags / "mcap", "-o", output, "--trials", trials, "--truth", "/sim/truth"
    )
    with Reader(output) as reader:
        assert reader.topics["/intent/decision"].msgcount == len(decided(lines))
    first = {each["request_id"]: each for each in reversed(lines) if each["decision"] != "none"}
    again = fusion_json(capsys, "resolve", trials)
    assert [each["posterior"] for each in again] == [
        pytest.approx(first[key]["posterior"], abs=0.02) for key in sorted(first)
    ]
    written = [json.loads(line) for line in trials.read_text().splitlines()]
    pairs = [(a["target"], b["target"]) for a, b in zip(written, again, strict=True) if b["target"]]
    assert len(pairs) > 3 and all(meant == chosen for meant, chosen in pairs)
    assert "exists already" in fusion(capsys, "replay", bags / "mcap", "-o", output)[2]


def test_feedback_labels_the_request_before_it_and_a_last_request_is_decided(capsys, tmp_path):
    types = Types()
    with bag_writer(tmp_path / "bag", types) as write:
        for start, meant in ((100, "red_cup"), (110, None)):
            for event in (scene(start), look(BOWL, start + 0.5), say("that one", start)):
                write(f"/robot/cues/{event.source}", types.messages.event(event), start + 2)
            if meant:
                write("/meant", types.messages.type_of("std_msgs/String")(data=meant), start + 6)
    options = "--namespace", "robot", "--trials", tmp_path / "t.jsonl", "--feedback", "/meant"
    assert (
        decided(fusion_json(capsys, "replay", tmp_path / "bag", *options))
        == [("commit", "bowl")] * 2
    )
    assert [
        json.loads(line).get("target") for line in (tmp_path / "t.jsonl").read_text().splitlines()
    ] == ["red_cup", None]


@pytest.mark.parametrize("storage", ["mcap", "db3"])
@pytest.mark.parametrize("metadata", [True, False])
def test_a_truncated_bag_gives_what_is_readable_and_says_so(
    capsys, bags, tmp_path, storage, metadata
):
    bag = shutil.copytree(bags / storage, tmp_path / storage)
    file = next(bag.glob(f"*.{storage}"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10])
    if not metadata:
        (bag / "metadata.yaml").unlink()
    status, output, errors = fusion(capsys, "replay", bag, "--json")
    assert status == 0 and "truncated" in errors
    assert (
        output.splitlines()[:500]
        == fusion(capsys, "replay", bags / storage, "--json")[1].splitlines()[:500]
    )


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("gaze.topic=/eyes", "no /eyes"),
        ("gaze.topic=/eyes", "/cues/gaze  fusion_msgs/msg/Ray"),
        ("gaze.type=PoseStamped", "carries fusion_msgs/msg/Ray"),
    ],
)
def test_a_wrong_topic_or_type_is_explained_and_nothing_is_written(
    capsys, bags, tmp_path, setting, words
):
    status, _, errors = fusion(
        capsys, "replay", bags / "mcap", "--set", setting, "--trials", tmp_path / "t.jsonl"
    )
    assert status == 2 and words in errors and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["junk.mcap", "junk.db3", "junk.bag"])
def test_a_file_that_is_no_bag(capsys, tmp_path, name):
    (tmp_path / name).write_text("not a bag" * 200)
    assert "no ROS 2 bag" in fusion(capsys, "replay", tmp_path / name)[2]


def test_memory_stays_flat(capsys, tmp_path):
    peaks = []
    for duration in (120, 360):
        bag = tmp_path / str(duration)
        fusion(capsys, "simulate", "-o", bag, "--duration", duration)
        tracemalloc.start()
        fusion(capsys, "replay", bag, "--set", "posterior.rate=1")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def test_real_ros4hri_bags(capsys):
    pytest.importorskip("tf2_ros", reason="tf2_ros is absent; source ROS 2")
    attention = {}
    for name, people in (
        ("1p_AA_dis_1", {"rorql"}),
        ("1p_AA_eng_1", {"rorql"}),
        ("2p_AA_FV_eng_1", {"eloek", "ghfbv"}),
    ):
        lines = fusion_json(
            capsys,
            "replay",
            real_data(f"ros4hri_bags/{name}"),
            "--params",
            ROOT / "config" / "ros4hri.yaml",
        )
        assert {each["person"] for each in lines} == people
        attention[name] = sum(each["confidence"] for each in lines) / len(lines)
    assert attention["1p_AA_eng_1"] > attention["1p_AA_dis_1"] + 0.2
