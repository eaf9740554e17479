"""What every version of a Themis file holds."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.files.onnx_file import Network
from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.gallery import Gallery
from fusion_nodes.identity.judges import Sample, Verdict

KIND, VERSION = "identity", 2

_TOP_DIMENSIONS = 5


class ThemisModel(ABC):
    name = "themis"

    def __init__(self, network: Network) -> None:
        self._session, card, _ = network
        self.sizes: dict[str, int] = card["sizes"]
        self.extractors: dict[str, str] = card["extractors"]
        self.simulated, self.trained_on = card["simulated"], card["trained_on"]
        # Score fusion from the same training people, to be compared with.
        self.baseline = Calibration(**card["baseline"]) if "baseline" in card else None
        self._enrolled = lru_cache(maxsize=32)(self._templates)

    def check(self, modality: str, size: int | None, extractor: str) -> None:
        if modality not in self.sizes:
            raise BadInput(f"The model has no '{modality}'. It has {', '.join(self.sizes)}.")
        if (size, extractor) != (self.sizes[modality], self.extractors[modality]):
            raise BadInput(
                f"The model's weights fit only {self.sizes[modality]} values of {modality} from "
                f"'{self.extractors[modality]}'."
            )

    def judge(
        self, gallery: Gallery | None, samples: Mapping[str, Sample], belief: Any = None
    ) -> tuple[Verdict | None, Any]:
        if not (gallery and gallery.records):
            return None, belief
        names = tuple(it for it in self.sizes if it in samples and it in gallery.templates)
        own = {
            name: samples[name] if name in samples else Sample(np.zeros(size, np.float32))
            for name, size in self.sizes.items()
        }
        return self._judge(gallery, own, names, belief) if names else (None, belief)

    @abstractmethod
    def _judge(
        self, gallery: Gallery, samples: Mapping[str, Sample], names: tuple[str, ...], belief: Any
    ) -> tuple[Verdict, Any]:
        """`samples` has every modality in order, and `names` those that count."""

    @abstractmethod
    def _templates(self, gallery: Gallery, names: tuple[str, ...]) -> Any:
        """As the network sees them through these modalities."""

    def _rows(self, gallery: Gallery, names: tuple[str, ...]) -> list[Any]:
        count = len(gallery.records)
        return [
            gallery.templates[name] if name in names else np.zeros((count, size), np.float32)
            for name, size in self.sizes.items()
        ]


def as_input(samples: Mapping[str, Sample]) -> tuple[Any, Any]:
    """One row of features, and one of log variances."""
    features = np.concatenate([each.values for each in samples.values()])
    return features[None], np.array([[each.log_variance for each in samples.values()]], np.float32)


def largest(parts: Any) -> dict[int, float]:
    return {at: float(parts[at]) for at in np.argsort(-np.abs(parts))[:_TOP_DIMENSIONS].tolist()}
