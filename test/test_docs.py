"""The documented commands and examples work as written."""

import re
import shlex
from importlib.util import find_spec

import pytest
from helpers import ROOT, fusion

from fusion_nodes.files.parameter_file import read_sections

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "name", ["README.md", "docs/tutorial.md", "docs/rps.md", "docs/identity.md"]
)
def test_commands(name, capsys, tmp_path, monkeypatch):
    lines = [
        line
        for block in blocks(ROOT / name, "sh")
        for line in block.splitlines()
        if line.startswith("fusion ")
    ]
    if any(" train " in line for line in lines) and not find_spec("torch"):
        pytest.skip("torch is absent; use ./run test")
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    assert lines
    for line in lines:
        status, _, errors = fusion(capsys, *shlex.split(line, comments=True)[1:])
        assert status == 0, f"{line}: {errors}"


def test_the_readmes_python(capsys):
    (code,) = blocks(ROOT / "README.md", "python")
    exec(code)
    assert capsys.readouterr().out.strip() == code.rpartition("# ")[2].strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()


def test_every_config_has_only_known_nodes():
    for path in (ROOT / "config").glob("*.yaml"):
        assert set(read_sections(path)) <= {
            f"/**/{name}" for name in ("intent", "identity", "rps", "sim", "speech", "robot")
        }
