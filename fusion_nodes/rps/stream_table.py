"""Stream tables: `sequence`, `time`, inputs <modality>.<feature> and targets control.<name>."""

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.files.tables import Table
from fusion_nodes.files.text import FilePath
from fusion_nodes.rps.sampler import Recording, Streams, described


def read_streams(path: FilePath) -> tuple[Streams, list[tuple[int, int]]]:
    """With each row of the file as (recording, row), since sequences may be interleaved."""
    table = Table(path, _is_header, "the columns time and <modality>.<feature>")
    groups: dict[str, dict[str, int]] = {}
    for at, name in table.numeric_columns():
        modality, _, feature = name.casefold().partition(".")
        if feature:
            if not (modality.isidentifier() and modality.isascii()):
                raise BadInput(
                    f"{path}:{table.header_line}: start '{name}' with letters, digits and _."
                )
            groups.setdefault(modality, {})[feature] = at
    controls = groups.pop("control", {})
    time, sequence, group = (table.column(name) for name in ("time", "sequence", "group"))
    assert time is not None
    columns = [at for own in (*groups.values(), controls) for at in own.values()]

    numbers: dict[str, list[list[float]]] = {}
    indices: dict[str, int] = {}
    owners: dict[str, str] = {}
    order = []
    for line, cells in table.rows:
        name = "" if sequence is None else cells[sequence]
        rows = numbers.setdefault(name, [])
        row = [
            table.number(cells, time, line),
            *(table.number(cells, at, line) if cells[at] else np.nan for at in columns),
        ]
        if rows and row[0] < rows[-1][0]:
            raise BadInput(f"{path}:{line}: the time goes backwards. Sort each sequence by time.")
        for modality, own in groups.items():
            if len(own) > 1 and len({bool(cells[at]) for at in own.values()}) > 1:
                raise BadInput(
                    f"{path}:{line}: {modality} is partly empty. Fill in all its cells, or none."
                )
        order.append((indices.setdefault(name, len(indices)), len(rows)))
        owners.setdefault(name, "" if group is None else cells[group])
        rows.append(row)
    if not order:
        raise BadInput(f"{path}: it has no rows.")

    ends = np.cumsum([1, *map(len, groups.values())])
    recordings = []
    for name, rows in numbers.items():
        times, *inputs, targets = np.split(np.array(rows), ends, axis=1)
        recordings.append(
            Recording(
                name, owners[name], times[:, 0], dict(zip(groups, inputs, strict=True)), targets
            )
        )
    features = {name: list(own) for name, own in groups.items()}
    return Streams(described(features, recordings), list(controls), recordings), order


def _is_header(cells: list[str]) -> bool:
    names = [cell.casefold() for cell in cells]
    return "time" in names and any(
        "." in name and not name.startswith("control.") for name in names
    )
