import os
import signal
import subprocess
import sys
from datetime import date, timedelta
from time import monotonic

import numpy as np
import pytest
from helpers import ROOT, fusion
from identity.enrolled import ANN, BOB, EVE, enrol

from fusion_nodes import BadInput
from fusion_nodes.identity.embeddings import read_arrays
from fusion_nodes.identity.gallery import read_gallery


def test_the_gallery_is_private_records_consent_and_really_deletes(capsys, tmp_path):
    path, tomorrow = tmp_path / "gallery", date.today() + timedelta(1)
    assert (
        enrol(capsys, tmp_path, "ann", ANN)[0]
        == enrol(capsys, tmp_path, "bob", BOB, "--expires", tomorrow)[0]
        == 0
    )
    assert (
        "enrolled already" in enrol(capsys, tmp_path, "ann", EVE)[2]
        and "gallery's have 256" in enrol(capsys, tmp_path, "eve", EVE[:9])[2]
    )
    listed = fusion(capsys, "identity", "list", path)[1]
    assert path.stat().st_mode & 0o777 == 0o600 and all(
        str(each) in listed for each in ("form 7", date.today(), tomorrow)
    )
    gallery = read_gallery(path)
    template = gallery.templates["face"][0].tobytes()
    gallery.drop_expired(tomorrow + timedelta(1))
    assert list(gallery.records) == ["ann"] and template in path.read_bytes()
    assert (
        fusion(capsys, "identity", "delete", path, "ann")[0] == 0
        and template[:32] not in path.read_bytes()
    )
    path.chmod(0o644)
    assert "chmod 600" in fusion(capsys, "identity", "list", path)[2]


@pytest.mark.parametrize("damage", [b"'shape\": ", b"[shape]: "])
def test_an_archive_with_a_damaged_header_is_refused(tmp_path, damage):
    np.savez(path := tmp_path / "odd.npz", face=np.zeros(5000))  # its checksum is read last
    path.write_bytes(path.read_bytes().replace(b"'shape': ", damage))
    with pytest.raises(BadInput, match="not a whole npz"):
        read_arrays(path)


def test_an_archive_in_an_unknown_compression_is_refused(tmp_path):
    np.savez(path := tmp_path / "odd.npz", face=ANN)
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\x01\x02") + 10] = 99
    path.write_bytes(content)
    with pytest.raises(BadInput, match="not a whole npz"):
        read_arrays(path)


def test_a_kill_during_a_write_loses_nothing_and_leaves_no_template_for_long(capsys, tmp_path):
    enrol(capsys, tmp_path, "ann", ANN)
    code = (
        "import os, sys; from fusion_nodes.cli.main import main; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); main(sys.argv[1:])"
    )
    arguments = [
        "identity",
        "enrol",
        tmp_path / "gallery",
        "bob",
        tmp_path / "one.npz",
        "--consent",
        "yes",
    ]
    assert (
        subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT).returncode
        == -signal.SIGKILL
    )
    assert list(read_gallery(tmp_path / "gallery").records) == ["ann"]
    deadline = monotonic() + 10
    while len(os.listdir(tmp_path)) > 2:
        assert monotonic() < deadline
    (tmp_path / ".gallery.partial-left-by-a-power-cut").mkdir()
    fusion(capsys, "identity", "delete", tmp_path / "gallery", "ann")
    assert sorted(os.listdir(tmp_path)) == ["gallery", "one.npz"]


def test_a_pickle_is_never_loaded(capsys, tmp_path):
    np.savez(tmp_path / "bad.npz", face=np.array([{}], object))
    assert (
        "plain arrays"
        in fusion(
            capsys,
            "identity",
            "enrol",
            tmp_path / "g",
            "ann",
            tmp_path / "bad.npz",
            "--consent",
            "yes",
        )[2]
    )


def test_slips_neither_misname_nor_overwrite_templates(capsys, tmp_path):
    gallery = tmp_path / "gallery.npz"
    np.savez(tmp_path / "bob.npz", face=BOB, person="bob")
    enrolling = ("identity", "enrol", gallery)
    assert (
        "no samples of 'ann'"
        in fusion(capsys, *enrolling, "ann", tmp_path / "bob.npz", "--consent", "yes")[2]
    )
    fusion(capsys, *enrolling, "bob", tmp_path / "bob.npz", "--consent", "yes")
    assert "exists" in fusion(capsys, "identity", "generate", "embeddings", "-o", gallery)[2]
    assert list(read_gallery(gallery).records) == ["bob"]
