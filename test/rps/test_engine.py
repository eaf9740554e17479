"""The fixed point and the safety rules, with the shipped model and no torch."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import ROOT, fusion, write_head_table
from numpy.testing import assert_allclose

from fusion_nodes import BadInput
from fusion_nodes.files.onnx_file import sealed
from fusion_nodes.inputs.features import feature_type
from fusion_nodes.rps.engine import RpsEngine
from fusion_nodes.rps.fixed_point import FixedPoint
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.settings import build_rps_settings
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.sim.table import EYES, HAND

HEAD = ROOT / "config" / "sim_head.onnx"
LEFT, RIGHT = [-0.82, 0.41, -0.4], [-0.82, -0.41, -0.4]
DRIVES = {"twist.axes": ["angular_z: pan"], "trajectory.joints": ["neck: tilt"]}


@pytest.fixture(params=range(10))
def problem(request):
    random = np.random.default_rng(request.param)
    sizes = random.integers(1, 6, 3).tolist()
    translator = random.normal(size=(sum(sizes),) * 2)
    return FixedPoint(
        0.9 * translator / np.linalg.norm(translator, 2), sizes, random.uniform(0.05, 0.9)
    ), random


def test_iteration_contracts_to_the_closed_form_for_every_mask(problem):
    fixed_point, random = problem
    encoded = random.normal(size=sum(fixed_point.sizes))
    for present in product([True, False], repeat=3):
        exact, rate = fixed_point.resolvent(present) @ encoded, fixed_point.contraction(present)
        early, later = (fixed_point.iterate(encoded, present, steps, 0) for steps in (3, 4))
        assert rate <= 0.9 + 1e-12 and later.residual <= rate * early.residual + 1e-12
        assert np.linalg.norm(early.latent - exact) <= early.bound + 1e-12
        assert_allclose(fixed_point.iterate(encoded, present, 1000, 1e-12).latent, exact, atol=1e-9)


def test_perturbation_and_missing_modality_bounds(problem):
    fixed_point, random = problem
    encoded, nudge = random.normal(size=(2, sum(fixed_point.sizes)))
    everything, some = [True] * 3, [False, True, True]
    whole, gain = (
        fixed_point.resolvent(everything),
        (1 - fixed_point.alpha) / (1 - fixed_point.contraction(everything)),
    )
    assert np.linalg.norm(whole @ nudge) <= gain * np.linalg.norm(nudge) + 1e-12
    # Losing a modality costs at most how badly the others predicted it.
    latent, lost = whole @ encoded, slice(fixed_point.sizes[0])
    surprise = np.linalg.norm((encoded - fixed_point.translator @ latent)[lost])
    bound = (1 - fixed_point.alpha) * surprise / (1 - fixed_point.contraction(some))
    assert np.linalg.norm(fixed_point.resolvent(some) @ encoded - latent) <= bound + 1e-12
    assert not fixed_point.resolvent(some)[:, lost].any()


class Rig:
    def __init__(self, **given):
        model = RpsModel(HEAD)
        given = {name.replace("__", "."): value for name, value in given.items()}
        self.engine, self.now = (
            RpsEngine(model, build_rps_settings(Parameters(given), model.card)),
            0.0,
        )

    def run(self, seconds, neck=None, heard=True, **samples):
        ticks = []
        for _ in range(round(seconds * 100)):
            self.now += 0.0100001
            for name, values in samples.items():
                self.engine.add(name, values, self.now)
            self.engine.measure({} if neck is None else {"neck": neck}, self.now)
            if heard:
                self.engine.hear_intent_node(self.now)
            ticks.append(self.engine.advance(self.now))
        return ticks


@pytest.mark.parametrize("source", ["gaze", "pointing"])
def test_the_head_tracks_with_either_ray(source):
    rig = Rig()
    origin = np.array(EYES if source == "gaze" else HAND)
    rays = [(0.6, side, 0.78) - origin for side in (0.45, -0.45)]
    left, right = (rig.run(1.5, **{source: ray / np.linalg.norm(ray)})[-1] for ray in rays)
    assert left.valid and left.controls["pan"] > 0.3 and right.controls["pan"] < -0.2
    assert left.present == (source == "gaze", source == "pointing")


def test_a_quick_stream_does_not_quicken_the_model(monkeypatch):
    rig, steps = Rig(), []
    step = rig.engine.model.step
    monkeypatch.setattr(rig.engine.model, "step", lambda *given: steps.append(1) or step(*given))
    rig.run(10, gaze=[-1.0, 0.0, 0.0])
    assert len(steps) == pytest.approx(10 / rig.engine.model.card.period, abs=1)


def test_a_joint_is_found_whatever_its_case():
    state = SimpleNamespace(name=["HeadYaw"], position=np.array([0.3]), velocity=np.zeros(0))
    assert feature_type("JointState").values(state, ["headyaw"]) == [0.3]


def test_outputs_are_finite_clamped_and_rate_limited_whatever_comes():
    rig, random = Rig(control__pan__max=0.2, control__pan__max_rate=1.5), np.random.default_rng(0)
    ticks = [
        tick
        for _ in range(100)
        for tick in rig.run(0.05, gaze=random.normal(size=3) * 10.0 ** random.integers(-3, 25))
    ]
    pans = np.array([tick.controls["pan"] for tick in ticks])
    assert pans.max() <= 0.2 and np.abs(np.diff(pans)).max() <= 1.5 * 0.0101 and np.ptp(pans) > 0.1
    for bad in ([np.nan, 0, 0], [1e300, 0, 0], [1.0]):
        with pytest.raises(BadInput):
            rig.engine.add("gaze", bad, rig.now)


def test_actuators_start_disabled_and_ramp_from_the_measured_joint():
    rig = Rig(**DRIVES, control__tilt__max_rate=1)
    assert all(tick.commands is None for tick in rig.run(1, gaze=LEFT))
    with pytest.raises(BadInput, match="'neck'"):
        rig.engine.enable(rig.now)
    rig.run(0.1, 1.0, gaze=LEFT)
    rig.engine.enable(rig.now)
    commands = [tick.commands for tick in rig.run(0.5, 1.0, gaze=LEFT)]
    assert_allclose([each["tilt"] for each in commands], 1 - 0.01 * np.arange(1, 51), atol=1e-4)
    assert 0 < commands[0]["pan"] < 0.1 < commands[-1]["pan"]


@pytest.mark.parametrize(
    ("settings", "left"), [({}, {}), ({"pointing__required": True}, {"gaze": LEFT})]
)
def test_stale_inputs_zero_velocities_at_once_and_hold_positions(settings, left):
    rig = Rig(**DRIVES, **settings)
    rig.run(0.1, 0.0)
    rig.engine.enable(rig.now)
    rig.run(1, 0.0, gaze=LEFT, pointing=LEFT)
    ticks = rig.run(0.5, 0.0, **left)
    first = [tick.valid for tick in ticks].index(False)
    assert first < 25 and ticks[first - 1].commands["pan"] > 0.3
    held = {"pan": 0.0, "tilt": ticks[first - 1].commands["tilt"]}
    assert all(
        tick.commands == held and tick.controls["pan"] == 0 and not tick.valid
        for tick in ticks[first:]
    )


@pytest.mark.parametrize(
    "cause", ["stop", "clock back", "clock forward", "joints lost", "intent lost"]
)
def test_disabling_sends_one_safe_command_and_lasts(cause):
    rig = Rig(**DRIVES)
    rig.run(0.1, 0.0)
    rig.engine.enable(rig.now)
    rig.run(1, 0.0, gaze=LEFT)
    rig.now += {"clock back": -50, "clock forward": 50}.get(cause, 0)
    if cause == "stop":
        rig.engine.stop()
    ticks = rig.run(2.5, None if cause == "joints lost" else 0.0, cause != "intent lost", gaze=LEFT)
    commands = [tick.commands for tick in ticks + rig.run(0.5, 0.0, gaze=LEFT)]
    last = commands.index(None) - 1
    assert (
        commands[last]["pan"] == 0
        and not any(commands[last + 1 :])
        and (last == 0 or cause.endswith("lost"))
    )


@pytest.mark.parametrize("drives", [{}, DRIVES])
def test_after_a_stop_controls_are_invalid_and_still_until_enabled(drives):
    rig = Rig(**drives, control__tilt__kind="position")
    before = rig.run(1, 0.0, gaze=LEFT)[-1]
    rig.engine.stop()
    ticks = rig.run(1, 0.0, gaze=RIGHT) + rig.run(1, 0.0)
    rig.now += 50
    ticks += rig.run(1, 0.0, gaze=RIGHT)
    still = {"pan": 0.0, "tilt": before.controls["tilt"]}
    assert before.valid and all(not tick.valid and tick.controls == still for tick in ticks)
    rig.engine.enable(rig.now)
    after = rig.run(1, 0.0, gaze=RIGHT)
    assert after[0].valid and after[-1].controls["pan"] < -0.2 < after[0].controls["pan"]


def test_a_stop_does_not_wait_for_a_slow_rate():
    rig = Rig(rate=1)
    rig.run(1.5, gaze=LEFT)
    rig.engine.stop()
    assert rig.engine.due <= rig.now and not rig.engine.advance(rig.now).valid


def test_actuators_need_an_intent_node_unless_there_is_declared_to_be_none():
    rig, alone = Rig(**DRIVES), Rig(**DRIVES, needs_intent_node=False)
    rig.engine.stop()
    rig.run(0.1, 0.0, False, gaze=LEFT)
    with pytest.raises(BadInput, match="needs_intent_node"):
        rig.engine.enable(rig.now)
    assert not rig.run(0.1, 0.0, False, gaze=LEFT)[-1].valid
    alone.run(0.1, 0.0, False)
    alone.engine.enable(alone.now)
    assert alone.run(5, 0.0, False, gaze=LEFT)[-1].commands["pan"] > 0.3


def test_only_a_control_declared_to_be_a_position_is_held():
    rig = Rig(control__tilt__kind="position")
    moving, stale = rig.run(1, gaze=LEFT)[-1].controls, rig.run(1)[-1].controls
    assert moving["pan"] > 0.3 and stale["pan"] == 0
    assert stale["tilt"] == pytest.approx(moving["tilt"], abs=0.05) and stale["tilt"] != 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"imu.topic": "imu"}, "made for the inputs gaze, pointing"),
        ({"gaze.type": "Imu"}, "the model wants x, y, z"),
        ({"twist.axes": ["linear_x: speed"]}, "no control 'speed'"),
        ({"control.pan.min": 0.5, "control.pan.max": 0.1}, "cannot be above"),
    ],
)
def test_settings_for_another_model_are_refused(given, words):
    with pytest.raises(BadInput, match=words):
        Rig(**given)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (
            lambda data: sealed(
                data.replace(b'"translator": [[0.0', b'"translator": [[9.0').replace(
                    b'"translator": [[-0.0', b'"translator": [[-9.0'
                )
            ),
            "not contractive",
        ),
        (lambda data: sealed(data.replace(b'"version": 1', b'"version": 2')), "version 1"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, damage, words):
    (tmp_path / "bad.onnx").write_bytes(damage(HEAD.read_bytes()))
    with pytest.raises(BadInput, match=words):
        RpsModel(tmp_path / "bad.onnx")


def test_run_is_causal_and_keeps_text_as_text(capsys, tmp_path):
    table = tmp_path / "head.csv"
    write_head_table(capsys, table, duration=10, seed=9)
    status, whole, errors = fusion(capsys, "rps", "run", HEAD, table)
    assert (
        status == 0
        and whole.startswith("sequence,time,control.pan,control.tilt\n")
        and float(errors.split()[5]) < 0.05
    )
    lines = table.read_text().splitlines()
    table.write_text("\n".join([lines[0], *("=x" + line[1:] for line in lines[1:100])]))
    assert fusion(capsys, "rps", "run", HEAD, table)[1].splitlines()[1:] == [
        "'=x" + line[1:] for line in whole.splitlines()[1:100]
    ]
    table.write_text("time,gaze.x,gaze.y,gaze.z\n0,1,0,0\n")
    assert "--without pointing" in fusion(capsys, "rps", "run", HEAD, table)[2]
