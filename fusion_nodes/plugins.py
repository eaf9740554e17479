"""Tables of named parts, which other packages extend through entry points."""

from collections.abc import Iterator, MutableMapping
from functools import cache
from importlib.metadata import EntryPoints, entry_points

from fusion_nodes.errors import BadInput


@cache
def _installed(group: str) -> EntryPoints:
    return entry_points(group=group)


class Registry[T](MutableMapping[str, T]):
    """Installed packages are searched only for a name that is not built in, or for a listing."""

    def __init__(self, group: str, built_in: dict[str, T]) -> None:
        self._group, self._parts = group, dict(built_in)

    def __getitem__(self, name: str) -> T:
        if name not in self._parts:
            entry = _installed(self._group)[name]
            try:
                self._parts[name] = entry.load()
            except Exception as error:  # another package's code may raise anything
                raise BadInput(
                    f"'{name}' cannot be loaded from {entry.value} ({error}). "
                    "Mend or remove its package."
                ) from error
        return self._parts[name]

    def __setitem__(self, name: str, part: T) -> None:
        self._parts[name] = part

    def __delitem__(self, name: str) -> None:
        del self._parts[name]

    def __iter__(self) -> Iterator[str]:
        yield from list(self._parts)
        yield from sorted(_installed(self._group).names - self._parts.keys())

    def __bool__(self) -> bool:
        return True  # without searching

    def __len__(self) -> int:
        return sum(1 for _ in self)
