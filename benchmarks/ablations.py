"""RPS on the paper's synthetic performance, one setting changed at a time (all simulated)"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import table
from fusion_nodes.cli.main import main as fusion
from fusion_nodes.rps.settings import RpsTraining
from fusion_nodes.rps.stream_table import read_streams
from fusion_nodes.training.rps import RpsTrainer
from fusion_nodes.training.rps_report import assess

SHORT = {"encoder_epochs": 6, "mapper_epochs": 10, "mapper_rate": 0.003, "mirror": False}
CHANGES = [
    {},
    {"alpha": 0.05},
    {"alpha": 0.6},
    {"sigma_max": 0.3},
    {"sigma_max": 100.0},
    {"dropout": 0.0},
    {"noise": 0.0},
    {"noise": 0.3},
    {"fixed_point": False},
]


def row(streams, change):
    trainer = RpsTrainer(streams, RpsTraining(**SHORT, **change))
    network = trainer.fit()
    found, scale = assess(trainer), network.control_scale.numpy()
    errors = [np.mean(list(each.values()) / scale) for each in found["errors"].values()]
    numbers = (
        *(np.mean(list(found[key].values())) for key in ("coherence", "shuffled")),
        found["contraction"][1],
        errors[0],
        np.mean(errors[1:]),
    )
    return " ".join(f"{name}={value}" for name, value in change.items()) or "defaults", *(
        f"{each:.3f}" for each in numbers
    )


def main():
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "performance.csv")
        fusion(["rps", "generate", "performance", "-o", path, "--sequences", "20"])
        streams = read_streams(path)[0]
    table(
        [
            "change",
            "coherence",
            "shuffled",
            "worst contraction",
            "error (deviations)",
            "with one missing",
        ],
        (row(streams, each) for each in CHANGES),
    )
