import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT

from fusion_nodes.errors import BadInput, how_to_get
from fusion_nodes.ros.executables import require_ros


def test_a_wheel_gives_the_command_without_ros(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "build", "install", "log")
    )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "-w",
        tmp_path,
        source,
    ]
    subprocess.run(pip, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert "fusion = " in next(site.glob("*.dist-info/entry_points.txt")).read_text()

    code = (
        "import sys; sys.modules.update(rclpy=None, fusion_msgs=None); "
        "from fusion_nodes.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "resolve", ROOT / "docs" / "examples" / "trials.jsonl"]
    result = subprocess.run(
        command, cwd=site, env={**os.environ, "PYTHONPATH": ""}, capture_output=True, text=True
    )
    assert result.returncode == 0 and "commit" in result.stdout


def test_a_missing_prerequisite_is_named(tmp_path):
    for name in ("run", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    tools = tmp_path / "bin"
    tools.mkdir()
    for tool in (
        "bash",
        "dirname",
        "mkdir",
        "flock",
        "find",
        "cksum",
        "sort",
        "cut",
        "rm",
        "uname",
    ):
        (tools / tool).symlink_to(shutil.which(tool))
    result = subprocess.run(
        [tmp_path / "run", "demo"], env={"PATH": str(tools)}, capture_output=True, text=True
    )
    assert result.returncode == 1 and (
        "need Python 3.12" in result.stderr or "Install ROS 2" in result.stderr
    )


def test_the_advice_to_install_works_where_pip_is_locked(tmp_path, monkeypatch):
    (tmp_path / "EXTERNALLY-MANAGED").touch()
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    advice = how_to_get(ModuleNotFoundError(name="sklearn.base"))
    assert "--user --break-system-packages scikit-learn numpy==" in advice


def test_a_ros_without_what_jazzy_added_is_called_too_old(ros_context, monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy.event_handler", None)
    with pytest.raises(BadInput, match="Jazzy or later"):
        require_ros()
