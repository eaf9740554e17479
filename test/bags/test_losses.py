"""Nothing in a bag is skipped in silence."""

import shutil

import pytest
import yaml
from helpers import ROOT, fusion, say, scene
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, Writer

from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import bag_writer

YOLO = "--set", "objects.type=yolo_msgs/DetectionArray", "--set", "pointing.topic="


def restated(bags, tmp_path, change):
    bag = shutil.copytree(bags / "mcap", tmp_path / "bag")
    document = yaml.safe_load((bag / "metadata.yaml").read_text())
    change(document["rosbag2_bagfile_information"])
    (bag / "metadata.yaml").write_text(yaml.dump(document))
    return bag


def test_metadata_that_describes_topics_otherwise_changes_nothing(capsys, bags, tmp_path):
    def change(stated):
        for each in stated["topics_with_message_count"]:
            each["topic_metadata"]["type_description_hash"] = "RIHS01_" + "1" * 64

    bag = restated(bags, tmp_path, change)
    assert fusion(capsys, "replay", bag) == fusion(capsys, "replay", bags / "mcap")


def test_what_was_read_is_compared_with_what_is_listed(capsys, bags, tmp_path):
    def change(stated):
        stated["relative_file_paths"].append("second.mcap")
        for each in stated["topics_with_message_count"]:
            each["message_count"] *= 2

    bag = restated(bags, tmp_path, change)
    for told in (fusion(capsys, "replay", bag)[2], fusion(capsys, "doctor", bag)[1]):
        assert "second.mcap is missing" in told and "that it lists on /cues/gaze" in told


@pytest.mark.parametrize("mode", [CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("metadata", [True, False])
def test_compressed_bags(capsys, bags, tmp_path, mode, metadata):
    writer = Writer(tmp_path / "bag", version=8)
    writer.set_compression(mode, CompressionFormat.ZSTD)
    with Reader(bags / "mcap") as reader, writer:
        copies = {
            it.id: writer.add_connection(
                it.topic, it.msgtype, msgdef=it.msgdef.data, rihs01=it.digest
            )
            for it in reader.connections
        }
        for connection, time, raw in reader.messages():
            writer.write(copies[connection.id], time, raw)
    if not metadata:
        (tmp_path / "bag" / "metadata.yaml").unlink()
    assert (
        fusion(capsys, "replay", tmp_path / "bag")[1] == fusion(capsys, "replay", bags / "db3")[1]
    )


@pytest.mark.parametrize(
    ("name", "command", "words"),
    [
        ("one_box_without_depth", "replay", "COMMIT"),
        ("track_id_changes", "replay", "COMMIT"),
        ("qos_differs_in_metadata", "replay", "COMMIT"),
        ("compressed_without_metadata", "replay", "COMMIT"),
        ("positions_too_small", "doctor", "units"),
    ],
)
def test_the_awkward_bags(capsys, name, command, words):
    bag = ROOT.parent / "shared" / "cases" / "bags" / name
    if not bag.exists():
        pytest.skip("the awkward bags are not beside the repository")
    assert words in fusion(capsys, command, bag, *YOLO)[1]


def test_the_doctors_advice_suits_a_bag(capsys, bags):
    arguments = "--set", "sources=[objects,speech,touch]", "--set", "touch.type=scores"
    found = fusion(capsys, "doctor", bags / "mcap", *arguments)[1]
    assert "the bag has no /cues/touch. Record it too" in found and "publish" not in found


def test_topics_that_were_written_with_no_slash(capsys, tmp_path):
    types = Types()
    with bag_writer(tmp_path / "bag", types) as write:
        for event in (scene(100), say("give me the bowl", 100)):
            write(f"cues/{event.source}", types.messages.event(event), 102)
    assert "COMMIT" in fusion(capsys, "replay", tmp_path / "bag")[1]
