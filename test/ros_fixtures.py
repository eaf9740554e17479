"""Real nodes, as processes, over real DDS."""

import signal
import subprocess
import sys
import warnings
from functools import partial
from itertools import count
from time import monotonic, time

import pytest

_namespaces = count()

DEMO = [sys.executable, "-c", "from fusion_nodes.ros.executables import demo; demo()"]
FLOOD = """
import sys, time, rclpy
from rclpy.serialization import serialize_message
from fusion_nodes.events import Scene, SceneObject
from fusion_nodes.ros.runtime import MESSAGES
rclpy.init()
things = [SceneObject(f"o{at}", {"bowl" if at == 7 else "pen": 0.9}) for at in range(350)]
message = MESSAGES.event(Scene("objects", 0, things))
publisher = rclpy.create_node("flood").create_publisher(type(message), sys.argv[1], 10)
raw = serialize_message(message)
try:
    while True:
        publisher.publish(raw)
        time.sleep(2e-5)  # nine or ten times what the node reads
except BaseException:
    pass
"""


class Robot:
    """The test's own node, in a namespace of its own, and the processes under test."""

    def __init__(self, folder):
        import rclpy
        from rclpy.executors import SingleThreadedExecutor

        from fusion_nodes.ros.runtime import MESSAGES, message_type

        self.messages, self.type = MESSAGES, message_type
        self.namespace, self._folder = f"/test_{next(_namespaces)}", folder
        self.node = rclpy.create_node("tester", namespace=self.namespace)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._publishers, self._nodes, self.processes = {}, {}, []
        self.posteriors = self.listen("intent/posterior", "fusion_msgs/Posterior")
        self.decisions = self.listen("intent/decision", "fusion_msgs/Decision")
        self._diagnostics = self.listen("/diagnostics", "diagnostic_msgs/DiagnosticArray")

    def run(self, *command, node=None):
        """`node` names a node in it, for `meet` to wait for."""
        with (self._folder / "log").open("a") as log:
            self.processes.append(subprocess.Popen(command, stdout=log, stderr=log))
        if node:
            self._nodes[node] = self.processes[-1]
        return self.processes[-1]

    def start(self, *parameters, executable="intent_node", file=None, wait=True):
        code = f"from fusion_nodes.ros.executables import {executable}; {executable}()"
        arguments = ["--ros-args", "-r", f"__ns:={self.namespace}"]
        arguments += ["--params-file", str(file)] if file else []
        arguments += [word for each in parameters for word in ("-p", each)]
        name = executable.removesuffix("_node")
        process = self.run(sys.executable, "-c", code, *arguments, node=name)
        if wait:
            self.posteriors.clear()
            self.until(lambda: self.posteriors and self.node.count_publishers("intent/decision"))
            self.meet()
        return process

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def listen(self, topic, name):
        heard = []
        self.node.create_subscription(self.type(name), topic, heard.append, 1000)
        return heard

    def publisher(self, topic, kind, qos=100):
        if topic not in self._publishers:
            self._publishers[topic] = publisher = self.node.create_publisher(kind, topic, qos)
            self.until(publisher.get_subscription_count)
            self.meet()
        return self._publishers[topic]

    def meet(self, only=None):
        """Waits until the nodes that run know of all our publishers and clients.

        Each side discovers the other separately, and what is sent before then is lost. DDS
        announces them in order, so a reply to a newer client shows that the older ones are known.
        """
        from rcl_interfaces.srv import GetParameterTypes

        from fusion_nodes.ros.enquiry import Enquiry

        for name, process in self._nodes.items():
            if only in (None, name) and process.poll() is None:
                client = self.node.create_client(GetParameterTypes, f"{name}/get_parameter_types")
                enquiry = Enquiry(partial(client.call_async, GetParameterTypes.Request()))
                self.until(partial(_has_answered, client, enquiry, process))
                self.node.destroy_client(client)

    def connect(self, *sources):
        kinds = {"objects": "Scene", "speech": "Speech", "gaze": "Ray", "pointing": "Ray"}
        for source in sources or kinds:
            self.publisher(f"cues/{source}", self.type(f"fusion_msgs/{kinds[source]}"))
        return time()

    def publish(self, topic, message):
        self.publisher(topic, type(message)).publish(message)

    def send(self, *events):
        for event in events:
            self.publish(f"cues/{event.source}", self.messages.event(event))

    def call(self, kind, name, request=None):
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        self.meet(name.partition("/")[0])
        future = client.call_async(request or kind.Request())
        self.until(future.done)
        return future.result()

    def set(self, name, value, node="intent"):
        from rcl_interfaces.srv import SetParameters
        from rclpy.parameter import Parameter

        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        return self.call(SetParameters, f"{node}/set_parameters", request).results[0]

    def status(self, name, node="intent"):
        """A fresh report on one source."""
        self._diagnostics.clear()
        self.until(partial(self._statuses, name, node))
        status = self._statuses(name, node)[-1]
        return {"message": status.message, **{each.key: each.value for each in status.values}}

    def _statuses(self, name, node):
        wanted = f"{self.namespace[1:]}/{node}: {name}"
        return [each for array in self._diagnostics for each in array.status if each.name == wanted]

    def spin(self, seconds):
        end = monotonic() + seconds
        while monotonic() < end:
            self._executor.spin_once(timeout_sec=0.01)

    def until(self, condition, timeout=30):
        end = monotonic() + timeout
        while not condition():
            assert monotonic() < end, f"timed out; the log:\n{self.log}"
            self._executor.spin_once(timeout_sec=0.01)

    def stop(self, process):
        process.send_signal(signal.SIGINT)
        self._await_end(process)
        self.spin(0.3)

    def close(self):
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        for process in self.processes:
            self._await_end(process)
        self._executor.shutdown()
        self.node.destroy_node()

    def _await_end(self, process):
        try:
            if process.wait(20) == -signal.SIGALRM:
                warnings.warn(f"a node ended only at its deadline:\n{self.log}", stacklevel=1)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGALRM)  # a node then says where it is stuck
            process.wait(20)
            pytest.fail(f"{process.args} ignored Ctrl-C; the log:\n{self.log}")


def shown_until(command, *words):
    """Gives Ctrl-C once all the words are shown, however slowly the command started."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--duration", "120"], **pipes) as process:
        shown = ""
        while not all(each in shown for each in words) and (line := process.stdout.readline()):
            shown += line
        process.send_signal(signal.SIGINT)
        shown, errors = shown + process.stdout.read(), process.stderr.read()
    assert all(each in shown for each in words), shown + errors
    return subprocess.CompletedProcess(command, process.returncode, shown, errors)


def _has_answered(client, enquiry, process):
    """Or never will, having been killed a moment ago."""
    return process.poll() is not None or (client.service_is_ready() and enquiry.poll())


@pytest.fixture(scope="session")
def ros_context():
    rclpy = pytest.importorskip("rclpy", reason="ROS 2 is absent; use ./run test")
    rclpy.init(args=[])
    yield
    rclpy.shutdown()


@pytest.fixture
def robot(ros_context, tmp_path):
    robot = Robot(tmp_path)
    yield robot
    robot.close()
    assert not robot.processes or "Traceback" not in robot.log, robot.log
