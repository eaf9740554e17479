"""Pair tables: `probe`, `reference`, and a column for each matcher."""

from typing import NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.errors import BadInput
from fusion_nodes.files.tables import Table
from fusion_nodes.files.text import FilePath


class Pairs(NamedTuple):
    names: list[tuple[str, str]]
    matchers: list[str]
    scores: Array  # NaN where a cell is empty

    @property
    def genuine(self) -> Mask:
        return np.array([probe == reference for probe, reference in self.names])


def read_pairs(path: FilePath) -> Pairs:
    table = Table(
        path,
        lambda cells: {"probe", "reference"} < set(map(str.casefold, cells)),
        "the columns probe, reference and one for each matcher",
    )
    probe, reference = (table.column(name) or 0 for name in ("probe", "reference"))
    columns = {
        name.casefold(): at for at, name in table.numeric_columns() if at not in (probe, reference)
    }
    names, scores = [], []
    for line, cells in table.rows:
        if not (cells[probe] and cells[reference]):
            raise BadInput(f"{path}:{line}: name both the probe and the reference.")
        # A non-breaking or doubled space must not turn a genuine pair into an impostor's.
        names.append((" ".join(cells[probe].split()), " ".join(cells[reference].split())))
        scores.append(
            [table.number(cells, at, line) if cells[at] else np.nan for at in columns.values()]
        )
    if not (names and columns):
        raise BadInput(f"{path}: it has no scores.")
    return Pairs(names, list(columns), np.array(scores))
