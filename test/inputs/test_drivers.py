"""Messages with the values that particular drivers put in them."""

from math import nan
from types import SimpleNamespace as Fields

import pytest
from helpers import BLUE_CUP, BOWL, RED_CUP, ROOT, look, say, scene, stare
from wire import MESSAGES, Wire, make

from fusion_nodes import load_settings
from fusion_nodes.inputs.checkup import Checkup, single_topics
from fusion_nodes.inputs.classes import class_names
from fusion_nodes.inputs.handedness import Handedness

OPTICAL = "oak_rgb_camera_optical_frame"


def result(label, position=(0, 0, 0), score=0.9):
    hypothesis = Fields(class_id=label, score=score)
    return Fields(hypothesis=hypothesis, pose=Fields(pose=MESSAGES.pose(position)))


def box_3d(label, centre, size=(0.1, 0.1, 0.1), pose=(0, 0, 0), name="", score=0.9, frame=""):
    bbox = Fields(center=MESSAGES.pose(centre), size=MESSAGES.vector(size))
    header = MESSAGES.header(0, frame)
    return Fields(header=header, id=name, bbox=bbox, results=[result(label, pose, score)])


def spatial(label, x, y, z, y_is_up=False):
    """As depthai-ros's SpatialDetectionConverter, for a network of 416 pixels a side."""
    pixels = (208 + 330 * x / z, 208 + 330 * y / z, 0) if z else (250, 220, 0)
    return box_3d(label, pixels, (40, 60, 0.01), (x, -y if y_is_up else y, z))


def box_2d(label, column, name=""):
    centre = Fields(position=Fields(x=column, y=200.0))
    return Fields(
        id=name, results=[result(label)], bbox=Fields(center=centre, size_x=40, size_y=60)
    )


def show(wire, *detections, time=100.0):
    message = Fields(header=MESSAGES.header(time, OPTICAL), detections=detections)
    wire.publish("cues/objects", message, time)
    return {each.id: each for each in wire.events[-1].objects}


@pytest.mark.parametrize("y_is_up", [False, True])
def test_depthai_gives_metres_in_the_pose_and_its_y_may_point_up(y_is_up):
    wire, cups = Wire(objects__type="Detection3DArray"), [(-0.2, 0.1, 1.0), (0.3, 0.3, 1.2)]
    seen = show(wire, *(spatial("41", *each, y_is_up) for each in cups))
    assert [(each.position, each.size) for each in seen.values()] == [(it, 0) for it in cups]
    wire.send(look(cups[1], 100.2, origin=(0, 0, 0)), 100.2)
    wire.send(say("give me that cup", 100.0), 101.0)
    assert [each.position for each in wire.decisions(103)] == [cups[1]]


@pytest.mark.parametrize("y_is_up", [False, True])
def test_a_row_of_things_shows_which_way_y_points_and_a_bad_box_is_forgotten(y_is_up):
    wire = Wire(objects__type="Detection3DArray", objects__hold=0)
    show(wire, box_3d("41", (30, 20, 0), (40, 60, 0.01), (0.4, -0.9 if y_is_up else 0.9, 1)))
    for frame in range(40):
        row = (spatial("41", x, 0.25, 1.0, y_is_up) for x in (-0.2, 0.2))
        seen = show(wire, *row, time=100.1 + frame / 10)
    assert [each.position[1] for each in seen.values()] == [0.25, 0.25]


@pytest.mark.parametrize("size", [(480, 640), (1280, 400), (640, 480), (300, 300)])
def test_no_row_makes_a_right_handed_camera_seem_mirrored(size):
    for row in range(0, size[1], 5):
        handedness, down = Handedness(), (row - size[1] / 2) / 400
        handedness.see(((size[0] / 2 + 400 * x, row, 50), (x, down, 1)) for x in (-0.2, 0.2))
        assert not handedness.is_mirrored


def test_which_way_y_points_may_be_set():
    wire = Wire(objects__type="Detection3DArray", objects__y_axis="up")
    assert show(wire, spatial("41", 0.1, 0.2, 1.0, True))["cup_1"].position == (0.1, 0.2, 1.0)


@pytest.mark.parametrize("size", [(4, 5, 0.01), (0, 0, 0.01), (nan, 60, 0.01)])
@pytest.mark.parametrize("pose", [(0, 0, 0), (0.1, 0.1, 1)])
def test_a_box_in_pixels_is_known_whatever_its_size(size, pose):
    seen = show(Wire(objects__type="Detection3DArray"), box_3d("41", (250, 220, 0), size, pose))
    assert seen["cup_1"].position == (pose if any(pose) else None)


@pytest.mark.parametrize("lost", [(0, 0, 0), (nan, nan, nan)])
def test_a_box_with_no_depth_is_not_at_its_pixels_and_is_still_a_rival(lost):
    wire = Wire(objects__type="Detection3DArray")
    blind = box_3d("41", (250, 220, 0), (40, 60, 0.01), lost)
    seen = show(wire, spatial("41", -0.2, 0.1, 1.0), blind)
    assert [each.position for each in seen.values()] == [(-0.2, 0.1, 1.0), None]
    wire.send(say("give me the cup", 100.0), 101.0)
    assert [each.kind.name for each in wire.decisions(103)] == ["CLARIFY"]


def test_a_flat_box_on_the_floor_is_in_metres():
    seen = show(Wire(objects__type="Detection3DArray"), box_3d("mat", (2, 1, 0), (0.9, 0.6, 0)))
    assert seen["mat_1"].position == (2, 1, 0)


@pytest.mark.parametrize("name", ["41", "-1", "0", "cup"])
def test_ids_that_tell_nothing_apart_are_replaced(name):
    wire = Wire(objects__type="Detection2DArray", objects__hold=0)
    assert list(show(wire, box_2d("41", 100, name), box_2d("41", 300, name))) == ["cup_1", "cup_2"]
    assert list(show(wire, box_2d("41", 305, name), time=100.1)) == ["cup_2"]


def test_a_thing_whose_id_changes_is_not_its_own_twin():
    wire = Wire(objects__type="Detection3DArray")
    for frame in range(5):
        seen = show(wire, box_3d("cup", (1, 0, 1), name=f"id{frame}"), time=100 + frame / 30)
    assert list(seen) == ["id4"]


def test_ids_that_are_places_in_the_list_leave_no_twin_either():
    wire, boxes = Wire(objects__type="Detection3DArray"), [("cup", (1, 0, 1)), ("pen", (1, 1, 1))]
    show(wire, *(box_3d(*each, name=f"at{at}") for at, each in enumerate(boxes)))
    assert list(show(wire, box_3d(*boxes[1], name="at0"), time=100.1)) == ["at0"]


def test_numbered_classes_are_cocos_unless_they_are_named():
    wire = Wire(objects__type="Detection2DArray")
    show(wire, box_2d("0", 50), box_2d("60", 200), box_2d("41", 300))
    assert wire.intake.advance(100)[0].ids == ["cup_1"]
    assert "objects.classes" in wire.health("objects").problem


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        ({"objects__classes": "voc"}, "bottle"),
        ({"objects__classes": "COCO"}, "bus"),
        ({"objects__classes": ["4: nut", "bolt"]}, "bolt"),
        ({"objects__classes": "none"}, "5"),
        ({"synonyms": ["5: bolt"]}, "5"),
        ({"hypotheses": ["5"]}, "5"),
    ],
)
def test_a_users_own_names_for_classes(settings, label):
    wire = Wire(objects__type="Detection2DArray", **settings)
    (thing,) = show(wire, box_2d("5", 50)).values()
    assert list(thing.labels) == [label] and not wire.health("objects").problem


def test_the_built_in_lists_are_whole():
    coco, voc = class_names(("coco",)), class_names(("voc",))
    assert (len(coco), coco["39"], coco["79"]) == (80, "bottle", "toothbrush")
    assert (len(voc), voc["11"], voc["15"]) == (21, "dining table", "person")


@pytest.mark.parametrize(
    ("bad", "kept"),
    [
        (box_3d("pen", (nan, 0, 1)), True),
        (box_3d("pen", (1, 1, 1), size=(nan, 0, 0)), True),
        (box_3d("pen", (1, 1, 1), name="x" * 500), True),
        (box_3d("pen", (1, 1, 1), score=nan), False),
        (box_3d("pen", (1, 1, 1), score=87.0), False),
        (box_3d("pen", (1, 1, 1), frame="nowhere"), False),
    ],
)
def test_one_bad_detection_costs_only_itself(bad, kept):
    wire = Wire(objects__type="Detection3DArray")
    seen = show(wire, box_3d("cup", (1, 0, 1)), bad)
    assert seen["cup_1"].position == (1, 0, 1) and ("pen_1" in seen) == kept
    assert wire.health("objects").dropped == 0


def test_one_bad_object_of_our_own_scene_does_too():
    wire = Wire()
    message = MESSAGES.event(scene(100.0, [RED_CUP, BLUE_CUP, BOWL, BOWL._replace(id="pen")]))
    message.objects[1].id, message.objects[2].position.x = "red_cup", nan
    message.objects[3].labels.pop()
    wire.publish("cues/objects", message)
    assert [(each.id, each.position) for each in wire.events[0].objects] == [
        ("red_cup#1", RED_CUP.position),
        ("red_cup#2", BLUE_CUP.position),
        ("bowl", None),
    ]


VOICE = "/humans/voices/anonymous_speaker/speech"


def stock_ros4hri(**parts):
    """hri_person_manager with no matcher. asr_vosk listed its voice before we started."""
    wire = Wire(
        speech__type="LiveSpeech",
        speech__topic="/humans/voices/<voice>/speech",
        gaze__topic="/humans/faces/<face>/gaze",
        pointing__topic="/humans/bodies/<body>/arm",
    )
    links = [(part, each) for part, ids in parts.items() for each in ids]
    people = [f"anonymous_person_{each}" for _, each in links]
    for plural, ids in (("persons", people), ("faces", parts["face"]), ("bodies", parts["body"])):
        wire.publish(f"/humans/{plural}/tracked", Fields(ids=ids), 95)
    for person, (part, each) in zip(people, links, strict=True):
        wire.publish(f"/humans/persons/{person}/{part}_id", make("std_msgs/String")(data=each), 95)
    return wire


def play(wire, lag, partials, faces=("f1",)):
    """The person looks at the blue cup only while asking, from 100 to 101.4 s."""
    rays = stare(RED_CUP, 97, 99.8) + stare(BLUE_CUP, 99.8, 101.5) + stare(RED_CUP, 101.5, 105)
    timed = [
        (ray.time, f"/humans/faces/{face}/gaze", MESSAGES.event(ray))
        for ray in rays
        for face in faces
    ]
    timed += [(time, "cues/objects", MESSAGES.event(scene(time))) for time in range(97, 106)]
    words = ["give", "me", "that", "cup"]
    results = [(100.25 + 0.35 * count, words[:count], "") for count in range(1, 5)] * partials
    for time, so_far, final in [*results, (101.45 + lag, words, " ".join(words))]:
        header, so_far = MESSAGES.header(time), " ".join(so_far)
        timed.append(
            (time, VOICE, Fields(header=header, incremental=so_far, final=final, confidence=1))
        )
    decisions = []
    for time, topic, message in sorted(timed, key=lambda each: each[0]):
        wire.publish(topic, message, time)
        decisions += wire.decisions(time)
    return [(each.kind.name, each.person, each.target) for each in decisions]


@pytest.mark.parametrize(("lag", "partials"), [(0.5, True), (2.0, True), (1.0, False)])
def test_under_the_stock_ros4hri_stack_speech_meets_gaze(lag, partials):
    wire = stock_ros4hri(face=["f1"], body=["b1"], voice=["anonymous_speaker"])
    assert play(wire, lag, partials) == [("COMMIT", "anonymous_person_f1", "blue_cup")]


def test_a_voice_that_may_be_either_of_two_faces_is_given_to_neither():
    wire = stock_ros4hri(face=["f1", "f2"], body=[], voice=["anonymous_speaker"])
    assert play(wire, 1.0, True, ("f1", "f2")) == [("CLARIFY", "", "")]


@pytest.mark.parametrize(
    ("gaze", "decision"), [(True, ("COMMIT", "blue_cup")), (False, ("CLARIFY", ""))]
)
def test_the_shipped_arm_neither_decides_nor_overrules_gaze(gaze, decision):
    shipped = load_settings(ROOT / "config" / "ros4hri.yaml").source
    wire = Wire(
        **{
            f"{source}__{name}": getattr(shipped[source], name)
            for source in ("gaze", "pointing")
            for name in ("reliability", "kappa", "cone")
        }
    )
    cues = [scene(100.0), *stare(RED_CUP, 99, 100, source="pointing"), say("give me that cup", 99)]
    for event in cues + stare(BLUE_CUP, 99, 100) * gaze:
        wire.send(event)
    assert [(each.kind.name, each.target) for each in wire.decisions(102)] == [decision]


def test_the_doctor_names_the_drivers_own_launch_arguments():
    settings = load_settings(ROOT / "config" / "yolo_whisper.yaml")
    topics = {"/yolo/tracking": "yolo_msgs/msg/DetectionArray"}
    objects, speech, _ = Checkup(settings, topics, single_topics(settings)).findings
    assert "use_3d:=True" in objects and "stream:=True" in speech and "enabled: true" in speech
