"""Descriptions against scenes. No reader takes part."""

import numpy as np
import pytest
from helpers import thing

from fusion_nodes.events import SceneObject
from fusion_nodes.language.command import Description, Reference, Relation, Side, Where
from fusion_nodes.language.layout import Layout
from fusion_nodes.language.matcher import Matcher, Viewers
from fusion_nodes.language.names import Kind, Names
from fusion_nodes.language.questions import told_apart, which

# They face each other, so the robot's left (+y) is the speaker's right.
FACING = Viewers(speaker=(1.6, 0, 1.3), robot=(0, 0, 1.0))
ROW = [
    thing(f"cup_{at}", 0.7, y, size=size)
    for at, (y, size) in enumerate([(-0.5, 0.1), (0.0, 0.2), (0.5, 0.05)])
]
AROUND = [
    thing("bowl", 0.8, 0.0),
    *(
        thing(f"cup_{at}", x, y)
        for at, (x, y) in enumerate([(0.8, 0.2), (0.8, -0.2), (0.6, 0), (1.0, 0)])
    ),
]


def matcher(things, viewers=FACING, frame=""):
    names = Names(things)
    fixed = np.array([kind is Kind.FURNITURE for kind in names.kinds])
    return Matcher(names, Layout(things, fixed, np.zeros(len(things), bool), frame), viewers)


def the(noun, *relations, **more):
    return Description((noun,), relations=relations, **more)


def at(where, *nouns, **more):
    return Relation(where, tuple(the(it) if isinstance(it, str) else it for it in nouns), **more)


def picked(things, description, viewers=FACING, frame=""):
    """The thing that has 0.8 of the weight, if any has."""
    match = matcher(things, viewers, frame).match(description, np.ones(len(things), bool))
    chances = match.plain / match.plain.sum()
    return things[chances.argmax()].id if chances.max() > 0.8 and not match.doubt else None


@pytest.mark.parametrize(
    ("relation", "cup"),
    [
        (at(Where.LEFT, side=Side.ROBOT), "cup_2"),
        (at(Where.LEFT, side=Side.SPEAKER), "cup_0"),
        (at(Where.LEFT), None),
        (at(Where.LEFT, rank=2), "cup_1"),  # the same in both views
        (at(Where.RIGHT, side=Side.ROBOT, rank=3), "cup_2"),
        (at(Where.RIGHT, side=Side.ROBOT, rank=-1), "cup_2"),
        (at(Where.MIDDLE), "cup_1"),
        (at(Where.BIG), "cup_1"),
        (at(Where.SMALL, extreme=True), "cup_2"),
        (at(Where.NEXT_TO, "unicorn"), None),
    ],
)
def test_a_row(relation, cup):
    assert picked(ROW, the("cup", relation)) == cup


@pytest.mark.parametrize(
    ("where", "cup"),
    [
        (Where.LEFT, "cup_0"),
        (Where.RIGHT, "cup_1"),
        (Where.FRONT, "cup_2"),
        (Where.BEHIND, "cup_3"),
    ],
)
def test_directions_from_a_landmark_depend_on_the_view(where, cup):
    said, opposite = the("cup", at(where, "bowl")), f"cup_{int(cup[-1]) ^ 1}"
    assert picked(AROUND, said, FACING._replace(sides="robot")) == cup
    assert picked(AROUND, said, FACING._replace(sides="speaker")) == opposite
    assert picked(AROUND, said) is None


def test_a_side_is_not_guessed_where_its_viewer_is_not_known():
    robot_only = Viewers(robot=(0, 0, 1))
    assert picked(ROW, the("cup", at(Where.LEFT, side=Side.SPEAKER)), robot_only) is None
    assert picked(ROW, the("cup", at(Where.LEFT)), robot_only) is None


def test_a_cameras_frame_has_y_down():
    seen = [each._replace(position=(-each.position[1], 0.3, 1.0)) for each in ROW]
    said = the("cup", at(Where.LEFT, side=Side.ROBOT))
    assert picked(seen, said, Viewers(robot=(0, 0, 0)), "camera_optical_frame") == "cup_2"


@pytest.mark.parametrize(
    ("relation", "cup"),
    [
        (at(Where.NEXT_TO, "sponge"), "cup_0"),
        (at(Where.NEAREST, "sponge", extreme=True), "cup_0"),
        (at(Where.FARTHEST, "sponge", extreme=True), "cup_2"),
        (at(Where.BETWEEN, "apple", "banana"), "cup_1"),
        (at(Where.IN, "bowl"), "cup_2"),
        (at(Where.NEAREST, Description(reference=Reference.SPEAKER), extreme=True), "cup_1"),
    ],
)
def test_landmarks(relation, cup):
    others = thing("sponge", 0.7, -0.62), thing("apple", 0.55, 0), thing("banana", 0.85, 0)
    assert picked([*ROW, *others, thing("bowl", 0.7, 0.5, 0.77)], the("cup", relation)) == cup


def test_furniture_is_a_landmark():
    room = [
        thing("cup_0", 1, 0.3),
        thing("cup_1", 3, 2),
        thing("table", 1, 0, 0),
        thing("shelf", 3, 2.2, 0),
    ]
    assert [picked(room, the("cup", at(Where.ON, it))) for it in ("table", "shelf")] == [
        "cup_0",
        "cup_1",
    ]


def test_a_relation_may_be_about_the_landmark_before_it():
    things = [*ROW[::2], thing("bowl_0", 0.7, -0.35), thing("bowl_1", 0.7, 0.35)]
    said = the("cup", at(Where.NEXT_TO, "bowl"), at(Where.LEFT, side=Side.ROBOT))
    assert picked(things, said) == "cup_2"


def test_a_lone_thing_that_is_far_from_where_it_was_said_to_be_is_in_doubt():
    things = [thing("cup", 0.7, 0), thing("sponge", 4, 3), thing("apple", 4, 3.1)]
    assert picked(things, the("cup", at(Where.NEXT_TO, "sponge"))) is None
    assert picked(things, the("cup", at(Where.NEXT_TO, "unicorn"))) == "cup"


def test_a_twin_with_no_position_stays_in_the_running():
    things = [*ROW, SceneObject("cup_9", {"cup": 0.9})]
    assert picked(things, the("cup", at(Where.LEFT, side=Side.ROBOT))) is None


@pytest.mark.parametrize("seed", range(20))
def test_neither_order_nor_a_rigid_move_of_everything_changes_the_fit(seed):
    random = np.random.default_rng(seed)
    nouns = [*random.choice(["cup", "bowl", "apple"], 9), "cup", "bowl"]
    places = np.c_[random.uniform(0.4, 1.2, (11, 2)), np.full(11, 0.8)]
    wheres = [Where.LEFT, Where.BEHIND, Where.NEXT_TO, Where.BETWEEN, Where.FARTHEST]
    said = the("cup", at(wheres[seed % 5], "bowl"), at(Where.RIGHT))

    def fits(order, angle, shift):
        turn = np.array(
            [[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
        )
        things = [thing(f"{nouns[it]}_{it}", *(places[it] @ turn + shift)) for it in order]
        eyes = (tuple(np.array(it) @ turn + shift) for it in ((2, 1, 1), (-1, 0.5, 1)))
        found = matcher(things, Viewers(*eyes)).match(said, np.ones(11, bool))
        return found.plain[np.argsort(order)]

    moved = fits(random.permutation(11), np.pi / 2, np.array([5, -3, 0]))
    assert moved == pytest.approx(fits(np.arange(11), 0, np.zeros(3)), abs=1e-6)


@pytest.mark.parametrize(
    ("things", "asked", "question"),
    [
        (
            [
                *ROW[::2],
                thing("sponge", 0.7, -0.6),
                thing("sugar", 0.7, 0.6, label="004_sugar_box"),
            ],
            [0, 1],
            "Do you mean the cup next to the sponge or the cup next to the sugar box?",
        ),
        (ROW[::2], [0, 1], "Do you mean the cup on your left or the cup on your right?"),
        (ROW, [1], "Do you mean the cup in the middle?"),
        (
            [SceneObject(name, {"cup": 0.9}) for name in "ab"],
            [0, 1],
            "Which cup do you mean? Please point at it.",
        ),
        (
            [SceneObject(f"cup_{it}", {"cup": 0.9}) for it in (1, 2)],
            [0, 1],
            "Do you mean the cup number 1 or the cup number 2?",
        ),
    ],
)
def test_questions_tell_things_apart(things, asked, question):
    assert which(matcher(things), asked) == question


def test_a_thing_with_no_twin_goes_by_its_name():
    assert told_apart(matcher([*ROW, thing("bowl", 1, 1)]), [3]) == ["the bowl"]
