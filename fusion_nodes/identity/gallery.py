"""The enrolled people and their templates, in one file that only its owner can read."""

import fcntl
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME
from fusion_nodes.files.atomic import atomically, remove_drafts
from fusion_nodes.files.text import FilePath
from fusion_nodes.identity.embeddings import read_arrays, unit
from fusion_nodes.identity.privacy import check_is_private
from fusion_nodes.identity.profile_file import read_profiles, write_profiles

FORMAT, VERSION = "fusion_nodes gallery", 1


@dataclass(frozen=True)
class Record:
    consent: str
    enrolled: str  # ISO dates
    expires: str = ""  # the last day on which it counts

    def holds(self, today: date) -> bool:
        return not self.expires or today <= date.fromisoformat(self.expires)


@dataclass(eq=False)
class Gallery:
    """Judges cache what they derive from one, so it is edited only before it is used."""

    records: dict[str, Record] = field(default_factory=dict)
    extractors: dict[str, str] = field(default_factory=dict)  # the models that it belongs to
    # By modality: a unit row for each record, of zeros where that person has none.
    templates: dict[str, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def names(self) -> list[str]:
        return list(self.records)

    @cached_property
    def lacking(self) -> dict[str, Any]:
        """By modality: the rows of the people who have no template."""
        return {name: np.flatnonzero(~rows.any(axis=1)) for name, rows in self.templates.items()}

    def enrol(
        self, name: str, record: Record, samples: Mapping[str, Any], extractors: Mapping[str, str]
    ) -> None:
        if not (0 < len(name) <= MAX_NAME and name.isprintable() and name == name.strip()):
            raise BadInput(f"A name is 1 to {MAX_NAME} printable characters.")
        if not record.consent.strip():
            raise BadInput("Say how consent was given.")
        if name in self.records:
            raise BadInput(f"'{name}' is enrolled already. Delete them first.")
        for modality, rows in samples.items():
            self.check(modality, rows.shape[-1], extractors[modality])
        for modality, rows in samples.items():
            self.templates.setdefault(
                modality, np.zeros((len(self.records), rows.shape[-1]), np.float32)
            )
            self.extractors.setdefault(modality, extractors[modality])
        for modality, known in self.templates.items():
            template = (
                unit(samples[modality].sum(axis=0))
                if modality in samples
                else np.zeros(known.shape[1], np.float32)
            )
            self.templates[modality] = np.vstack([known, template])
        self.records[name] = record

    def check(self, modality: str, size: int, extractor: str) -> None:
        """Embeddings from different extractors cannot be compared."""
        if modality in self.templates:
            wanted = self.templates[modality].shape[1], self.extractors[modality]
            if (size, extractor) != wanted:
                raise BadInput(
                    f"This {modality} has {size} values from '{extractor}', "
                    f"and the gallery's have {wanted[0]} from '{wanted[1]}'."
                )

    def drop(self, names: set[str]) -> None:
        kept = np.array([name not in names for name in self.records], bool)
        self.templates = {modality: rows[kept] for modality, rows in self.templates.items()}
        self.records = {name: each for name, each in self.records.items() if name not in names}

    def drop_expired(self, today: date) -> None:
        self.drop({name for name, each in self.records.items() if not each.holds(today)})


def read_gallery(path: FilePath) -> Gallery:
    arrays = read_arrays(path)
    try:
        about = json.loads(str(arrays.pop("about")))
        if about["format"] != FORMAT:
            raise ValueError
        gallery = Gallery(
            {name: Record(**each) for name, each in about["records"].items()}, about["extractors"]
        )
        gallery.templates = {
            name: arrays[f"templates.{name}"].astype(np.float32) for name in gallery.extractors
        }
        for each in gallery.records.values():
            each.holds(date.min)
        if not all(
            each.ndim == 2 and len(each) == len(gallery.records) and np.isfinite(each).all()
            for each in gallery.templates.values()
        ):
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(f"{path}: this is not a whole gallery.") from None
    if about.get("version") != VERSION:
        raise BadInput(
            f"{path}: this release reads version {VERSION}, not {about.get('version')}. Upgrade."
        )
    check_is_private(path)
    return gallery


@contextmanager
def locked(path: FilePath) -> Iterator[Path]:
    """One writer at a time, of the gallery and of the profiles beside it."""
    final = Path(path).resolve()
    try:
        folder = os.open(final.parent, os.O_RDONLY)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield final
    finally:
        os.close(folder)


@contextmanager
def editing(path: FilePath) -> Iterator[Gallery]:
    """Saving purges expired people, the profiles of all who are gone, and any half-saved file."""
    with locked(path) as final:
        gallery = read_gallery(path) if final.exists() else Gallery()
        before = set(gallery.records)
        yield gallery
        gallery.drop_expired(date.today())
        staying = before & gallery.records.keys()
        remove_drafts(final)
        about = {"format": FORMAT, "version": VERSION, "extractors": gallery.extractors}
        records = {name: asdict(each) for name, each in gallery.records.items()}
        templates = {f"templates.{name}": rows for name, rows in gallery.templates.items()}
        with atomically(final) as draft:
            draft.touch(0o600)
            with draft.open("wb") as file:
                np.savez(file, about=json.dumps(about | {"records": records}), **templates)
        try:  # last, since revoking someone's access must not depend on it
            profiles = read_profiles(final)
        except BadInput as error:
            raise BadInput(f"The gallery was saved, but not its profiles. {error}") from None
        if profiles.keys() - staying:
            write_profiles(final, {name: it for name, it in profiles.items() if name in staying})
