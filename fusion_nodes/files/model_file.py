"""The JSON file of fitted tables that a parameter file names."""

import json
from dataclasses import asdict
from math import isfinite
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath, read_lines
from fusion_nodes.settings.model import PLACE_FEATURES, Associations, Model, Timing

FORMAT, VERSION = "fusion_nodes intent model", 1


def model_text(model: Model) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **asdict(model)}) + "\n"


def read_model(path: FilePath) -> Model:
    text = "".join(read_lines(path))
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError
        if document["version"] != VERSION:
            raise BadInput(
                f"{path}: this release reads version {VERSION}, not {document['version']}. Upgrade."
            )
        return Model(
            dict(zip(document["prior"], _numbers(document["prior"].values()), strict=True)),
            {name: _timing(each) for name, each in document["timing"].items()},
            {name: _associations(each, 0) for name, each in document["confusions"].items()},
            {name: _associations(each, PLACE_FEATURES) for name, each in document["words"].items()},
            {
                source: {name: _numbers(vector, 3) for name, vector in own.items()}
                for source, own in document["observables"].items()
            },
        )
    except BadInput:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise BadInput(
            f"{path}: this is not a whole intent model. Run 'fusion fit' again."
        ) from None


def _numbers(given: Any, count: int | None = None) -> list[float]:
    numbers = [float(each) for each in given]
    if not all(isfinite(each) and abs(each) < 1e6 for each in numbers) or count not in (
        None,
        len(numbers),
    ):
        raise ValueError
    return numbers


def _timing(given: Any) -> Timing:
    timing = Timing(_numbers([given["first"]])[0], _numbers(given["weights"]))
    if not (timing.weights and -10 < timing.span[0] < timing.span[1] < 10):
        raise ValueError
    return timing


def _associations(given: Any, extra: int) -> Associations:
    columns = [str(each) for each in given["columns"]]
    if not given["rows"]:
        raise ValueError
    return Associations(
        columns, {name: _numbers(row, len(columns) + extra) for name, row in given["rows"].items()}
    )
