"""What words mean, before any scene is consulted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

ACTIONS = (
    *("bring", "pick_up", "point_at", "put", "release", "go_to", "find", "follow", "inspect"),
    *("open", "close", "turn_on", "turn_off"),
)
OTHER_ACTION = "other"  # asked for, but none that is built in or listed: "wash the cup"


class Act(Enum):
    REQUEST = auto()  # asks the listener to do something
    ANSWER = auto()  # only describes a thing or a place: "the red one", "on the shelf"
    AGREEMENT = auto()  # "yes", "go ahead"
    OBJECTION = auto()  # "no", "wait", "never mind the knife", "don't bring it"
    TALK = auto()


class Reference(Enum):
    """How a description picks from the things that fit it."""

    THE = auto()  # one particular thing: "the cup", "my cup", "cup"
    ANY = auto()  # any that fits: "a cup", "one of the cups", "either"
    ALL = auto()  # every one: "both cups", "all the plates"
    THAT = auto()  # the one that is shown: "that", "this cup"
    IT = auto()  # the one that was spoken of: "it", "them", "the same again"
    OTHER = auto()  # not the one that was spoken of: "the other one", "another cup"
    THERE = auto()  # a spot that is shown: "there", "in there", "over here"
    SPEAKER = auto()  # "me", "us"
    ROBOT = auto()  # "you"


class Where(Enum):
    """With landmarks it is judged from them, and without from a viewer or the other things."""

    LEFT = auto()
    RIGHT = auto()
    FRONT = auto()
    BEHIND = auto()  # also "at the back"
    ABOVE = auto()  # also "top", "upper"
    BELOW = auto()  # also "under", "bottom"
    NEAREST = auto()
    FARTHEST = auto()
    MIDDLE = auto()
    EDGE = auto()  # also "end", "outside"
    CORNER = auto()
    NEXT_TO = auto()  # also "near", "by", "touching"
    BETWEEN = auto()
    AMONG = auto()  # "surrounded by", "in a group of"
    ON = auto()
    IN = auto()
    FROM = auto()  # on or in: "off the shelf", "out of the sink"
    TO = auto()  # only of a destination
    WITH = auto()  # "the plate with the watch on it"
    ALONE = auto()
    BIG = auto()
    SMALL = auto()
    ORDER = auto()  # an ordinal with no direction: "the second one"


class Side(Enum):
    """Whose view a relation is judged from."""

    SPEAKER = auto()  # "my left", "closest to me"
    ROBOT = auto()  # "your left", "in front of you"


@dataclass(frozen=True)
class Relation:
    where: Where
    landmarks: tuple["Description", ...] = ()
    side: Side | None = None
    rank: int = 1  # "second from the left" is 2, and "the last one" is -1
    extreme: bool = False  # "leftmost" and "far left", unlike "on the left"
    inside: bool = False  # a part of the landmark: "the left side of the table"
    sureness: float = field(default=1.0, compare=False)  # that it is this relation and no other


@dataclass(frozen=True)
class Description:
    """One noun phrase, such as "the red cup next to the bowl"."""

    name: tuple[str, ...] = ()  # its nouns, head last: "bottle of water" is ("water", "bottle")
    qualities: tuple[str, ...] = ()  # "red", "dirty"
    reference: Reference = Reference.THE
    count: int = 1  # "two cups"; 0 for several, as in "a bunch of"
    number: int | None = None  # "cup number two"
    # In the order said. One that follows a landmark may be about that landmark.
    relations: tuple[Relation, ...] = ()
    excluded: tuple["Description", ...] = ()  # "not the red one"
    alternatives: tuple["Description", ...] = ()  # "or the bowl"
    fallback: "Description | None" = None  # what is meant if nothing fits this
    span: tuple[float, float] = field(default=(0.0, 1.0), compare=False)  # shares of the words
    is_own: bool = field(default=False, compare=False)  # "my mug"

    @property
    def describes(self) -> bool:
        """Whether the words say anything of the thing, unlike "that one"."""
        said = self.name or self.qualities or self.relations or self.excluded
        return bool(said) or self.number is not None


@dataclass(frozen=True)
class Step:
    actions: Mapping[str, float] = field(default_factory=dict)  # empty if no word names one
    target: Description | None = None
    destination: Description | None = None
    placing: Where = Where.TO  # how the target is to lie to the destination
    verb: str = ""  # as it was said

    @property
    def action(self) -> str:
        return max(self.actions, key=self.actions.__getitem__, default="")


@dataclass(frozen=True)
class Command:
    """One way to read a transcript. The scores of a transcript's commands sum to 1 at most."""

    act: Act
    score: float = 1.0
    steps: tuple[Step, ...] = ()
    clarity: float = 1.0  # the probability that the steps hold all that was meant
    objects: bool = False  # it takes back what went before, as in "no, give me the bowl"
    addressed: bool = False  # it names the robot, or says "please"
    deferred: bool = False  # it is meant for later, or on a condition
    likewise: bool = False  # it asks for the last deed again: "that too", "the same again"
    for_another: bool = False  # it names another listener: "John, pass the cup"
