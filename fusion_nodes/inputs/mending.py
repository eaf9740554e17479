"""Keeping what is usable of a faulty detection, so that it costs its frame nothing."""

from collections.abc import Callable
from contextlib import suppress
from itertools import combinations

from fusion_nodes.errors import BadInput
from fusion_nodes.events import SceneObject, check_objects

_UNKNOWN = {"size": 0.0, "orientation": None, "position": None}


def mended(thing: SceneObject, complain: Callable[[str], None]) -> SceneObject | None:
    """Without the fewest parts that make it sound. None if its labels are at fault.

    One with no depth stays, with no position: left out, it would make its twin look unique.
    """
    try:
        check_objects([thing])
        return thing
    except BadInput as error:
        problem = str(error)
    for count in range(1, len(_UNKNOWN) + 1):
        for parts in combinations(_UNKNOWN, count):
            with suppress(BadInput):
                check_objects([without := thing._replace(**{at: _UNKNOWN[at] for at in parts})])  # type: ignore[arg-type]
                complain(f"{problem} It is used without its {' and '.join(parts)}.")
                return without
    complain(f"{problem} It is left out.")
    return None
