"""Embedding files: an npz of `person`, and for each modality its rows, noise and extractor."""

import zipfile
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath
from fusion_nodes.inputs.features import MAX_VALUES

_MAX_BYTES = 4_000_000_000


@dataclass
class Embeddings:
    people: Any  # a name for each row
    values: dict[str, Any]  # by modality: unit rows, of zeros where there is no sample
    log_variances: Any  # (rows, modalities)
    extractors: dict[str, str]

    def of(self, rows: Any) -> "Embeddings":
        values = {name: each[rows] for name, each in self.values.items()}
        return Embeddings(self.people[rows], values, self.log_variances[rows], self.extractors)

    def digest(self) -> str:
        return sha256(b"".join(each.tobytes() for each in self.values.values())).hexdigest()

    def rows_by_person(self) -> list[Any]:
        _, codes, counts = np.unique(self.people, return_inverse=True, return_counts=True)
        return np.split(np.argsort(codes, kind="stable"), np.cumsum(counts)[:-1])


def unit(rows: Any) -> Any:
    """Rows of length 1, as float32. A row of zeros stays."""
    rows = np.asarray(rows, float)
    return (rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-30)).astype(
        np.float32
    )


def read_arrays(path: FilePath) -> dict[str, Any]:
    """Pickles are never loaded."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MAX_BYTES:
                raise ValueError
        with np.load(path) as arrays:
            return {name: np.asarray(each) for name, each in arrays.items()}
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror or error}.") from None
    except Exception:  # numpy parses each header as Python, so damage may raise anything
        raise BadInput(
            f"{path}: this is not a whole npz file of plain arrays, under 4 GB. "
            "Save it with numpy.savez."
        ) from None


def read_embeddings(path: FilePath) -> Embeddings:
    arrays = {name.casefold(): each for name, each in read_arrays(path).items()}
    names = [
        name
        for name in arrays
        if name != "person" and not name.endswith(("_log_variance", "_extractor"))
    ]
    if not names:
        raise BadInput(
            f"{path}: it has no modality. Save an array of shape (samples, size) for each."
        )
    count = len(np.atleast_2d(arrays[names[0]]))
    values, noises = {}, []
    for name in names:
        rows, noise = (
            np.atleast_2d(arrays[name]),
            arrays.get(f"{name}_log_variance", np.zeros(count)),
        )
        if (
            not name.isidentifier()
            or rows.dtype.kind not in "fiu"
            or rows.ndim != 2
            or len(rows) != count
            or not 0 < rows.shape[1] <= MAX_VALUES
        ):
            raise BadInput(
                f"{path}: '{name}' must be a plain name for numbers of shape ({count}, "
                f"size up to {MAX_VALUES})."
            )
        absent = np.isnan(rows).all(axis=1)
        if noise.size != count or noise.dtype.kind not in "fiu":
            raise BadInput(f"{path}: {name}_log_variance must be {count} numbers.")
        absent |= np.isposinf(noise.ravel())
        for row in np.flatnonzero(
            ~absent & ~(np.isfinite(rows).all(axis=1) & np.isfinite(noise.ravel()))
        ):
            raise BadInput(
                f"{path}: row {row} of {name} is partly NaN or infinite. "
                "A missing sample is all NaN."
            )
        values[name] = unit(np.where(absent[:, None], 0, rows))
        noises.append(np.where(absent, 0, noise.ravel()))
    people = arrays.get("person", np.full(count, "")).ravel().astype(str)
    if len(people) != count or not count:
        raise BadInput(f"{path}: 'person' must name each of the {count} samples.")
    extractors = {
        name: "".join(arrays.get(f"{name}_extractor", np.array("")).astype(str).ravel()[:1])
        for name in names
    }
    return Embeddings(people, values, np.stack(noises, axis=1).astype(np.float32), extractors)
