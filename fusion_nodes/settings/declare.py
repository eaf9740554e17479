"""How a setting is declared, and how a value for it is checked."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, fields
from math import isfinite
from typing import Any

from fusion_nodes.errors import BadInput, did_you_mean

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

# What people tune first, what `fusion fit` sets, and the rest.
FIRST, FITTED, ADVANCED = TIERS = "first", "fitted", "advanced"


@dataclass(frozen=True)
class Spec:
    default: Any  # its type is the setting's: bool, int, float, str or a tuple of str
    text: str
    within: tuple[float, float] | None = None
    unit: str = ""
    choices: Collection[str] = ()
    live: bool = True
    check: Callable[[Any], object] | None = None  # raises ValueError with the reason
    tier: str = ADVANCED

    @property
    def description(self) -> str:
        choices = f" One of: {', '.join(self.choices)}." if self.choices else ""
        return self.text + choices + (f" [{self.unit}]" if self.unit else "")

    def accept(self, name: str, given: Any) -> Any:
        """The value in the setting's own type. Text from a file or command line is parsed."""
        try:
            value = _CONVERTERS[type(self.default)](given)
            if self.within and not self.within[0] <= value <= self.within[1]:
                raise ValueError(f"it must be from {self.within[0]:g} to {self.within[1]:g}")
            if self.choices:
                value = value.casefold()
                if value not in self.choices:
                    raise ValueError(f"it must be one of {', '.join(self.choices)}")
            if self.check:
                self.check(value)
        except ValueError as error:
            raise BadInput(f"{name} cannot be {given!r}: {error}.") from None
        return value


def tier_in(description: str) -> str:
    """A parameter's description starts with its tier, for tools that know nothing else of it."""
    return next((each for each in TIERS if description.startswith(f"({each})")), ADVANCED)


def setting(default: Any, text: str, within: tuple[float, float] | None = None, **more: Any) -> Any:
    """A field of a frozen dataclass."""
    return field(default=default, metadata={"spec": Spec(default, text, within, **more)})


def specs_of(group: Any) -> dict[str, Spec]:
    return {each.name: each.metadata["spec"] for each in fields(group) if each.metadata}


def point(text: str) -> tuple[float, float, float] | None:
    """Parses "x y z". ROS has no empty array, so a point that may be unset is text."""
    if not text.strip():
        return None
    try:
        x, y, z = map(float, text.replace(",", " ").split())
        if isfinite(x + y + z):
            return x, y, z
    except ValueError:
        pass
    raise ValueError("a point is three numbers, as in '1.2 0 0.8'")


def named_values(entries: Iterable[str]) -> dict[str, str]:
    """Parses entries of the form "name: value". ROS parameters have no tables."""
    table: dict[str, str] = {}
    for entry in entries:
        name, _, value = (part.strip() for part in entry.partition(":"))
        if not (name and value) or name in table:
            raise ValueError(f"write each entry once, as 'name: value' in quotes, unlike '{entry}'")
        table[name] = value
    return table


def distinct(names: tuple[str, ...]) -> None:
    if len(set(names)) < len(names):
        raise ValueError("a name appears twice")


def _to_bool(given: Any) -> bool:
    if str(given).casefold() not in _BOOLEANS:
        raise ValueError("it must be true or false")
    return _BOOLEANS[str(given).casefold()]


def _to_float(given: Any) -> float:
    try:
        return float(str(given))
    except ValueError:
        raise ValueError("it must be a number, with a point for decimals") from None


def _to_int(given: Any) -> int:
    if not _to_float(given).is_integer():
        raise ValueError("it must be a whole number")
    return int(_to_float(given))


def _to_text(given: Any) -> str:
    if isinstance(given, list | tuple) and len(given) > 1:
        return " ".join(f"{_to_float(number)!r}" for number in given)
    if not isinstance(given, str):
        raise ValueError("it must be text; put it in quotes")
    return given


def _to_texts(given: Any) -> tuple[str, ...]:
    items = [given] if isinstance(given, str) else given
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError("it must be a list of texts; put each in quotes")
    return tuple(item.strip() for item in items if item.strip())


_CONVERTERS: dict[type, Callable[[Any], Any]] = {
    bool: _to_bool,
    int: _to_int,
    float: _to_float,
    str: _to_text,
    tuple: _to_texts,
}


def type_named(name: str, known: Collection[str]) -> str:
    """The known message type for "fusion_msgs/msg/Ray", "fusion_msgs/Ray" or "ray"."""
    wanted = name.casefold().replace("/msg/", "/")
    for each in known:
        if wanted in (each.casefold(), each.casefold().rpartition("/")[2]):
            return each
    raise BadInput(f"'{name}' is not one of {', '.join(known)}.{did_you_mean(name, known)}")
