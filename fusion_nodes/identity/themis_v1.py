"""Version 1 of a Themis file, in which a GRU mixes the modalities into one identity."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fusion_nodes.files.onnx_file import Network
from fusion_nodes.identity.gallery import Gallery
from fusion_nodes.identity.judges import Sample, Verdict, objection
from fusion_nodes.identity.themis_model import ThemisModel, as_input, largest

_INPUTS = "features", "log_variances", "trust", "belief"
_OUTPUTS = ["identity", "next_belief", "weights"]
_TEMPLATE_LOG_VARIANCE = -2.0


class RecurrentThemis(ThemisModel):
    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._head, self._bias = np.array(network.card["head"], np.float32), network.card["bias"]

    def _step(self, *inputs: Any) -> list[Any]:
        return self._session.run(_OUTPUTS, dict(zip(_INPUTS, inputs, strict=True)))

    def _judge(
        self, gallery: Gallery, samples: Mapping[str, Sample], names: tuple[str, ...], belief: Any
    ) -> tuple[Verdict, Any]:
        # The first row fuses them all, and each of the others is one modality alone.
        alone = np.array([[name == each for each in self.sizes] for name in names], np.float32)
        trusts = np.array([each.trust + 1e-6 for each in samples.values()], np.float32)
        trust = np.vstack([alone.sum(axis=0) * trusts, alone])
        beliefs = np.zeros((len(trust), len(self._head)), np.float32)
        beliefs[0] = 0 if belief is None else belief
        identities, beliefs, weights = self._step(*as_input(samples), trust, beliefs)

        probes, enrolled = identities * self._head, self._enrolled(gallery, names)
        strength = max(samples[name].trust for name in names)
        llrs = enrolled @ (probes[0] * strength) + self._bias * strength
        best, own = int(llrs.argmax()), dict[str, float]()
        for name, probe in zip(names, probes[1:], strict=True):
            templates = self._enrolled(gallery, (name,))
            if best in gallery.lacking[name]:
                own |= objection(name, templates @ probe + self._bias, gallery)
            else:
                own[name] = float(templates[best] @ probe + self._bias)
        shares = dict(zip(self.sizes, weights[0].tolist(), strict=True))
        used, parts = {name: shares[name] for name in names}, probes[0] * enrolled[best]
        return Verdict(gallery.names, llrs, best, own, used, largest(parts)), beliefs[0]

    def _templates(self, gallery: Gallery, names: tuple[str, ...]) -> Any:
        rows = self._rows(gallery, names)
        trust = np.stack([each.any(axis=1) for each in rows], axis=1).astype(np.float32)
        beliefs = np.zeros((len(trust), len(self._head)), np.float32)
        noise = np.full_like(trust, _TEMPLATE_LOG_VARIANCE)
        identities = self._step(np.hstack(rows), noise, trust, beliefs)[0]
        return identities * trust.any(axis=1, keepdims=True)
