"""Steps the model at its own period, and gives safe controls at a steady rate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.rps.limits import Limiter
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.sampler import Sampler
from fusion_nodes.rps.settings import RpsSettings

_LONGEST_WAIT = 0.05  # s by which a step trails its time, for samples on their way
_MOST_CATCHING_UP = 5  # steps
_JOINTS_AGE = 0.5  # s
_CLOCK_JUMP = 0.5  # s
_LARGEST = 1e30


@dataclass
class Tick:
    controls: Mapping[str, float]
    valid: bool
    present: tuple[bool, ...]
    latent: Any  # None while not valid
    commands: Mapping[str, float] | None  # for actuators; None while they are disabled


class RpsEngine:
    def __init__(self, model: RpsModel, settings: RpsSettings) -> None:
        self.model, self.settings = model, settings
        rests = {name: each.rest for name, each in model.card.controls.items()}
        self._controls = Limiter(rests)
        self._actuators: Limiter | None = None
        self._halting: Limiter | None = None  # gives one last, safe command
        self.stopped = False
        self.why_disabled = "They have not been enabled."
        self._ticked, self._next_tick = -inf, -inf
        self._forget()

    def _forget(self) -> None:
        self._sampler = Sampler(self.model.card.modalities)
        self._joints: dict[str, tuple[float, float]] = {}
        self._intent_heard = -inf
        self._rest()

    def _rest(self) -> None:
        self.model.reset()
        self._next_step = inf
        self._goals: dict[str, float] | None = None
        self._latent: Any = None

    @property
    def due(self) -> float:
        return -inf if self._halting else min(self._next_tick, self._next_step + self._wait)

    @property
    def enabled(self) -> bool:
        return self._actuators is not None

    def add(self, modality: str, values: Sequence[float], now: float) -> None:
        wanted = len(self.model.card.modalities[modality].features)
        if len(values) != wanted:
            raise BadInput(f"It has {len(values)} values, and the model was made for {wanted}.")
        if not sum(map(abs, values)) < _LARGEST:
            raise BadInput("A value is NaN or infinite.")
        self._sampler.add(modality, values, now)
        if self._next_step == inf:  # the first sample sets the steps' phase
            self._next_step = now

    def measure(self, positions: Mapping[str, float], now: float) -> None:
        for joint in self.settings.joints.keys() & positions.keys():
            if isfinite(positions[joint]):
                self._joints[joint] = positions[joint], now

    def hear_intent_node(self, now: float) -> None:
        self._intent_heard = now

    def enable(self, now: float) -> None:
        """Ends a stop. Actuator commands start from the measured joints, and from rest."""
        settings = self.settings
        if settings.joints or settings.twist_axes:
            if hazard := self._hazard(now):
                raise BadInput(hazard)
            measured = {
                control: self._joints[joint][0] for joint, control in settings.joints.items()
            }
            start = dict.fromkeys(settings.twist_axes.values(), 0.0) | measured
            self._actuators = self._actuators or Limiter(start)
        self.stopped = False

    def stop(self) -> None:
        """Every output is still from now until `enable`."""
        self.disable("A STOP decision came.")
        self.stopped, self._next_tick = True, -inf

    def disable(self, why: str) -> None:
        self._halting, self._actuators = self._actuators or self._halting, None
        self.why_disabled = why

    def advance(self, now: float) -> Tick | None:
        if (
            self._ticked > -inf
            and not -_CLOCK_JUMP < now - self._ticked < _CLOCK_JUMP + 1 / self.settings.rate
        ):
            self.disable("The clock jumped, or the node stalled.")
            self._forget()
            self._next_tick = self._ticked = -inf
        self._step(now)
        if now < self._next_tick and not self._halting:
            return None
        period = 1 / self.settings.rate
        self._next_tick = min(max(self._next_tick + period, now + period / 2), now + period)
        present = self._sampler.present(now - self._wait)
        if self._goals is not None and not self._enough(present):
            self._rest()
        if self._actuators and (hazard := self._hazard(now)):
            self.disable(hazard)
        return self._tick(present, now)

    def finish(self, now: float) -> Tick:
        """The last outputs of a node that is stopping, or is being deactivated."""
        self.disable("The node was stopped.")
        self._forget()
        return self._tick(self._sampler.present(now), now)

    @property
    def _wait(self) -> float:
        return min(self.model.card.period / 2, _LONGEST_WAIT)

    def _step(self, now: float) -> None:
        period = self.model.card.period
        self._next_step = max(self._next_step, now - _MOST_CATCHING_UP * period)
        while now >= self._next_step + self._wait:
            self._sampler.max_ages = self.settings.max_ages
            present = self._sampler.present(self._next_step)
            if not self._enough(present):
                self._rest()
                return
            controls, self._latent = self.model.step(self._sampler.features, present)
            self._goals = dict(zip(self.model.card.controls, controls.tolist(), strict=True))
            self._next_step += period
            if not isfinite(sum(self._goals.values())):
                self._rest()

    def _enough(self, present: tuple[bool, ...]) -> bool:
        inputs = self.settings.inputs.values()
        return any(present) and all(
            here or not each.required for here, each in zip(present, inputs, strict=True)
        )

    def _hazard(self, now: float) -> str:
        """Why the actuators must not run, if they must not."""
        settings = self.settings
        for joint in settings.joints:
            if not 0 <= now - self._joints.get(joint, (0.0, -inf))[1] <= _JOINTS_AGE:
                return (
                    f"There is no recent position for the joint '{joint}'. "
                    "Check trajectory.joint_states."
                )
        silence = now - self._intent_heard
        if settings.needs_intent_node and not 0 <= silence <= settings.intent_timeout:
            return (
                "No intent node is alive to hear a stop. Start one, "
                "or set needs_intent_node to false if this robot has none."
            )
        return ""

    def _tick(self, present: tuple[bool, ...], now: float) -> Tick:
        limits = self.settings.limits
        elapsed, self._ticked = min(max(now - self._ticked, 0), 2 / self.settings.rate), now
        goals, latent = (None, None) if self.stopped else (self._goals, self._latent)
        self._controls.follow(goals, limits, elapsed)
        self._controls.clamp(limits)
        actuators, halting, self._halting = self._halting or self._actuators, self._halting, None
        if actuators:
            # Not clamped: a joint that starts outside its limits is ramped in, not snapped.
            actuators.follow(None if halting else goals, limits, elapsed)
        commands = dict(actuators.values) if actuators else None
        return Tick(dict(self._controls.values), goals is not None, present, latent, commands)
