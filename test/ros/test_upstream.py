"""A node against upstream's own message packages, tf2 and message_filters."""

import json
from math import cos, pi, sin
from time import time

import pytest
from helpers import BLUE_CUP, BOWL, EYES, RED_CUP, ROOT, look, say, scene

from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.outputs.hri_intent import hri_intent


def needs(*packages):
    for package in packages:
        pytest.importorskip(package, reason=f"{package} is absent; source a ROS 2 that has it")


def turned(x, y, z, yaw):
    return x * cos(yaw) - y * sin(yaw), x * sin(yaw) + y * cos(yaw), z


def broadcast(robot, stamp, parent, child, origin, rotation=(0.0, 0.0, 0.0, 1.0), topic="/tf"):
    from rclpy.qos import DurabilityPolicy, QoSProfile

    link = robot.type("geometry_msgs/TransformStamped")(
        header=robot.messages.header(stamp, parent), child_frame_id=child
    )
    link.transform.translation = robot.messages.vector(origin, "geometry_msgs/Vector3")
    link.transform.rotation = robot.type("geometry_msgs/Quaternion")(
        **dict(zip("xyzw", rotation, strict=True))
    )
    kind, latched = (
        robot.type("tf2_msgs/TFMessage"),
        QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    )
    robot.publisher(topic, kind, latched).publish(kind(transforms=[link]))


def yaw(angle):
    return 0.0, 0.0, sin(angle / 2), cos(angle / 2)


def detection_3d(robot, label, position):
    result = robot.type("vision_msgs/ObjectHypothesisWithPose")()
    result.hypothesis.class_id, result.hypothesis.score = label, 0.9
    detection = robot.type("vision_msgs/Detection3D")(results=[result])
    detection.bbox.center.position = robot.messages.vector(position)
    return detection


def keep_up(robot, tick, until):
    def step():
        tick(time())
        robot.spin(0.03)
        return until()

    robot.until(step)


def test_detections_in_a_moving_camera_and_gaze_in_a_moving_head(robot):
    needs("vision_msgs", "tf2_ros", "hri_actions_msgs")
    from rclpy.qos import DurabilityPolicy, QoSProfile

    names = robot.type("vision_msgs/LabelInfo")(
        class_map=[robot.type("vision_msgs/VisionClass")(class_id=41, class_name="cup")]
    )
    robot.node.create_publisher(
        type(names), "labels", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    ).publish(names)
    intents = robot.listen("intents", "hri_actions_msgs/Intent")
    robot.start(
        "frame:=odom",
        "objects.type:=vision_msgs/Detection3DArray",
        "objects.label_info:=labels",
        "gaze.type:=Vector3Stamped",
        "hri_intents:=intents",
    )

    def tick(now):
        pan, turn = sin(now), 2 * sin(now / 2)
        # TF trails the data, as it does on robots.
        broadcast(robot, now - 0.035, "odom", "camera", (0, 0, 0), yaw(pan))
        broadcast(robot, now - 0.035, "odom", "head", EYES, yaw(turn))
        cups = [
            detection_3d(robot, "41", turned(*cup.position, -pan)) for cup in (RED_CUP, BLUE_CUP)
        ]
        robot.publish(
            "cues/objects",
            robot.type("vision_msgs/Detection3DArray")(
                header=robot.messages.header(now, "camera"), detections=cups
            ),
        )
        sight = robot.messages.vector(
            turned(*look(BLUE_CUP).direction, -turn), "geometry_msgs/Vector3"
        )
        robot.publish(
            "cues/gaze",
            robot.type("geometry_msgs/Vector3Stamped")(
                header=robot.messages.header(now, "head"), vector=sight
            ),
        )

    keep_up(
        robot,
        tick,
        lambda: robot.posteriors[-1].ids == ["cup_1", "cup_2"] and robot.posteriors[-1].cues,
    )
    robot.send(say("give me that cup", robot.connect("speech")))
    keep_up(robot, tick, lambda: intents and robot.decisions)
    place = robot.decisions[0].target_pose.position
    assert (place.x, place.y, place.z) == pytest.approx(BLUE_CUP.position, abs=0.06)
    assert (intents[0].intent, json.loads(intents[0].data)["object"]) == (
        intents[0].BRING_OBJECT,
        "cup_2",
    )

    lost = robot.type("geometry_msgs/Vector3Stamped")(
        header=robot.messages.header(time(), "nowhere")
    )
    robot.publish("cues/gaze", lost)
    assert "no transform from 'nowhere'" in robot.status("gaze")["message"]


def test_boxes_in_the_image_are_placed_on_the_table(robot):
    needs("vision_msgs", "tf2_ros", "speech_recognition_msgs")
    robot.start(
        *(
            "frame:=base",
            "objects.type:=Detection2DArray",
            "objects.camera_info:=info",
            "objects.plane:='0 0 1 0.5'",
        ),
        *(
            "speech.type:=SpeechRecognitionCandidates",
            "sources:=[objects, speech, gesture]",
            "gesture.type:=Classification",
        ),
    )
    broadcast(
        robot, time(), "base", "lens", (1, 0, 1.5), (1.0, 0.0, 0.0, 0.0), "/tf_static"
    )  # looking down
    info = robot.type("sensor_msgs/CameraInfo")(
        header=robot.messages.header(0, "lens"), k=[500.0, 0, 320, 0, 500, 240, 0, 0, 1]
    )
    robot.publish("info", info)
    box = robot.type("vision_msgs/Detection2D")(
        results=detection_3d(robot, "cup", (0, 0, 0)).results
    )
    box.bbox.center.position.x, box.bbox.center.position.y = 420.0, 290.0
    gesture = robot.type("vision_msgs/ObjectHypothesis")(class_id="point_at", score=0.99)

    def tick(now):
        header = robot.messages.header(now, "lens")
        robot.publish(
            "cues/objects",
            robot.type("vision_msgs/Detection2DArray")(header=header, detections=[box]),
        )
        robot.publish(
            "cues/gesture",
            robot.type("vision_msgs/Classification")(header=header, results=[gesture]),
        )

    keep_up(robot, tick, lambda: robot.posteriors[-1].ids and robot.posteriors[-1].actions)
    spoken = time() + 2  # words with no stamp are taken to have been said before they came
    keep_up(robot, tick, lambda: time() > spoken)
    heard = robot.type("speech_recognition_msgs/SpeechRecognitionCandidates")(
        transcript=["the cup please", "the cap please"], confidence=[0.95]
    )
    robot.publish("cues/speech", heard)
    keep_up(robot, tick, lambda: robot.decisions)
    decision, place = robot.decisions[0], robot.decisions[0].target_pose.position
    assert (decision.action, decision.target, (place.x, place.y, place.z)) == (
        "point_at",
        "cup_1",
        pytest.approx((1.2, -0.1, 0.5)),
    )


def test_the_ros4hri_config_ties_face_body_and_voice_to_a_person(robot):
    needs("hri_msgs", "tf2_ros")
    robot.start(file=ROOT / "config" / "ros4hri.yaml")
    lists = {"persons": ["ann", "bob"], "faces": ["f1", "f2"], "bodies": ["b1"], "voices": ["v1"]}
    for part, ids in lists.items():
        robot.publish(f"/humans/{part}/tracked", robot.type("hri_msgs/IdsList")(ids=ids))
    for link, part_id in (
        ("ann/face", "f1"),
        ("ann/body", "b1"),
        ("ann/voice", "v1"),
        ("bob/face", "f2"),
    ):
        robot.publish(f"/humans/persons/{link}_id", robot.type("std_msgs/String")(data=part_id))

    def tick(now):
        broadcast(
            robot, now, "camera_link", "gaze_f1", (2, 0, 0), (0.0, -sin(pi / 4), 0.0, cos(pi / 4))
        )
        broadcast(robot, now, "camera_link", "gaze_f2", (2, 1, 0))
        broadcast(robot, now, "camera_link", "r_elbow_b1", (2, 0.2, 0))
        broadcast(robot, now, "camera_link", "r_wrist_b1", (1.7, 0.17, 0))

    def beliefs():
        return {each.person: each for each in robot.posteriors[-2:]}

    keep_up(robot, tick, lambda: [len(each.cues) for each in beliefs().values()] == [2, 1])
    assert beliefs()["ann"].confidence > 0.95 and beliefs()["bob"].unknown > 0.5
    speech = robot.type("hri_msgs/LiveSpeech")
    robot.publish("/humans/voices/v1/speech", speech(incremental="stop"))
    final = time() + 3  # a result comes well after its words, and she looks all the while
    keep_up(robot, tick, lambda: time() > final)
    robot.publish(
        "/humans/voices/v1/speech",
        speech(header=robot.messages.header(time()), final="that one", confidence=1.0),
    )
    keep_up(robot, tick, lambda: robot.decisions)
    assert [(each.person, each.target) for each in robot.decisions] == [("ann", "robot")]


def test_the_yolo_and_whisper_config(robot):
    needs("yolo_msgs", "whisper_msgs", "tf2_ros")
    robot.start(file=ROOT / "config" / "yolo_whisper.yaml")

    def tick(now):
        pan = sin(now)
        broadcast(robot, now, "odom", "depth", (0, 0, 0), yaw(pan))
        boxes = [
            robot.type("yolo_msgs/Detection")(class_name="cup", score=0.8, id=name) for name in "12"
        ]
        for box, side in zip(boxes, (-0.7, 0.7), strict=True):
            box.bbox3d.frame_id = "depth"
            box.bbox3d.center.position = robot.messages.vector(turned(1, side, 0, -pan))
        robot.publish(
            "/yolo/detections_3d",
            robot.type("yolo_msgs/DetectionArray")(
                header=robot.messages.header(now, "image"), detections=boxes
            ),
        )
        head = robot.type("geometry_msgs/PoseStamped")(header=robot.messages.header(now, "depth"))
        head.pose.orientation = robot.type("geometry_msgs/Quaternion")(
            **dict(zip("xyzw", yaw(0.45 - pan), strict=True))
        )
        robot.publish("/head_pose", head)

    started = time()
    keep_up(robot, tick, lambda: time() > started + 3)
    for text in ("[BLANK_AUDIO]", " Could you pass me that mug? (music)"):
        robot.publish(
            "/whisper/transcription",
            robot.type("whisper_msgs/Transcription")(
                text=text, audio_time=1.5, transcription_time=0.4
            ),
        )
    keep_up(robot, tick, lambda: robot.decisions)
    assert robot.decisions[0].target == "2"


@pytest.mark.parametrize(("policy", "lag"), [("exact", 0.0), ("approximate", 0.01)])
def test_lock_step_groups_messages_and_outlives_a_silent_member(robot, policy, lag):
    needs("message_filters")
    robot.start(f"sync.policy:={policy}", "sync.sources:=[objects, gaze]", "gaze.max_age:=10")
    now = robot.connect()
    robot.send(look(RED_CUP, now - 0.2), scene(now), look(BOWL, now - lag))
    robot.until(lambda: robot.posteriors[-1].cues)
    assert robot.posteriors[-1].best == "bowl" and robot.posteriors[-1].confidence > 0.9
    robot.spin(1.2)
    robot.send(look(BLUE_CUP, time()))
    robot.until(lambda: robot.posteriors[-1].best == "blue_cup")


@pytest.mark.parametrize(
    ("more", "constant", "roles"),
    [
        ({"destination": "bowl"}, "PLACE_OBJECT", {"object": "cup", "recipient": "bowl"}),
        (
            {"destination_position": (1, 2, 0)},
            "PLACE_OBJECT",
            {"recipient": "map 1.000 2.000 0.000"},
        ),
        ({"action": "go_to", "target": "kitchen"}, "MOVE_TO", {"goal": "kitchen"}),
    ],
)
def test_a_destination_in_a_ros4hri_intent(more, constant, roles):
    kind = pytest.importorskip("hri_actions_msgs.msg", reason="hri_actions_msgs is absent").Intent
    fields = {"action": "put", "target": "cup", "frame": "map"} | more
    intent = hri_intent(kind, Decision(Kind.COMMIT, "", "", **fields))
    assert intent.intent == getattr(kind, constant)
    assert json.loads(intent.data).items() >= roles.items()


def test_a_commit_with_no_action_is_an_intent_and_not_raw_input():
    kind = pytest.importorskip("hri_actions_msgs.msg", reason="hri_actions_msgs is absent").Intent
    intent = hri_intent(kind, Decision(Kind.COMMIT, "", "", target="cup"))
    assert (intent.intent, json.loads(intent.data)["object"]) == ("select", "cup")


def test_the_depthai_config(robot):
    needs("vision_msgs")
    robot.start(file=ROOT / "config" / "depthai.yaml")
    boxes = [detection_3d(robot, label, (250, 220, 0)) for label in ("5", "15", "11")]
    for box in boxes:
        box.bbox.size = robot.messages.vector((40, 90, 0.01), "geometry_msgs/Vector3")
        box.results[0].pose.pose.position = robot.messages.vector((0.3, 0.2, 1.0))

    def tick(now):
        header = robot.messages.header(now, "oak_rgb_camera_optical_frame")
        message = robot.type("vision_msgs/Detection3DArray")(header=header, detections=boxes)
        robot.publish("/oak/nn/spatial_detections", message)

    keep_up(robot, tick, lambda: robot.posteriors[-1].ids == ["bottle_1"])
    robot.send(say("give me the bottle", robot.connect("speech")))
    keep_up(robot, tick, lambda: robot.decisions)
    assert robot.decisions[0].target_pose.position == boxes[0].results[0].pose.pose.position
