"""the nodes over DDS, against a conventional, a relaying and an empty node"""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from time import perf_counter, sleep, time

import numpy as np
import rclpy
from rclpy.experimental import EventsExecutor
from rclpy.serialization import serialize_message

from benchmarks.timing import table
from fusion_nodes.events import Ray, Scene, SceneObject, Scores, Speech
from fusion_nodes.ros.runtime import MESSAGES, message_type

CONFIG = Path(__file__).parent.parent / "config"
_numbers = count()


class Bench:
    """One node under test, in a namespace of its own."""

    def __init__(self, role, arguments, output, beside=None):
        namespace = (
            beside.node.get_namespace() if beside else f"/bench_{os.getpid()}_{next(_numbers)}"
        )
        self.node, self.executor, self.heard = (
            rclpy.create_node(f"bench_{role}", namespace=namespace),
            EventsExecutor(),
            [],
        )
        self.executor.add_node(self.node)
        self._publishers = {}
        topic, kind, self.decode = output
        self.node.create_subscription(
            message_type(kind),
            topic,
            lambda each: self.heard.append((perf_counter(), each)),
            100,
            raw=not self.decode,
        )
        ours = ["-c", f"from fusion_nodes.ros.executables import {role}; {role}()"]
        command = [
            sys.executable,
            *(ours if role.endswith("_node") else ["-m", "benchmarks.peers", role]),
        ]
        started = perf_counter()
        self.process = subprocess.Popen(
            [*command, "--ros-args", "-r", f"__ns:={namespace}", *arguments], stderr=subprocess.PIPE
        )
        while b"Ready." not in self.process.stderr.readline():
            assert self.process.poll() is None, f"{role} did not start"
        self.start_up = perf_counter() - started

    def send(self, topic, message):
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(type(message), topic, 10)
        self._publishers[topic].publish(message)

    def spin_until(self, moment, done=lambda: False):
        while (left := moment - perf_counter()) > 0 and not done():
            self.executor.spin_once(left)

    def cpu(self):
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((each / "schedstat").read_text().split()[0]) for each in threads) / 1e9

    def memory(self):
        return (
            int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
            * os.sysconf("SC_PAGE_SIZE")
            / 1e6
        )

    def load(self, tick, rate, seconds=4):
        """Its share of a core, and its outputs per second, after a warm-up."""
        for length in (3, seconds):
            self.heard.clear()
            used, start = self.cpu(), perf_counter()
            for number in range(round(length * rate)):
                tick(self, number)
                self.spin_until(start + (number + 1) / rate)
        return (self.cpu() - used) / seconds, len(self.heard) / seconds


@contextmanager
def bench(
    role, *arguments, output=("intent/posterior", "fusion_msgs/Posterior", False), beside=None
):
    running = Bench(role, arguments, output, beside)
    try:
        yield running
    finally:
        running.process.terminate()
        running.process.communicate()
        running.executor.shutdown()
        running.node.destroy_node()


def rps_bench(decode):
    output = ("rps/control", "fusion_msgs/Control", decode)
    return bench("rps_node", "--params-file", CONFIG / "sim_head.yaml", output=output)


def ray(source, random, person=""):
    return MESSAGES.event(
        Ray(source, time(), (1.0, random.normal(0, 0.3), -0.2), person=person, frame="base_link")
    )


def scene(size, random):
    places = random.normal([(1, at / size - 0.5, -0.2) for at in range(size)], 0.005).tolist()
    things = [
        SceneObject(f"o{at}", {"cup": random.uniform(0.7, 1)}, tuple(each))
        for at, each in enumerate(places)
    ]
    return MESSAGES.event(Scene("objects", time(), things, "base_link"))


def cpu_row(size):
    random = np.random.default_rng(size)

    def tick(running, number):
        for source in ("gaze", "pointing"):
            running.send(f"cues/{source}", ray(source, random))
        if number % 4 == 0:
            running.send("cues/objects", scene(size, random))

    # The limit is a little over the scenes' rate, so that ours publishes no less often.
    with bench("conventional") as peer, bench("intent_node", "-p", "posterior.rate:=32") as ours:
        turns = [[each.load(tick, 120) for each in (peer, ours)] for _ in range(3)]
    (theirs, their_rate), (own, own_rate) = np.mean(turns, axis=0)
    return (
        size,
        f"{theirs:.1%} at {their_rate:.0f} Hz",
        f"{own:.1%} at {own_rate:.0f} Hz",
        f"{own / theirs:.2f}",
    )


def latency_rows():
    """The two take turns, 25 times a second each."""
    random = np.random.default_rng(0)
    with bench("relay") as relay, bench("intent_node", "-p", "objects.max_age:=100") as ours:
        delays = {relay: [], ours: []}
        for number in range(1100):
            if number in (0, 80):
                ours.send("cues/objects", scene(5, random))
            for running, found in delays.items():
                message, start = ray("gaze", random), perf_counter()
                running.executor.spin_once(0)
                running.heard.clear()
                sent = perf_counter()
                running.send("cues/gaze", message)
                running.spin_until(start + 0.02, running.heard.__len__)
                found += [running.heard[0][0] - sent] if running.heard and number > 100 else []
                sleep(max(start + 0.02 - perf_counter(), 0))
    theirs, own = (np.percentile(each, [50, 99]) * 1e6 for each in delays.values())
    for name, a, b in zip(
        ("median latency (µs)", "99th percentile (µs)"), theirs, own, strict=True
    ):
        yield name, f"{a:.0f}", f"{b:.0f}", f"{b / a:.2f}"


def idle_rows():
    found = []
    for role in ("empty", "intent_node"):
        starts = []
        for _ in range(3):
            with bench(role) as running:
                starts.append(running.start_up)
        with bench(role) as running:
            found.append(
                (min(starts) * 1e3, running.load(lambda *_: None, 1)[0] * 100, running.memory())
            )
    for name, a, b in zip(("start-up (ms)", "idle CPU (%)", "memory (MB)"), *found, strict=True):
        yield name, f"{a:.3g}", f"{b:.3g}", f"{b / a:.2f}"


def other_rows():
    random = np.random.default_rng(0)
    for rate in (30, 300):
        with rps_bench(decode=False) as running:
            cpu, _ = running.load(lambda each, _: each.send("cues/gaze", ray("gaze", random)), rate)
            yield f"rps_node, gaze at {rate} Hz", f"{cpu:.1%}"
    for size in (100, 1000):

        def tick(running, _, size=size):
            scores = Scores(
                "face",
                time(),
                [f"p{at}" for at in range(size)],
                random.uniform(0.1, 0.5, size).tolist(),
            )
            running.send("biometrics/face", MESSAGES.event(scores))

        with bench("identity_node", "--params-file", CONFIG / "sim_identity.yaml") as running:
            yield f"identity_node, {size} scores at 10 Hz", f"{running.load(tick, 10)[0]:.1%}"


def control_latency():
    """From a ray that ends a silence to the first valid control."""
    random, delays = np.random.default_rng(0), []
    with rps_bench(decode=True) as running:
        for _ in range(40):
            running.spin_until(perf_counter() + random.uniform(0.27, 0.3))
            running.heard.clear()
            sent = perf_counter()
            running.send("cues/gaze", ray("gaze", random))
            running.spin_until(sent + 0.1)
            delays += [moment - sent for moment, each in running.heard if each.valid][:1]
    return "rps_node, input to control", _median_and_most(delays)


def stop_in_a_flood():
    """Scenes of 350 objects come at several times the rate that the node can read."""
    random, delays = np.random.default_rng(0), []
    with bench("intent_node", output=("intent/decision", "fusion_msgs/Decision", False)) as running:
        flood = running.node.create_publisher(message_type("fusion_msgs/Scene"), "cues/objects", 10)
        for number in range(45):
            raw, stop_at = serialize_message(scene(350, random)), perf_counter() + 0.2
            while perf_counter() < stop_at:
                flood.publish(raw)
                running.spin_until(perf_counter() + 2e-4)
            running.heard.clear()
            sent = perf_counter()
            running.send("cues/speech", MESSAGES.event(Speech("speech", time() - 0.1, ["stop"])))
            while not running.heard and perf_counter() < sent + 1:
                flood.publish(raw)
                running.spin_until(perf_counter() + 2e-4)
            delays += [perf_counter() - sent] * (number >= 5)  # the first wait for discovery
    return "intent_node, stop in a flood", _median_and_most(delays)


def _median_and_most(delays):
    return "median {:.0f} ms, most {:.0f} ms".format(*np.percentile(delays, [50, 100]) * 1e3)


def main():
    rclpy.init()
    table(["objects", "conventional: CPU", "intent_node", "ratio"], map(cpu_row, (5, 100)))
    print()
    table(["", "relaying or empty node", "intent_node", "ratio"], [*latency_rows(), *idle_rows()])
    print()
    table(["", "CPU, or latency"], [*other_rows(), control_latency(), stop_in_a_flood()])
    rclpy.shutdown()
