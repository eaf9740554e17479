"""What an RPS model says about itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

KIND, VERSION = "rps", 1


@dataclass(frozen=True)
class Modality:
    features: Sequence[str]
    max_age: float  # s for which a sample holds
    latent: int = 0
    type: str = ""  # the message type and the frame, if it was trained from a bag
    frame: str = ""


@dataclass(frozen=True)
class ControlRange:
    """As seen in training."""

    low: float
    high: float
    rest: float
    speed: float  # per second


@dataclass(frozen=True)
class Card:
    modalities: Mapping[str, Modality]
    controls: Mapping[str, ControlRange]
    period: float  # s; the GRU and the moving average are wrong at any other
    alpha: float
    fixed_point: bool
    hidden: int
    gru: int
    layers: int
    ema_time: float
    simulated: bool

    @property
    def sizes(self) -> list[int]:
        return [each.latent for each in self.modalities.values()]

    @classmethod
    def of(cls, document: Mapping[str, Any]) -> "Card":
        values = {name: document[name] for name in cls.__dataclass_fields__}
        values["modalities"] = {
            name: Modality(**each) for name, each in values["modalities"].items()
        }
        values["controls"] = {
            name: ControlRange(**each) for name, each in values["controls"].items()
        }
        return cls(**values)
