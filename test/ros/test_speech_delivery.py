"""Speech reaches a running intent node once, even in a flood."""

import signal
import sys
from time import time

from helpers import say
from ros_fixtures import FLOOD


def test_each_of_a_backlog_of_strings_is_received_once(robot):
    node, kind = robot.start("speech.type:=std_msgs/String"), robot.type("std_msgs/String")
    publisher = robot.publisher("cues/speech", kind)
    robot.until(lambda: publisher.get_subscription_count() == 2)
    node.send_signal(signal.SIGSTOP)
    for _ in range(80):
        publisher.publish(kind(data="stop"))
    node.send_signal(signal.SIGCONT)
    robot.until(lambda: int(robot.status("speech")["received"]) >= 80)
    assert robot.status("speech")["received"] == "80"


def test_a_flood_of_scenes_loses_no_stop(robot):
    robot.start()
    robot.connect("speech")
    robot.run(sys.executable, "-c", FLOOD, f"{robot.namespace}/cues/objects")
    robot.until(lambda: robot.posteriors[-1].ids)
    for _ in range(20):
        robot.spin(0.2)
        robot.decisions.clear()
        robot.send(say("stop", time() - 0.1, 0.1))
        robot.until(lambda: robot.decisions)
        assert [each.kind for each in robot.decisions] == [robot.decisions[0].STOP]
