"""Files that release 0.1.0 wrote, from simulated people, still work."""

import shutil
from pathlib import Path

import pytest
from helpers import fusion

from fusion_nodes.identity.calibration import read_calibration
from fusion_nodes.identity.embeddings import read_embeddings
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.gallery import read_gallery
from fusion_nodes.identity.judges import ScoreJudge
from fusion_nodes.identity.settings import build_identity_settings
from fusion_nodes.settings.parameters import Parameters

FILES = Path(__file__).parent / "0.1.0"


@pytest.mark.parametrize(("person", "is_enrolled"), [(0, True), (1, True), (2, False)])
def test_a_gallery_and_a_calibration_identify(tmp_path, person, is_enrolled):
    gallery, name = Path(shutil.copy(FILES / "gallery.npz", tmp_path)), f"simulated 1.{person}"
    gallery.chmod(0o600)
    judge = ScoreJudge(read_calibration(FILES / "calibration.json"))
    engine = IdentityEngine(build_identity_settings(Parameters({})), judge, read_gallery(gallery))
    people = read_embeddings(FILES / "people.npz")
    for modality, rows in people.values.items():
        sample = rows[people.people == name][0]
        engine.add_embedding(modality, "p", sample, people.extractors[modality], 0.0, 0, 0)
    finding = engine.advance(0)[-1].finding
    assert (finding.confidence > 0.95) == is_enrolled
    assert finding.ids[0] == name or not is_enrolled


def test_themis_gives_the_same_error_rates(capsys):
    output = fusion(capsys, "identity", "eval", FILES / "themis.onnx", FILES / "people.npz")[1]
    assert output == (FILES / "eval.txt").read_text()
