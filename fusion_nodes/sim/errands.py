"""A "put that there": its words, and where the eyes and the arm go while they are said."""

from itertools import accumulate
from random import Random
from typing import NamedTuple

from fusion_nodes.events import Vector
from fusion_nodes.sim.table import Tabletop, Thing

# The words for the target, and then those for a thing or a bare spot to put it.
_TARGETS = ["put that", "put this", "move that one", "could you put this one", "put that {noun}"]
_AT_A_THING = ["in there", "on that", "in that one", "there"]
_AT_A_SPOT = ["there", "over there", "here"]
_SWING = 0.3  # s that the arm takes from one place to the next


class Hold(NamedTuple):
    """The eyes or the arm rest on a place."""

    start: float
    end: float
    place: Vector


class Errand(NamedTuple):
    text: str
    duration: float
    target: Thing
    destination: Thing | None  # None for a bare spot
    place: Vector
    looks: list[Hold]
    points: list[Hold]


def errand(
    table: Tabletop,
    start: float,
    random: Random,
    things: tuple[Thing, Thing | None] | None = None,
    spot: Vector | None = None,
) -> Errand:
    """Words vary in length, and people pause while the arm swings. No word times are sent.

    `things` are the target and the destination, which is None for a bare spot.
    """
    if things is None:
        one, other = random.sample(table.things, 2)
        things = one, other if random.random() < 0.7 else None
    target, destination = things
    place = destination.position if destination else spot or table.free_spot(random)
    first = random.choice(_TARGETS).format(noun=target.noun).split()
    second = random.choice(_AT_A_THING if destination else _AT_A_SPOT).split()
    lengths = [random.uniform(0.2, 0.45) for _ in first + second]
    lengths[len(first) - 1] += random.uniform(0.1, 0.6)
    ends = [start + each for each in accumulate(lengths)]
    named = ends[len(first) - 1] - lengths[len(first) - 1]  # when the target's last word starts
    swing = ends[len(first) - 1] - random.uniform(0.1, 0.4)
    glance = swing - random.uniform(0.0, 0.3)
    return Errand(
        " ".join(first + second),
        ends[-1] - start,
        target,
        destination,
        place,
        [
            Hold(named - random.uniform(0.4, 0.9), glance, target.position),
            Hold(glance, ends[-1] + random.uniform(-0.2, 0.2), place),
        ],
        [
            Hold(named - random.uniform(0.2, 0.6), swing, target.position),
            Hold(swing + _SWING, ends[-1] + random.uniform(0.1, 0.5), place),
        ],
    )


def aim_at(holds: list[Hold], time: float) -> Vector | None:
    """Between two holds it swings from one to the other."""
    for before, after in zip([None, *holds], holds, strict=False):
        if after.start <= time < after.end:
            return after.place
        if before and before.end <= time < after.start:
            share = (time - before.end) / (after.start - before.end)
            x, y, z = (a + share * (b - a) for a, b in zip(before.place, after.place, strict=True))
            return x, y, z
    return None
