from statistics import median
from time import sleep

import pytest


def listening(robot, node, **options):
    from fusion_nodes.ros.bus import NodeBus

    heard = []
    NodeBus(node).subscribe(
        "words", "std_msgs/String", lambda message, _: heard.append(message.data), **options
    )
    return heard, robot.type("std_msgs/String")


@pytest.mark.parametrize("reliability", ["RELIABLE", "BEST_EFFORT"])
@pytest.mark.parametrize("count", [80, 1500])
def test_a_backlog_is_heard_once_and_repeats_are_kept(
    robot, idle_node, spinning, count, reliability
):
    from rclpy.qos import QoSProfile, ReliabilityPolicy

    heard, kind = listening(robot, node := idle_node(), lossless=True)
    qos = QoSProfile(depth=count, reliability=ReliabilityPolicy[reliability])
    publisher = robot.publisher("words", kind, qos)
    said = [f"the cup {at // 50 % 2}" for at in range(count)]
    for text in said:
        publisher.publish(kind(data=text))
    with spinning(node):
        robot.until(lambda: len(heard) >= count)
        robot.spin(0.5)
    assert heard == said


def test_a_latched_value_never_replaces_a_newer_one(robot, idle_node, spinning):
    from rclpy.qos import DurabilityPolicy, QoSProfile

    kind = robot.type("std_msgs/String")
    qos = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    publisher = robot.node.create_publisher(kind, "words", qos)
    publisher.publish(kind(data="old"))
    heard, _ = listening(robot, node := idle_node(), latched=True)
    robot.until(lambda: publisher.get_subscription_count() == 2)
    robot.spin(0.3)
    publisher.publish(kind(data="new"))
    with spinning(node):
        robot.until(lambda: "new" in heard)
        robot.spin(0.3)
    assert heard[-1] == "new" and heard.count("new") == 1


def test_floods_neither_hold_speech_back_nor_starve_each_other(robot, idle_node, spinning):
    node, kind, served = idle_node(), robot.type("std_msgs/String"), []
    for at in range(30):
        node.create_subscription(
            kind, f"flood_{at}", lambda _, at=at: (served.append(at), sleep(0.01)), 100
        )
    heard, _ = listening(robot, node, lossless=True)
    floods = [robot.node.create_publisher(kind, f"flood_{at}", 100) for at in range(30)]
    speech = robot.publisher("words", kind)
    for publisher in floods * 100:
        publisher.publish(kind())
    with spinning(node):
        delays = []  # counted in flood messages, which does not depend on the machine
        for count in range(1, 10):
            before = len(served)
            speech.publish(kind(data="stop"))
            robot.until(lambda count=count: len(heard) == count)
            delays.append(len(served) - before)
        robot.until(lambda: len(served) > 60)
    assert median(delays) < 8 and len(set(served[:60])) == 30
