"""Verification trials from an embedding file: each person's first samples enrol, and the rest
probe."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.errors import BadInput
from fusion_nodes.identity.embeddings import Embeddings, unit
from fusion_nodes.identity.findings import Finding, finding_of
from fusion_nodes.identity.gallery import Gallery, Record
from fusion_nodes.identity.judges import Judge, Sample

_MOST_PEOPLE, _MOST_PROBES, _ENROLLED = 500, 5, 3


class IdentityTrials:
    def __init__(self, embeddings: Embeddings) -> None:
        rows = [each for each in embeddings.rows_by_person() if len(each) > 1][:_MOST_PEOPLE]
        if len(rows) < 2:
            raise BadInput(
                "This needs two or more people in `person`, with two or more samples each."
            )
        cuts = [min(len(each) // 2, _ENROLLED) for each in rows]
        probes = [each[cut : cut + _MOST_PROBES] for each, cut in zip(rows, cuts, strict=True)]
        templates = {
            name: unit(
                [values[each[:cut]].sum(axis=0) for each, cut in zip(rows, cuts, strict=True)]
            )
            for name, values in embeddings.values.items()
        }
        self._embeddings, self._probes = embeddings, np.concatenate(probes)
        self._owners = np.repeat(np.arange(len(rows)), list(map(len, probes)))
        self.gallery = Gallery(
            {str(at): Record("", "") for at in range(len(rows))}, embeddings.extractors, templates
        )
        self.genuine = (self._owners[:, None] == np.arange(len(rows))).ravel()

    def cosines(self) -> Array:
        """Shape (pairs, modalities). NaN where either side has no sample."""
        return np.stack([self.cosines_of(name) for name in self._embeddings.values], axis=1)

    def cosines_of(self, name: str, project: Callable[[Any], Any] = np.asarray) -> Array:
        probes, templates = (
            self._embeddings.values[name][self._probes],
            self.gallery.templates[name],
        )
        both = probes.any(axis=1)[:, None] & templates.any(axis=1)
        return np.where(both, project(probes) @ project(templates).T, np.nan).ravel().astype(float)

    def log_variances(self, modality: int) -> Array:
        """Of each pair's probe."""
        return self._embeddings.log_variances[self._probes, modality].repeat(
            len(self.gallery.names)
        )

    def llrs(self, judge: Judge, only: str = "") -> Array:
        verdicts = (
            judge.judge(self.gallery, self._samples(row, only), None)[0] for row in self._probes
        )
        return np.concatenate(
            [each.llrs if each else np.zeros(len(self.gallery.records)) for each in verdicts]
        ).astype(float)

    def claims(self, judge: Judge, faking: bool) -> Iterator[tuple[Finding, str]]:
        """Each probe against its owner alone.

        If `faking`, another person shows the clearest of their samples of one modality.
        """
        random = np.random.default_rng(0)
        for at, (row, owner) in enumerate(zip(self._probes, self._owners, strict=True)):
            samples, faked = self._samples(row), ""
            if faking:
                others = self._samples(random.choice(self._probes[self._owners != owner]))
                faked = list(self._embeddings.values)[at % len(self._embeddings.values)]
                if faked not in samples or len(others.keys() | {faked}) < 3:
                    continue
                own = [self._samples(each) for each in self._probes[self._owners == owner]]
                clearest = min(
                    (each[faked] for each in own if faked in each),
                    key=lambda each: each.log_variance,
                )
                samples = others | {faked: clearest}
            templates = {
                name: each[owner : owner + 1] for name, each in self.gallery.templates.items()
            }
            verdict = judge.judge(
                Gallery({"": Record("", "")}, self.gallery.extractors, templates), samples, None
            )[0]
            if verdict:
                yield finding_of(verdict, 0.5), faked

    def _samples(self, row: Any, only: str = "") -> dict[str, Sample]:
        values, noises = self._embeddings.values, self._embeddings.log_variances[row].tolist()
        return {
            name: Sample(values[name][row], noise)
            for name, noise in zip(values, noises, strict=True)
            if values[name][row].any() and only in ("", name)
        }
