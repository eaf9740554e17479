"""A rule, an input type and a reader from another package, as the docs describe them."""

import json
import os
import re
import subprocess
import sys

from helpers import ROOT

USE = """
import json
from helpers import ask, deed, say
from wire import MESSAGES, Wire, make

posterior, decision = ask(say("BOWL"), rule="mean", reader="shouting")
wire = Wire(gaze__type="PointStamped")
message = make("geometry_msgs/PointStamped")
wire.publish("cues/gaze", message(header=MESSAGES.header(100), point=MESSAGES.vector((1, 2, 3))))
print(json.dumps([posterior.rule, deed(decision), wire.events[0].direction]))
"""


def test_an_installed_package_adds_all_three(tmp_path):
    page, source, site = (
        (ROOT / "docs" / "extending.md").read_text(),
        tmp_path / "a",
        tmp_path / "b",
    )
    source.mkdir()
    for language, name in (("python", "my_lab.py"), ("toml", "pyproject.toml")):
        blocks = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
        (source / name).write_text("\n".join(blocks))
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", site, source]
    subprocess.run([sys.executable, "-m", "pip", "install", *options], check=True)
    paths = os.pathsep.join(map(str, (site, ROOT, ROOT / "test")))
    result = subprocess.run(
        [sys.executable, "-c", USE], env={**os.environ, "PYTHONPATH": paths}, capture_output=True
    )
    assert not result.returncode, result.stderr.decode()
    assert json.loads(result.stdout) == ["mean", "bring bowl", [1, 2, 3]]
