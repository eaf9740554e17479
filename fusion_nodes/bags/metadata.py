"""What a bag's metadata.yaml promises. The messages themselves are read without it."""

from collections import Counter
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import yaml
from rosbags.rosbag2.metadata import parse_qos


class Metadata(NamedTuple):
    files: list[Path]
    counts: Counter[str]  # of messages, by topic
    qos: dict[str, Any]  # what each topic's publishers offered
    problem: str = ""


def read_metadata(folder: Path) -> Metadata:
    """A recorder that was killed has written none."""
    try:
        stated = yaml.safe_load((folder / "metadata.yaml").read_bytes())
        stated = stated["rosbag2_bagfile_information"]
        files = [folder / PurePath(each).name for each in stated["relative_file_paths"]]
        counts, qos = Counter[str](), {}
        for each in stated["topics_with_message_count"]:
            topic = each["topic_metadata"]
            counts[topic["name"]] += each["message_count"]
            qos[topic["name"]] = parse_qos(topic.get("offered_qos_profiles", []))
        return Metadata(files, counts, qos)
    except FileNotFoundError:
        return Metadata([], Counter(), {}, "It has no metadata.yaml, so it may be truncated.")
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError):
        return Metadata([], Counter(), {}, "Its metadata.yaml is truncated or damaged.")
