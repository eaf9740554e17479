"""The objects on the table, and a noisy detector that sees them."""

from dataclasses import dataclass
from math import atan2, dist, hypot
from random import Random

from fusion_nodes.events import SceneObject, Vector

FRAME = "base_link"

# The robot is at the origin. The person faces it across the table, so their left is -y.
EYES: Vector = (1.5, 0.0, 1.25)
HAND: Vector = (1.35, 0.15, 1.0)
ROBOT: Vector = (0.0, 0.0, 1.3)
PALM: Vector = (1.2, 0.15, 0.9)  # held out, to be handed things
TABLE_TOP = 0.74
GRIPPER = "gripper"  # its id among the true positions

SPOTS = [(0.6, -0.45), (0.95, -0.35), (0.55, 0.0), (0.95, -0.05), (0.6, 0.45), (0.95, 0.3)]
_THINGS = [
    ("red", "cup"),
    ("blue", "cup"),
    ("white", "bowl"),
    ("green", "bottle"),
    ("yellow", "ball"),
]
BACKGROUND = [
    SceneObject("table", {"dining_table": 0.9}, (0.8, 0.0, 0.7), 1.2),
    SceneObject("visitor", {"person": 0.95}, EYES, 0.5),
]


@dataclass
class Thing:
    colour: str
    noun: str
    spot: tuple[float, float]

    @property
    def id(self) -> str:
        return f"{self.colour}_{self.noun}"

    @property
    def position(self) -> Vector:
        return (*self.spot, 0.78)


class Tabletop:
    def __init__(self, random: Random) -> None:
        self._random = random
        spots = random.sample(SPOTS, len(_THINGS))
        self.things = [Thing(*thing, spot) for thing, spot in zip(_THINGS, spots, strict=True)]
        self._taken: Thing | None = None

    def change(self) -> None:
        """Moves a thing, takes one away, or puts it back."""
        random = self._random
        free = [spot for spot in SPOTS if all(spot != thing.spot for thing in self.things)]
        if self._taken:
            self._taken.spot = random.choice(free)
            self.things.append(self._taken)
            self._taken = None
        elif random.random() < 0.5:
            self._taken = self.things.pop(random.randrange(len(self.things)))
        else:
            random.choice(self.things).spot = random.choice(free)

    def free_spot(self, random: Random, margin: float = 0.0) -> Vector:
        """A place on the table, as far from every thing as a few tries find."""
        spans = (0.4 + margin, 1.1 - margin), (margin - 0.7, 0.7 - margin)
        tries = [
            (random.uniform(*spans[0]), random.uniform(*spans[1]), TABLE_TOP) for _ in range(20)
        ]
        return max(tries, key=lambda at: min(dist(at, each.position) for each in self.things))

    def detect(self, dropout: float) -> list[SceneObject]:
        random = self._random
        return BACKGROUND + [
            sighting(thing, thing.position, 0.08, random)
            for thing in self.things
            if random.random() >= dropout
        ]


def sighting(
    thing: Thing, place: Vector, size: float, random: Random, jitter: float = 0.005
) -> SceneObject:
    labels = {thing.noun: random.uniform(0.7, 0.98), thing.colour: random.uniform(0.7, 0.98)}
    return SceneObject(thing.id, labels, jittered(place, jitter, random), size)


def jittered(vector: Vector, deviation: float, random: Random) -> Vector:
    x, y, z = (random.gauss(each, deviation) for each in vector)
    return x, y, z


def head_angles(place: Vector) -> tuple[float, float]:
    """The pan and tilt at which the robot looks at a place."""
    x, y, z = (there - eye for there, eye in zip(place, ROBOT, strict=True))
    return atan2(y, x), atan2(z, hypot(x, y))
