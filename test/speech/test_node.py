"""Synthesised speech through the speech node in real time, to the intent node, over DDS."""

import json
from time import time

import pytest
from helpers import BLUE_CUP, BOWL, RED_CUP, TABLE, look, point, scene, thing

pytest.importorskip("faster_whisper", reason="the speech extra is absent; use ./run test")

from fusion_nodes.speech.audio import save_wave


def start(robot, *parameters):
    return robot.start(*parameters, executable="speech_node", wait=False)


def test_put_that_there(robot, track, tmp_path):
    """The long silence lets the nodes find each other, or the voice would be noticed late."""
    sound, (first, second) = track(4, "Put that", 0.3, "over there.", 1)
    save_wave(sound, tmp_path, "said.wav")
    robot.start("actions:=[bring, put]")
    robot.connect("objects", "gaze", "pointing")
    activity, began = robot.listen("cues/speech/activity", "std_msgs/Bool"), []
    start(robot, f"file:={tmp_path}/said.wav")

    def show():
        """The simulated person's eyes and arm keep time with their voice."""
        now = time()
        began.extend([now - first[0] - 0.1] * (not began and any(it.data for it in activity)))
        aim = BOWL if began and now - began[0] > second[0] - 0.3 else RED_CUP
        robot.send(scene(now), look(aim, now), point(aim, now))
        robot.spin(0.03)
        return robot.decisions

    robot.until(show, 60)
    decision = robot.decisions[0]
    assert (decision.action, decision.target, decision.destination) == ("put", "red_cup", "bowl")
    assert decision.kind == decision.COMMIT and not activity[-1].data


def test_the_robots_own_voice_asks_for_nothing(robot, track, tmp_path):
    save_wave(track(0.5, "Give me the bowl.", 1)[0], tmp_path, "said.wav")
    robot.start("speech.max_age:=20.0")  # else a slow model gets it dropped for its age instead
    heard = robot.listen("cues/speech", "fusion_msgs/Speech")
    start(robot, f"file:={tmp_path}/said.wav")

    def show():
        robot.publish("robot_speaking", robot.type("std_msgs/Bool")(data=True))
        robot.send(scene(time()))
        robot.spin(0.1)
        return heard

    robot.until(show, 60)
    assert "robot was speaking" in robot.status("speech")["message"] and not robot.decisions


def test_hints_follow_the_scene_and_the_settings(robot):
    hints = robot.listen("intent/hints", "std_msgs/String")
    robot.start("synonyms:=['bowl: dish', 'pen: biro']", "words.stop:=[whoa]")
    for objects, names in (
        (TABLE, ["blue cup", "dish", "red cup", "white bowl"]),
        ([BLUE_CUP, thing("sponge", 1, 1, label="026_sponge")], ["blue cup", "sponge"]),
    ):
        robot.until(
            lambda objects=objects, names=names: (
                robot.send(scene(time(), objects))
                or robot.spin(0.1)
                or (hints and json.loads(hints[-1].data)["names"] == names)
            )
        )
    assert json.loads(hints[-1].data)["stop"] == ["whoa"]


def test_a_missing_microphone_is_named(robot, whisper):
    whisper()
    start(robot, "microphone:=no_such_thing")
    robot.until(lambda: "cannot be opened" in robot.log or "needs PortAudio" in robot.log)
    assert "no_such_thing" in robot.log or "libportaudio2" in robot.log


def test_a_model_that_is_not_there_ends_the_node_with_the_reason(robot, tmp_path):
    assert start(robot, f"model:={tmp_path}").wait(60) == 1 and "has no tokenizer" in robot.log


def test_an_audio_topic_with_a_bad_name_ends_the_node_with_the_reason(robot):
    pytest.importorskip("audio_common_msgs.msg", reason="audio_common_msgs is absent")
    assert start(robot, "audio:=a b").wait(60) == 1 and "cannot be a topic" in robot.log


def test_an_audio_common_topic(robot, track):
    messages = pytest.importorskip("audio_common_msgs.msg", reason="audio_common_msgs is absent")
    sound = (track(1, "Give me the bowl.", 1)[0] * 32767).astype("<i2")
    heard = robot.listen("cues/speech", "fusion_msgs/Speech")
    start(robot, "audio:=audio", "coding:=wave")
    for at in range(0, len(sound), 1600):
        if hasattr(messages, "AudioStamped"):
            message = messages.AudioStamped()
            message.audio.audio_data.int16_data = sound[at : at + 1600].tolist()
            message.audio.info = messages.AudioInfo(format=8, channels=1, rate=16_000)
        else:
            message = messages.AudioData(data=sound[at : at + 1600].tobytes())
        robot.publish("audio", message)
        robot.spin(0.1)
    robot.until(lambda: heard)
    assert heard[0].transcripts[0].lower().startswith("give me the bo")
