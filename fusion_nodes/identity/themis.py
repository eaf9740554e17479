"""Themis: each modality is compared in a space of its own, and counts by its sample's quality."""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np

from fusion_nodes.files.onnx_file import Network, read_network
from fusion_nodes.files.text import FilePath
from fusion_nodes.identity.gallery import Gallery
from fusion_nodes.identity.judges import Sample, Verdict, objection, shares_of
from fusion_nodes.identity.themis_model import KIND, VERSION, ThemisModel, as_input, largest
from fusion_nodes.identity.themis_v1 import RecurrentThemis

_MOST_SUPPORT = log(19)  # a modality that is 95% sure of a stranger is a conflict all the same


class Themis(ThemisModel):
    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._weights: dict[str, float] = network.card["weights"]
        ends = np.cumsum(list(self.sizes.values())).tolist()
        self._columns = {
            name: slice(end - size, end)
            for (name, size), end in zip(self.sizes.items(), ends, strict=True)
        }

    def step(self, features: Any, log_variances: Any) -> list[Any]:
        """The network, on rows of float32. Gives directions, and the lines from cosine to odds."""
        return self._session.run(None, {"features": features, "log_variances": log_variances})

    def _judge(
        self, gallery: Gallery, samples: Mapping[str, Sample], names: tuple[str, ...], belief: Any
    ) -> tuple[Verdict, Any]:
        (probe,), slopes, intercepts = self.step(*as_input(samples))
        pairs = zip(slopes[0].tolist(), intercepts[0].tolist(), strict=True)
        lines = dict(zip(self.sizes, pairs, strict=True))
        templates, alone, parts = self._enrolled(gallery, names), {}, {}
        for name in names:
            own = probe[self._columns[name]]
            alone[name] = templates[name] @ (own * lines[name][0]) + lines[name][1]
            alone[name][gallery.lacking[name]] = 0
            parts[name] = alone[name] * (self._weights[name] * samples[name].trust)
        llrs: Any = sum(parts.values())
        best, said, dimensions = int(llrs.argmax()), dict[str, float](), np.zeros(len(probe))
        for name in names:
            if best in gallery.lacking[name]:
                said |= objection(name, alone[name], gallery)
                continue
            # The strongest of the others may be a fake, so only the rest can excuse a poor sample.
            others = sorted(float(each[best]) for other, each in parts.items() if other != name)
            said[name] = float(alone[name][best]) + min(max(sum(others[:-1]), 0), _MOST_SUPPORT)
            scale = lines[name][0] * self._weights[name] * samples[name].trust
            columns = self._columns[name]
            dimensions[columns] = probe[columns] * templates[name][best] * scale
        shares = shares_of({name: parts[name][best] for name in said})
        return Verdict(gallery.names, llrs, best, said, shares, largest(dimensions)), None

    def _templates(self, gallery: Gallery, names: tuple[str, ...]) -> Any:
        features = np.hstack(self._rows(gallery, names))
        directions = self.step(features, np.zeros((len(features), len(self.sizes)), np.float32))[0]
        return {name: directions[:, self._columns[name]].copy() for name in names}


def read_themis(path: FilePath) -> ThemisModel:
    network = read_network(path, KIND, VERSION)
    return (RecurrentThemis if network.card["version"] == 1 else Themis)(network)
