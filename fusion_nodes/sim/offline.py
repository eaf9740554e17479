"""The simulator and the engine together, as fast as they will go."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.results import Decision
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import Simulator


def converse(
    engine: Engine, settings: SimSettings, duration: float, start: float = 1000.0
) -> Iterator[tuple[float, str, Any]]:
    """Everything that happens, as (time, "cue" | "truth" | "result", item)."""
    simulator, now = Simulator(settings, start), start
    while now < start + duration:
        for item in simulator.advance(now):
            if isinstance(item, Decision):
                yield now, "truth", item
            else:
                yield now, "cue", item
                with suppress(
                    BadInput
                ):  # as in the node: one that is too late, or for another node
                    engine.add(item, now)
        for result in engine.advance(now):
            yield now, "result", result
            if isinstance(result, Decision):
                simulator.hear(result, now)
        now = max(now, min(simulator.due, engine.due))
