from contextlib import contextmanager
from threading import Event, Thread

import pytest


@pytest.fixture
def idle_node(robot):
    """A node with nothing of its own to do, beside the robot."""
    from fusion_nodes.ros.runtime import SteppedNode

    class Idle(SteppedNode):
        announces = False

        def step(self, now):
            return now + 100

    return lambda name="idle": Idle(name, namespace=robot.namespace)


@pytest.fixture
def spinning(robot):
    """Runs a node's loop on a thread."""
    from fusion_nodes.ros.loop import spin

    @contextmanager
    def run(node, executor="direct"):
        over = Event()
        thread = Thread(target=spin, args=(node, lambda: not over.is_set(), executor))
        thread.start()
        try:
            yield
            assert thread.is_alive()
        finally:
            over.set()
            if node.executor:
                node.executor.create_task(lambda: None)  # ends its wait
            thread.join()

    return run
