"""The nodes that ours is measured against: python -m benchmarks.peers empty|relay|conventional"""

import contextlib
import sys
from importlib.util import find_spec

import numpy as np
import rclpy
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.experimental import EventsExecutor


def relay(node):
    """Answers each gaze sample with a posterior of the usual size, and computes nothing."""
    from fusion_msgs.msg import CueEvidence, Posterior, Ray

    publisher, ids = (
        node.create_publisher(Posterior, "intent/posterior", 10),
        [f"o{at}" for at in range(5)],
    )

    def answer(ray):
        cue = CueEvidence(source="gaze", likelihood=[0.2] * 5)
        publisher.publish(
            Posterior(header=ray.header, ids=ids, probabilities=[0.2] * 5, cues=[cue])
        )

    node.create_subscription(Ray, "cues/gaze", answer, 10)


def conventional(node):
    """Fuses each set of messages with quantum-mind, through message_filters if it is installed."""
    from quantum_mind.applications import fusion

    from fusion_msgs.msg import CueEvidence, Posterior, Ray, Scene

    publisher, newest = node.create_publisher(Posterior, "intent/posterior", 10), {}
    topics = {"cues/gaze": Ray, "cues/pointing": Ray, "cues/objects": Scene}

    def vector(each):
        return np.array([each.x, each.y, each.z])

    def fuse(gaze, pointing, scene):
        ids = [each.id for each in scene.objects]
        cues = [fusion.detector_likelihood([max(each.scores) for each in scene.objects], ids)]
        for ray in (gaze, pointing):
            targets = {
                each.id: vector(each.position) - vector(ray.origin) for each in scene.objects
            }
            cues.append(fusion.direction_likelihood(vector(ray.direction), targets, ids))
        evidence = [CueEvidence(likelihood=each.tolist()) for each in cues[1:]]
        publisher.publish(
            Posterior(
                header=scene.header,
                ids=ids,
                probabilities=fusion.bayes_fusion(cues).tolist(),
                cues=evidence,
            )
        )

    def keep(topic, message):
        newest[topic] = message
        if topic == "cues/objects" and len(newest) == 3:
            fuse(*map(newest.get, topics))

    if find_spec("message_filters"):
        from message_filters import ApproximateTimeSynchronizer, Subscriber

        node.grouper = ApproximateTimeSynchronizer(
            [Subscriber(node, kind, topic) for topic, kind in topics.items()], 10, 0.02
        )
        node.grouper.registerCallback(fuse)
    else:
        for topic, kind in topics.items():
            node.create_subscription(
                kind, topic, lambda message, topic=topic: keep(topic, message), 10
            )


if __name__ == "__main__":
    rclpy.init()
    peer, role = rclpy.create_node("peer"), sys.argv[1]
    {"empty": id, "relay": relay, "conventional": conventional}[role](peer)
    executor = SingleThreadedExecutor() if role == "conventional" else EventsExecutor()
    executor.add_node(peer)
    peer.get_logger().info("Ready.")
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        while rclpy.ok():
            executor.spin_once(0.25)
