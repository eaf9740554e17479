"""Simulated stream tables for RPS, as rows of named cells."""

from collections.abc import Iterator
from math import pi
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.events import Ray
from fusion_nodes.inputs.features import ray_features
from fusion_nodes.sim import SIMULATED
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import Simulator
from fusion_nodes.sim.table import head_angles

_RATE = 100  # Hz, of a performance


def head_rows(sequences: int, duration: float, seed: int) -> Iterator[dict[str, Any]]:
    """Gaze and pointing at the tabletop, and the pan and tilt at which the robot would see the
    same."""
    for sequence in range(sequences):
        simulator = Simulator(
            SimSettings(seed=seed * 10_000 + 3 * sequence, pointing_share=0.8, blinks=0.2), 0.0
        )
        for tick in range(round(duration * 30)):
            row: dict[str, Any] = {
                "sequence": sequence,
                "group": f"{SIMULATED} {sequence}",
                "time": tick / 30,
            }
            rays = {
                each.source: ray_features(each)
                for each in simulator.advance(tick / 30 + 1e-9)
                if isinstance(each, Ray)
            }
            for source in ("gaze", "pointing"):
                row |= {
                    f"{source}.{axis}": rays[source][axis] if source in rays else ""
                    for axis in "xyz"
                }
            yield row | dict(
                zip(("control.pan", "control.tilt"), head_angles(simulator.attention), strict=True)
            )


def performance_rows(
    sequences: int, duration: float, seed: int, noise: float = 0.05
) -> Iterator[dict[str, Any]]:
    """The RPS paper's dancer: motion, heart rate, rhythm and context, driving seven musical
    controls."""
    for sequence in range(sequences):
        columns = _performance(
            np.random.default_rng([seed, sequence]), round(duration * _RATE), noise
        )
        for tick, values in enumerate(np.stack(list(columns.values()), axis=1).tolist()):
            heading = {
                "sequence": sequence,
                "group": f"{SIMULATED} {sequence}",
                "time": tick / _RATE,
            }
            yield heading | dict(zip(columns, values, strict=True))


def _performance(random: np.random.Generator, count: int, noise: float) -> dict[str, Array]:
    times = np.arange(count) / _RATE

    def drift(seconds: float) -> Array:
        """Smooth noise from 0 to 1, eased between random knots as Perlin's is."""
        whole, part = np.divmod(times / seconds, 1)
        knots = random.random(int(whole[-1]) + 2)
        ease = part * part * (3 - 2 * part)
        return knots[whole.astype(int)] * (1 - ease) + knots[whole.astype(int) + 1] * ease

    section = drift(20)
    drive = np.sin(2 * pi * (times / 8 + random.random()))
    energy = np.clip(
        0.45 * section + 0.35 * drift(2) + 0.1 * drift(0.5) + 0.15 * drive + 0.05, 0, 1
    )
    tempo = 90 + 40 * drift(15) + 20 * section
    phase = 2 * pi * np.cumsum(tempo / 60 / _RATE)
    effort, lagged = np.empty(count), float(energy[0])
    for tick, (now, jolt) in enumerate(
        zip(energy.tolist(), random.normal(0, 0.001, count).tolist(), strict=True)
    ):
        effort[tick] = lagged = lagged + (now - lagged) / (5 * _RATE) + jolt
    sway = energy * np.sin(phase)
    inputs = {
        "motion.energy": energy,
        "motion.hip": pi / 4 * sway,
        "motion.hip_speed": energy * np.cos(phase),
        "motion.bounce": energy * np.cos(2 * phase),
        "heart.rate": 60 + 130 * effort,
        "heart.trend": energy - effort,
        "rhythm.tempo": tempo,
        "rhythm.sine": np.sin(phase),
        "rhythm.cosine": np.cos(phase),
        "context.section": section,
    }
    inputs = {
        name: each + random.normal(0, noise * each.std(), count) for name, each in inputs.items()
    }
    inputs["motion.hip"] = inputs["motion.hip"].clip(-pi / 4, pi / 4)
    inputs["heart.rate"] = inputs["heart.rate"].clip(60, 190)
    controls = {
        "tempo_scale": 0.75 + 0.75 * (tempo - 90) / 60,
        "swing": 0.6 * np.abs(sway),
        "density": energy,
        "tension": effort.clip(0, 1),
        "brightness": (energy + section) / 2,
        "fx_send": 1 - section,
        "accent": energy * np.maximum(np.cos(phase), 0) ** 2,
    }
    return inputs | {f"control.{name}": each for name, each in controls.items()}
