"""Messages to events, with no ROS: the messages come from the bag library's standard types."""

import gzip
import json
from math import cos, pi, sin
from types import SimpleNamespace

import pytest
from helpers import BOWL, RED_CUP, look, real_data, say, scene
from wire import MESSAGES, Wire, make

from fusion_nodes.events import SceneObject, Speech
from fusion_nodes.inputs.tracker import Sighting, Tracker


@pytest.mark.parametrize(
    ("settings", "duration", "span"),
    [
        ({}, 1.0, (98.0, 99.0)),
        ({}, 0.0, (98.0, 98.7)),
        ({"speech__stamp": "end"}, 1.0, (97.0, 98.0)),
        ({"speech__stamp": "arrival", "speech__delay": 0.25}, 1.0, (98.75, 99.75)),
        ({"speech__offset": -2}, 1.0, (96.0, 97.0)),
    ],
)
def test_the_span_of_an_utterance(settings, duration, span):
    wire = Wire(**settings)
    wire.send(say("the bowl", 98.0, duration))
    assert (wire.events[0].time, wire.events[0].end) == pytest.approx(span)


def test_a_plain_string_is_speech():
    wire = Wire(speech__type="std_msgs/String", speech__person="ann")
    wire.send(scene(99.0))
    wire.publish("cues/speech", make("std_msgs/String")(data="pass the bowl"))
    assert [(each.person, each.target) for each in wire.decisions(102)] == [("ann", "bowl")]


def test_zero_stamps_use_the_arrival_and_are_reported():
    wire = Wire()
    wire.send(look(BOWL, 0.0))
    assert wire.events[0].time == 100 and "stamps are zero" in wire.health("gaze").problem


@pytest.mark.parametrize(
    ("fix", "time"), [({"gaze__offset": -500}, 99.9), ({"gaze__stamp": "arrival"}, 100)]
)
def test_clocks_that_differ(fix, time):
    broken, fixed = Wire(), Wire(**fix)
    for wire in (broken, fixed):
        wire.send(look(BOWL, 599.9))
        assert wire.health("gaze").skew == pytest.approx(-499.9)
    assert broken.health("gaze").dropped == 1 and fixed.events[0].time == pytest.approx(time)


def test_poses_and_vectors_are_rays():
    wire = Wire(
        gaze__type="PoseStamped",
        gaze__axis="-y",
        pointing__type="Vector3Stamped",
        pointing__origin="1 2 3",
    )
    header, pose = MESSAGES.header(100), MESSAGES.pose((1, 0, 0))
    pose.orientation = make("geometry_msgs/Quaternion")(z=sin(pi / 4), w=cos(pi / 4))
    wire.publish("cues/gaze", make("geometry_msgs/PoseStamped")(header=header, pose=pose))
    wire.publish(
        "cues/pointing",
        make("geometry_msgs/Vector3Stamped")(header=header, vector=MESSAGES.vector((0, 0, 1))),
    )
    assert [(*ray.origin, *ray.direction) for ray in wire.events] == [
        pytest.approx((1, 0, 0, 1, 0, 0)),
        (1, 2, 3, 0, 0, 1),
    ]
    pose.orientation = make("geometry_msgs/Quaternion")(w=0.0)
    wire.publish("cues/gaze", make("geometry_msgs/PoseStamped")(header=header, pose=pose))
    assert "unit quaternion" in wire.health("gaze").problem


def test_the_robot_does_not_obey_its_own_question_but_does_hear_stop():
    wire = Wire()
    wire.send(scene(100.0))
    for speaking, now in ((True, 100.0), (False, 102.0)):
        wire.publish("robot_speaking", make("std_msgs/Bool")(data=speaking), now)
    wire.send(say("the bowl", 100.5), 103.0)
    assert "robot was speaking" in wire.health("speech").problem
    wire.send(say("pass the red cup", 101.9), 103.0)
    assert [each.target for each in wire.decisions(104.5)] == ["red_cup"]
    wire.publish("robot_speaking", make("std_msgs/Bool")(data=True), 105.0)
    wire.send(say("stop", 105.0, 0.3), 105.5)
    assert [each.kind.name for each in wire.decisions(105.5)] == ["STOP"]


def test_people_come_and_go_with_their_voices():
    wire = Wire(
        speech__topic="/humans/voices/<voice>/speech", gaze__topic="/humans/faces/<face>/gaze"
    )
    for part, ids in (("persons", ["ann", "bob"]), ("voices", ["v1"]), ("faces", ["f1", "f2"])):
        wire.publish(f"/humans/{part}/tracked", SimpleNamespace(ids=ids))
    for link, part_id in (("ann/voice_id", "v1"), ("ann/face_id", "f1"), ("bob/face_id", "f2")):
        wire.publish(f"/humans/persons/{link}", make("std_msgs/String")(data=part_id))
    wire.send(scene(100.0))
    wire.publish("/humans/faces/f1/gaze", MESSAGES.event(look(RED_CUP, 99.5)))
    wire.publish("/humans/faces/f2/gaze", MESSAGES.event(look(BOWL, 99.5)))
    wire.publish("/humans/voices/v1/speech", MESSAGES.event(say("that one", 99.0)))
    assert [(each.person, each.target) for each in wire.decisions(102)] == [("ann", "red_cup")]

    before = set(wire.callbacks)
    wire.publish("/humans/persons/tracked", SimpleNamespace(ids=["bob"]), 102)
    wire.publish("/humans/voices/tracked", SimpleNamespace(ids=[]), 102)
    assert len(before - set(wire.callbacks)) == 5
    assert [each.person for each in wire.intake.advance(110)] == ["bob"]


def test_every_real_nbest_list_is_accepted_on_the_log_scale():
    with gzip.open(real_data("asr_nbest/lists.jsonl.gz"), "rt") as file:
        lists = [json.loads(line)["nbest"] for line in file]
    wire = Wire(speech__scale="log")
    for number, nbest in enumerate(lists, 1):
        texts, scores = ([each[key] for each in nbest] for key in ("text", "score"))
        wire.send(scene(60.0 * number), 60.0 * number)
        wire.send(Speech("speech", 60.0 * number, texts, scores), 60.0 * number)
        wire.decisions(60.0 * number + 35)
    assert (wire.health("speech").received, wire.health("speech").dropped) == (len(lists), 0)


def seen(label, x, name=""):
    return Sighting(SceneObject(name, {label: 0.9}, (x, 0.0, 0.0)))


def track(tracker, time, *sightings):
    return {
        each.id: each.position and each.position[0]
        for each in tracker.update(sightings, time, 0.25, 0.5)
    }


def test_ids_are_stable_through_motion_reordering_relabelling_and_dropouts():
    tracker = Tracker()
    assert track(tracker, 0.0, seen("cup", 0.0), seen("cup", 0.2)) == {"cup_1": 0.0, "cup_2": 0.2}
    assert track(tracker, 0.1, seen("cup", 0.25), seen("bowl", 0.02)) == {
        "cup_1": 0.02,
        "cup_2": 0.25,
    }
    assert track(tracker, 0.4, seen("cup", 0.3)) == {"cup_1": 0.02, "cup_2": 0.3}
    assert track(tracker, 1.0, seen("cup", 0.3)) == {"cup_2": 0.3}
    assert track(tracker, 2.0, seen("cup", 0.02), seen("cup", 2.0)) == {"cup_1": 0.02, "cup_3": 2.0}


def test_boxes_in_the_image_are_tracked_by_their_pixels():
    tracker, cup = Tracker(), SceneObject("", {"cup": 0.9})
    tracker.update([Sighting(cup, (100, 50, 40)), Sighting(cup, (300, 50, 40))], 0.0, 0.25, 0.0)
    assert [each.id for each in tracker.update([Sighting(cup, (310, 55, 40))], 0.1, 0.25, 0.0)] == [
        "cup_2"
    ]


def test_a_detectors_own_ids_are_kept_beside_repeated_ones():
    cups = seen("cup", 0.0, "7"), seen("cup", 1.0, "8"), seen("cup", 2.0, "8")
    assert track(Tracker(), 0.0, *cups) == {"7": 0.0, "cup_1": 1.0, "cup_2": 2.0}


def test_a_detector_that_never_repeats_itself_costs_no_more_as_time_goes_on():
    tracker, held = Tracker(), []
    for frame in range(30):
        new = [SceneObject("", {"cup": 0.9}, (at, frame, 0.0)) for at in range(300)]
        held.append(len(tracker.update(list(map(Sighting, new)), frame / 30, 0.1, hold=3.0)))
    assert max(held) == held[3] <= 800


def test_ros4hri_says_who_spoke_into_a_shared_microphone():
    wire = Wire(gaze__topic="/humans/faces/<face>/gaze")
    for part, ids in (("persons", ["ann", "bob"]), ("voices", ["v2"]), ("faces", ["f1", "f2"])):
        wire.publish(f"/humans/{part}/tracked", SimpleNamespace(ids=ids), 99)
    for link, part_id in (("bob/voice_id", "v2"), ("ann/face_id", "f1"), ("bob/face_id", "f2")):
        wire.publish(f"/humans/persons/{link}", make("std_msgs/String")(data=part_id), 99)
    for speaking, now in ((True, 99), (False, 100)):
        wire.publish("/humans/voices/v2/is_speaking", make("std_msgs/Bool")(data=speaking), now)
    wire.send(scene(100.0))
    for face, thing in (("f1", RED_CUP), ("f2", BOWL)):
        wire.publish(f"/humans/faces/{face}/gaze", MESSAGES.event(look(thing, 99.5)))
    wire.send(say("give me that", 99.0))
    assert [(each.person, each.target) for each in wire.decisions(102)] == [("bob", "bowl")]


def test_word_times_and_orientations_come_through():
    wire, turned = Wire(), BOWL._replace(orientation=(0.0, 0.0, 1.0, 0.0))
    wire.send(scene(100.0, [turned, RED_CUP]))
    wire.send(Speech("speech", 99.0, ["the bowl"], word_starts=[0, 0.5], word_ends=[0.2, 0.9]))
    assert [each.orientation for each in wire.events[0].objects] == [(0, 0, 1, 0), None]
    assert (wire.events[1].word_starts, wire.events[1].word_ends) == ([0, 0.5], [0.2, 0.9])
