"""A command ends when it is told to, wherever the signal finds it, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
from time import monotonic, sleep

import pytest
from helpers import ROOT

COMMAND = """
import signal, sys, time
from fusion_nodes.cli import main, simulate
from fusion_nodes.files.atomic import atomically

def tell():
    signal.raise_signal(int(sys.argv[1]))

def in_a_finaliser():
    type("Finalised", (), {"__del__": lambda _: tell()})()

def in_a_library_that_catches_everything():
    try:
        tell()
    except BaseException:
        pass

def run(options):
    with atomically(options.output) as draft:
        draft.write_text("half")
        globals()[place]()
        time.sleep(float(wait))

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, getattr(signal, sys.argv[5]))
simulate.run, (place, wait, output) = run, sys.argv[2:5]
main.main.__defaults__ = (["simulate", "-o", output],)
main.command()
"""


def told(folder, how, place, wait=60, hang_up="SIG_DFL"):
    arguments = [str(each) for each in (int(how), place, wait, folder / "out", hang_up)]
    command = [sys.executable, "-c", COMMAND, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def eventually(condition):
    end = monotonic() + 60
    while not condition():
        assert monotonic() < end
        sleep(0.01)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_quietly_and_tidily(tmp_path, how):
    ended = told(tmp_path, how, "tell")
    assert (ended.returncode, ended.stderr, os.listdir(tmp_path)) == (128 + how, "", [])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("place", ["in_a_finaliser", "in_a_library_that_catches_everything"])
def test_a_signal_is_not_lost_where_exceptions_are(tmp_path, how, place):
    assert told(tmp_path, how, place).returncode == 128 + how
    eventually(lambda: not os.listdir(tmp_path))


def test_nohup_is_respected(tmp_path):
    assert told(tmp_path, signal.SIGHUP, "tell", wait=0, hang_up="SIG_IGN").returncode == 0
    assert os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_litter(tmp_path, how):
    arguments = "simulate", "-o", tmp_path / "bag", "--duration", "9e3"
    with subprocess.Popen([sys.executable, "-m", "fusion_nodes.cli.main", *arguments]) as process:
        eventually(lambda: list(tmp_path.glob(".*/bag/*")))
        process.send_signal(how)
    eventually(lambda: not os.listdir(tmp_path))


@pytest.mark.parametrize(("module", "call"), [("os", "mkdir"), ("shutil", "rmtree")])
def test_a_kill_as_the_draft_is_made_or_removed_leaves_no_litter(tmp_path, module, call):
    code = f"""
import os, shutil, sys
from fusion_nodes.files.atomic import atomically
make = os.mkdir
{module}.{call} = lambda *given, **_: ({call == "mkdir"} and make(*given), os.kill(os.getpid(), 9))
with atomically(sys.argv[1]):
    raise ValueError
"""
    ended = subprocess.run([sys.executable, "-c", code, tmp_path / "out"], cwd=ROOT)
    assert ended.returncode == -signal.SIGKILL
    eventually(lambda: not os.listdir(tmp_path))
