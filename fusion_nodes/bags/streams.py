"""A bag as one recording, for training RPS."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fusion_nodes.bags.bus import BagBus
from fusion_nodes.bags.reader import open_bag
from fusion_nodes.bags.replay import listed
from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath
from fusion_nodes.inputs.features import FEATURE_TYPES, FeatureType
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.rps.sampler import Recording, Streams, described
from fusion_nodes.rps.settings import TWIST_AXES

_TARGETS = "control"


def _twist(twist: Any) -> dict[str, float]:
    return dict(zip(TWIST_AXES, (*xyz(twist.linear), *xyz(twist.angular)), strict=True))


_TARGET_TYPES = FEATURE_TYPES | {
    each.name: each
    for each in (
        FeatureType(
            "fusion_msgs/Control",
            lambda each: dict(zip(each.names, each.values.tolist(), strict=False)),
        ),
        FeatureType("geometry_msgs/Twist", _twist),
        FeatureType("geometry_msgs/TwistStamped", lambda each: _twist(each.twist)),
    )
}


class _Track:
    """One topic's samples by arrival, as the node would time them. The first names the features."""

    def __init__(self, kind: FeatureType) -> None:
        self.kind, self.frame = kind, ""
        self.features: list[str] = []
        self.samples: dict[float, list[float]] = {}
        self.dropped = 0

    def take(self, message: Any, now: float) -> None:
        try:
            if not self.features:
                first = self.kind.read(message)
                self.features = (
                    [f"v{at}" for at in range(len(first))]
                    if isinstance(first, list)
                    else list(first)
                )
                self.frame = message.header.frame_id if hasattr(message, "header") else ""
            values = self.kind.values(message, self.features)
        except BadInput:
            values = []
        if values and len(values) == len(self.features) and np.isfinite(values).all():
            self.samples[now] = values
        else:
            self.dropped += 1


def bag_streams(
    path: FilePath, inputs: Mapping[str, str], target: str
) -> tuple[Streams, list[str]]:
    """With notes for the user. `inputs` gives each modality's topic; by default, /streams/*."""
    with open_bag(path) as bag:
        bus, tracks = BagBus(bag, "", 0.0), {}
        inputs = inputs or {
            topic.rpartition("/")[2]: topic for topic in bag.connections if "/streams/" in topic
        }
        if not (inputs and target):
            raise BadInput(
                f"{path}: name topics with --input NAME=TOPIC and --target TOPIC. "
                f"It has:\n{listed(bag)}"
            )
        for name, topic in {**inputs, _TARGETS: target}.items():
            connection = bag.connections.get(bus.resolve(topic))
            known = _TARGET_TYPES if name == _TARGETS else FEATURE_TYPES
            kind = known.get(connection.msgtype.replace("/msg/", "/")) if connection else None
            if kind is None:
                raise BadInput(
                    f"{path}: {topic} is not a topic of {', '.join(known)}. It has:\n{listed(bag)}"
                )
            tracks[name] = _Track(kind)
            bus.subscribe(topic, kind.name, tracks[name].take)
        for connection, nanoseconds, raw in bag.messages(bus.wants):
            bus.deliver(connection.topic, raw, nanoseconds * 1e-9)
    notes = [
        f"{path}: {each.dropped} bad {name} messages were left out."
        for name, each in tracks.items()
        if each.dropped
    ]
    notes += [f"{path}: {problem}" for problem in (*bag.problems, *bus.problems)]

    times = np.array(sorted({time for each in tracks.values() for time in each.samples}))
    columns = {}
    for name, each in tracks.items():
        if not each.samples:
            raise BadInput(f"{path}: there is no usable {name} message.")
        columns[name] = np.full((len(times), len(each.features)), np.nan)
        columns[name][np.searchsorted(times, list(each.samples))] = list(each.samples.values())
    targets, controls = columns.pop(_TARGETS), tracks.pop(_TARGETS).features
    recordings = [Recording(Path(path).name, "", times - times[0], columns, targets)]
    modalities = {
        name: replace(each, type=tracks[name].kind.name, frame=tracks[name].frame)
        for name, each in described(
            {name: each.features for name, each in tracks.items()}, recordings
        ).items()
    }
    return Streams(modalities, controls, recordings), notes
