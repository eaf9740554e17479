"""RPS on the real driver streams, and one step against eager torch"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import torch

from benchmarks.fitting import DATA
from benchmarks.timing import best_times, table
from fusion_nodes.cli.rps import controls_for
from fusion_nodes.rps.card import Card, ControlRange, Modality
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.settings import RpsTraining
from fusion_nodes.rps.stream_table import read_streams
from fusion_nodes.training.rps import RpsTrainer
from fusion_nodes.training.rps_network import RpsNetwork


def loaded(network):
    with TemporaryDirectory() as folder:
        (Path(folder) / "model.onnx").write_bytes(network.onnx())
        return RpsModel(Path(folder) / "model.onnx")


def error(model, streams, without=None):
    errors = []
    for each in streams.recordings:
        inputs = {name: values for name, values in each.inputs.items() if name != without}
        errors.append(np.abs(controls_for(model, replace(each, inputs=inputs)) - each.targets))
    return np.nanmean(np.concatenate(errors))


def driver_row(train, test, fixed_point):
    start = perf_counter()
    models = [
        loaded(RpsTrainer(train, RpsTraining(fixed_point=fixed_point), seed).fit())
        for seed in range(3)
    ]
    seconds = (perf_counter() - start) / 3
    errors = [
        np.mean([error(model, test, name) for model in models])
        for name in (None, *train.modalities)
    ]
    return "on" if fixed_point else "off", *(f"{each:.3f}" for each in errors), f"{seconds:.0f}"


@torch.no_grad()
def paper_network():
    sizes = {"motion": (6, 64), "heart": (2, 16), "rhythm": (3, 16), "context": (1, 8)}
    modalities = {
        name: Modality(["x"] * width, 1.0, latent) for name, (width, latent) in sizes.items()
    }
    controls = dict.fromkeys("abcdefg", ControlRange(0, 1, 0, 1))
    network = RpsNetwork(
        Card(modalities, controls, 0.01, 0.2, True, 128, 256, 2, 60.0, True)
    ).eval()
    network.translator.normal_()
    network.project(0.9)
    return network


def step_times(network):
    model, mask, state = loaded(network), torch.ones(4), torch.zeros(2 * 256 + 2 * 104)

    def eager(features):
        latent = encoded = network.encode(network.standardised(torch.from_numpy(features)))
        for _ in range(5):
            latent, before = 0.8 * encoded + 0.2 * (network.translator @ latent), latent
            if torch.dist(latent, before) <= 1e-6:
                break
        return network.mapped_step(latent, mask, state)[0].numpy()

    def ours(features):
        return model.step(features, (True,) * 4)[0]

    inputs = np.random.default_rng(0).normal(size=(200, 12)).astype(np.float32)
    with torch.no_grad():
        np.testing.assert_allclose(ours(inputs[0]), eager(inputs[0]), atol=1e-3)
        theirs, own = best_times([eager, ours], inputs)
    return f"{theirs * 1e6:.0f}", f"{own * 1e6:.0f}", f"{theirs / own:.1f}x"


def main():
    torch.set_num_threads(1)
    table(["eager torch (µs)", "ours (µs)", "ratio"], [step_times(paper_network())])
    if DATA.is_dir():
        train, test = (
            read_streams(DATA / "driver_streams" / f"{part}.csv.gz")[0]
            for part in ("train", "test")
        )
        print()
        header = [
            "fixed point",
            "error (rad)",
            *(f"without {name}" for name in train.modalities),
            "training (s)",
        ]
        table(header, (driver_row(train, test, each) for each in (True, False)))
