from dataclasses import replace

import numpy as np
import pytest
from helpers import fusion
from numpy.testing import assert_allclose

from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import bag_writer
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.sampler import Recording, Streams, described
from fusion_nodes.rps.settings import RpsTraining

torch = pytest.importorskip("torch", reason="torch is absent; use ./run test")

from fusion_nodes.training.rps import RpsTrainer  # noqa: E402
from fusion_nodes.training.rps_report import assess  # noqa: E402

QUICK = RpsTraining(
    latent=("4",),
    hidden=16,
    gru=16,
    encoder_epochs=6,
    mapper_epochs=6,
    mapper_rate=0.01,
    encoder_rate=0.01,
)


def streams(shared, names=("a", "b", "c")):
    """Three sensors that see the same slow signal, or only noise."""
    random, recordings = np.random.default_rng(0), []
    for number in range(20):
        times = np.arange(100) / 10
        signal = np.sin(times[:, None] + random.uniform(0, 6))
        inputs = {name: shared * signal + random.normal(0, 0.1, (100, 2)) for name in names}
        recordings.append(Recording(str(number), "", times, inputs, signal))
    return Streams(described({name: ["x", "y"] for name in names}, recordings), ["out"], recordings)


def saved(network, path):
    path.write_bytes(network.onnx())
    return RpsModel(path)


@pytest.mark.parametrize("shared", [0, 1])
def test_coherence_is_real_and_missing_modalities_are_filled_in(shared):
    trainer = RpsTrainer(streams(shared), QUICK)
    trainer.fit()
    found = assess(trainer)
    assert (
        all(abs(each) < 0.03 for each in found["shuffled"].values())
        and found["contraction"][1] < 0.9 + 1e-5
    )
    assert all(each > 0.7 if shared else abs(each) < 0.03 for each in found["coherence"].values())
    assert all((each["out"] < 0.15) == bool(shared) for each in found["errors"].values())


@pytest.mark.parametrize("more", [{}, {"layers": 2, "ema_time": 2.0}, {"fixed_point": False}])
def test_the_exported_model_matches_torch(tmp_path, more):
    network = RpsTrainer(
        streams(1), replace(QUICK, encoder_epochs=1, mapper_epochs=1, **more)
    ).fit()
    model, features, mask = (
        saved(network, tmp_path / "m.onnx"),
        torch.randn(1, 30, 6),
        (torch.rand(1, 30, 3) < 0.7).float(),
    )
    with torch.no_grad():
        latents = network.settle(network.encode(network.standardised(features)), mask)
        expected = (
            network.map(latents, mask, torch.zeros(1, 30, 1), None)[0] * network.control_scale
            + network.control_mean
        )
    found = [
        model.step(row.numpy(), tuple(present.bool().tolist()))[0]
        for row, present in zip(features[0], mask[0], strict=True)
    ]
    assert_allclose(found, expected[0], atol=1e-5)


@pytest.mark.parametrize("stage", ["encoders", "mapper"])
def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch, stage):
    monkeypatch.setattr("fusion_nodes.training.epochs._SAVE_PERIOD", 0)

    def interrupt(line):
        if line.startswith(f"{stage}: epoch 3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        RpsTrainer(streams(1), QUICK).fit(interrupt, tmp_path / "checkpoint")
    said = []
    resumed = RpsTrainer(streams(1), QUICK).fit(said.append, tmp_path / "checkpoint")
    assert (
        said[0] == f"{stage}: resuming after epoch 3"
        and resumed.onnx() == RpsTrainer(streams(1), QUICK).fit().onnx()
    )


def test_adapting_to_a_new_sensor_keeps_the_translators(tmp_path):
    old = saved(RpsTrainer(streams(1), QUICK).fit(), tmp_path / "old.onnx")
    trainer = RpsTrainer(
        streams(1, ("new", "a", "c")), replace(QUICK, gru=99), base=tmp_path / "old.onnx"
    )
    assert trainer.network.gru.weight_hh_l0.std() > 0.15  # the trained mapper, not a fresh one
    new = saved(trainer.fit(), tmp_path / "new.onnx")
    assert list(new.card.modalities) == ["a", "new", "c"] and trainer.errors() < 0.15
    assert_allclose(new.fixed_point.translator, old.fixed_point.translator)


def test_training_from_a_bag_with_streams_at_their_own_rates(capsys, tmp_path):
    types = Types()
    make, header = types.messages.type_of, types.messages.header
    with bag_writer(tmp_path / "bag", types) as write:
        for tick in range(3000):
            now, value = 100 + tick / 50, float(np.sin(tick / 40))
            imu = make("sensor_msgs/Imu")(
                header=header(now, "wrist"),
                angular_velocity=types.messages.vector((value, 0, 0), "geometry_msgs/Vector3"),
            )
            write("/imu", imu, now)
            if tick % 5 == 0:
                write("/grip", make("std_msgs/Float32")(data=value), now + 0.001)
                write(
                    "/joints",
                    make("sensor_msgs/JointState")(name=["elbow"], position=[value / 2]),
                    now + 0.002,
                )
    settings = [
        f"--set={each}" for each in ("encoder_epochs=3", "mapper_epochs=5", "mapper_rate=0.01")
    ]
    status, output, errors = fusion(
        capsys,
        "rps",
        "train",
        tmp_path / "bag",
        "-o",
        tmp_path / "m.onnx",
        "--input",
        "arm=/imu",
        "--input",
        "grip=/grip",
        "--target",
        "/joints",
        *settings,
    )
    card = RpsModel(tmp_path / "m.onnx").card
    assert status == 0 and "coherence" in output and "without grip" in output, errors
    assert (
        card.period,
        list(card.controls),
        card.modalities["arm"].type,
        card.modalities["arm"].frame,
    ) == (pytest.approx(0.02), ["elbow"], "sensor_msgs/Imu", "wrist")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["bag", "m.onnx"]


@pytest.mark.parametrize(
    ("step", "more", "words"),
    [(50, [], "in seconds"), (0.05, ["--from", "old.onnx", "--set", "alpha=0.5"], "keeps that")],
)
def test_what_would_silently_go_wrong_is_refused(capsys, tmp_path, step, more, words):
    table = tmp_path / "table.csv"
    table.write_text(
        "time,a.x,b.x,control.c\n" + "".join(f"{n * step},{n},1,{n}\n" for n in range(200))
    )
    assert words in fusion(capsys, "rps", "train", table, "-o", tmp_path / "new.onnx", *more)[2]
