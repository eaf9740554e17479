"""Keeps an engine's profiles and their file in step, on a thread, so that no decision waits."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.identity.gallery import locked, read_gallery
from fusion_nodes.identity.profile_file import profiles_path, read_profiles, write_profiles
from fusion_nodes.intent.profile import Profile
from fusion_nodes.intent.profiles import Profiles, Pupil

type Stored = dict[str, Profile]


class ProfileKeeper:
    def __init__(self, profiles: Profiles, gallery: str) -> None:
        """Raises BadInput if the gallery or the profiles cannot be read."""
        self._profiles, self._gallery, self.problem = profiles, gallery, ""
        self._thread = ThreadPoolExecutor(1)
        self._state: Any = None  # of the two files, when they were last read
        self._kept: Stored = {}
        self._exchange: Future[tuple[Stored, set[str]]] | None = None
        self._take(*self._exchanged({}, {}))

    def step(self) -> None:
        """Call it about once a second."""
        if self._exchange and not self._exchange.done():
            return
        self._collect()
        own = {it.name: each for it, each in self._profiles.of.items() if it.is_verified}
        self._exchange = self._thread.submit(self._exchanged, own, self._kept)

    def close(self) -> None:
        self._collect()
        self.step()
        self._thread.shutdown()

    def _collect(self) -> None:
        exchange, self._exchange = self._exchange, None
        try:
            if exchange:
                self._take(*exchange.result())
                self.problem = ""
        except BadInput as error:
            self.problem = f"Profiles are not being saved. {error}"

    def _take(self, kept: Stored, gone: set[str]) -> None:
        self._kept = kept
        self._profiles.forget(lambda pupil: pupil.is_verified and pupil.name in gone)
        for name, profile in kept.items():
            self._profiles.of.setdefault(Pupil(name, True), profile)

    def _exchanged(self, own: Mapping[str, Profile], kept: Stored) -> tuple[Stored, set[str]]:
        """What is on disk now, and who has been deleted, has expired, or was never enrolled."""
        changed = {name: each for name, each in own.items() if each is not kept.get(name)}
        if not changed and self._state == self._file_state():
            return kept, set()
        with locked(self._gallery):
            records, stored = read_gallery(self._gallery).records, read_profiles(self._gallery)
            enrolled = {name for name, each in records.items() if each.holds(date.today())}
            gone = ({*own, *stored} - enrolled) | (kept.keys() - stored.keys())
            fresh = {name: each for name, each in (stored | changed).items() if name not in gone}
            if changed.keys() - gone or stored.keys() & gone:
                write_profiles(self._gallery, fresh)
            self._state = self._file_state()
        return {name: own.get(name, each) for name, each in fresh.items()}, gone

    def _file_state(self) -> Any:
        path = profiles_path(self._gallery)
        return date.today(), path.exists() and path.stat().st_ctime_ns
