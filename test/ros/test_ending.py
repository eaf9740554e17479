"""A node that is told to end does, wherever it hangs."""

import signal
import subprocess
import sys

import pytest

NODE = """
import atexit, ctypes, signal, sys, time, types
from fusion_nodes.ros import executables

def hang():
    mutex = ctypes.create_string_buffer(64)
    for _ in range(2):  # a deadlock in C that holds the interpreter's lock
        ctypes.PyDLL(None).pthread_mutex_lock(mutex)

def in_teardown(running):
    signal.raise_signal(signal.SIGINT)
    hang()

def at_exit_with_no_signal(running):
    atexit.register(hang)

def under_repeated_signals(running):
    while True:
        signal.raise_signal(signal.SIGTERM)
        time.sleep(0.1)

sys.modules["fusion_nodes.ros.stuck"] = types.SimpleNamespace(main=globals()[sys.argv[1]])
executables._TIME_TO_END = 2
executables._run("stuck")
"""


@pytest.mark.parametrize(
    ("fault", "place"),
    [
        ("in_teardown", "hang"),
        ("at_exit_with_no_signal", "hang"),
        ("under_repeated_signals", "under_repeated_signals"),
    ],
)
def test_a_stuck_node_ends_and_says_where(ros_context, fault, place):
    result = subprocess.run(
        [sys.executable, "-c", NODE, fault], capture_output=True, text=True, timeout=30
    )
    assert result.returncode == -signal.SIGALRM and f" in {place}\n" in result.stderr
