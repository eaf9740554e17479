"""What the reader's network says of each word, and of a whole text."""

from enum import Enum, auto
from itertools import accumulate
from typing import Any

from fusion_nodes.language.command import ACTIONS, OTHER_ACTION, Act, Reference, Side, Where


class Part(Enum):
    SKIP = auto()  # changes nothing: "could you", "um", and what the speaker corrects
    UNREAD = auto()  # may change something, but is not understood
    VERB = auto()  # one word for each step
    POINTER = auto()  # stands in a noun phrase without describing: "the", "one", "it"
    NAME = auto()
    CONTENT = auto()  # a name that follows the head: "bottle of *water*"
    QUALITY = auto()
    NUMBER = auto()
    RELATION = auto()  # one word for each relation: "to the *left* of"


class Slot(Enum):
    """What a word describes."""

    TARGET = auto()
    DESTINATION = auto()
    PLACING = auto()
    LANDMARK = auto()
    EXCLUDED = auto()
    ALTERNATIVE = auto()
    MENTION = auto()  # sets the scene for a later "it": "See *the bowl*? Take the cup behind it."


class Opens(Enum):
    """Whether a noun phrase starts at a word."""

    NOTHING = auto()
    NEW = auto()
    AGAIN = auto()  # it tells more of the thing before: "There is a cup. Take *the* cup."


class Extent(Enum):
    PLAIN = auto()
    EXTREME = auto()
    INSIDE = auto()


# Each head is one choice among its values. The network gives them side by side, in this order.
HEADS: dict[str, tuple[Any, ...]] = {
    "part": tuple(Part),
    "slot": tuple(Slot),
    "opens": tuple(Opens),
    "reference": tuple(Reference),
    "count": (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0),
    "action": (*ACTIONS, OTHER_ACTION),
    "where": tuple(Where),
    "side": (None, *Side),
    "rank": (1, 2, 3, 4, 5, 6, -1, -2),
    "extent": tuple(Extent),
}
_ENDS = accumulate(map(len, HEADS.values()))
COLUMNS = {
    head: slice(end - len(values), end)
    for (head, values), end in zip(HEADS.items(), _ENDS, strict=True)
}

ACTS = tuple(Act)
# As in Command. A broken text is cut off or garbled.
FLAGS = ("objects", "addressed", "deferred", "for_another", "likewise", "broken")


def heads_of(part: Part, opens: bool) -> tuple[str, ...]:
    """The heads that mean something for such a word, besides its part."""
    if part in (Part.SKIP, Part.UNREAD):
        return ()
    if part is Part.VERB:
        return ("action",)
    opening = ("reference", "count") if opens else ()
    relation = ("where", "side", "rank", "extent") if part is Part.RELATION else ()
    return ("slot", "opens", *opening, *relation)
