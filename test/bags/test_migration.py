"""A bag of 12 simulated seconds that release 0.1.0 wrote, with a tenth of its streams."""

from pathlib import Path

import pytest
from helpers import fusion, fusion_json
from rosbags.rosbag2 import Reader, Writer

from fusion_nodes.bags.types import Types

OLD = Path(__file__).parent / "0.1.0"


def commits(lines):
    return [(each["action"], each["target"]) for each in lines if each["decision"] == "commit"]


@pytest.fixture
def migrated(capsys, tmp_path):
    assert fusion(capsys, "migrate", OLD, tmp_path / "new")[0] == 0
    return tmp_path / "new"


def test_it_replays_as_it_is_and_the_same_once_migrated(capsys, migrated):
    lines = fusion_json(capsys, "replay", OLD)
    assert commits(lines) and lines == fusion_json(capsys, "replay", migrated)


def test_it_replays_without_its_definitions(capsys, tmp_path):
    with Reader(OLD) as reader, Writer(tmp_path / "bare", version=8) as writer:
        copies = {
            each.id: writer.add_connection(each.topic, each.msgtype, msgdef="", rihs01=each.digest)
            for each in reader.connections
        }
        for connection, time, raw in reader.messages():
            writer.write(copies[connection.id], time, raw)
    assert fusion_json(capsys, "replay", tmp_path / "bare") == fusion_json(capsys, "replay", OLD)


def test_every_message_is_kept_with_todays_type(migrated):
    types = Types()
    with Reader(OLD) as old, Reader(migrated) as new:
        assert [(c.topic, t) for c, t, _ in old.messages()] == [
            (c.topic, t) for c, t, _ in new.messages()
        ]
        for each in new.connections:
            types.messages.type_of(each.msgtype)
            assert each.digest == types.store.hash_rihs01(each.msgtype)


def test_ros_itself_reads_the_migrated_bytes(migrated):
    serialization = pytest.importorskip("rclpy.serialization", reason="ROS 2 is absent")
    from fusion_nodes.ros.runtime import message_type

    with Reader(migrated) as reader:
        last = {
            each.topic: serialization.deserialize_message(
                bytes(raw), message_type(each.msgtype.replace("/msg/", "/"))
            )
            for each, _, raw in reader.messages()
        }
    assert (last["/sim/truth"].steps, last["/sim/truth"].has_destination_pose) == (1, False)
    assert last["/cues/objects"].objects[0].orientation.w == 1
    assert last["/cues/speech"].transcripts and not last["/cues/speech"].word_starts


def test_nothing_is_overwritten(capsys, migrated):
    assert "exists already" in fusion(capsys, "migrate", OLD, migrated)[2]
