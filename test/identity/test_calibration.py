import numpy as np
import pytest
from helpers import fusion, real_data
from identity.enrolled import EVE, Door

from fusion_nodes import BadInput
from fusion_nodes.files.pair_table import read_pairs
from fusion_nodes.identity.calibration import Calibration, read_calibration
from fusion_nodes.learn.identity.verification import (
    calibrate,
    cllr,
    equal_error_rate,
    true_accepts_at,
)


def test_calibration_recovers_known_gaussians_and_discounts_a_copy():
    random, genuine = np.random.default_rng(0), np.arange(40_000) < 10_000
    first, second = random.normal(2.0 * genuine, 1, (2, len(genuine)))
    calibration = calibrate(["a", "b", "copy"], np.c_[first, -second, first], genuine)
    rows = np.array(
        [[2, np.nan, np.nan], [2, -2, np.nan], [2, np.nan, 2], [2, -999, np.nan], [np.nan] * 3]
    )
    assert calibration.llr(rows) == pytest.approx([2, 4, 2, 2, 0], abs=0.12)
    assert equal_error_rate(first, genuine) == pytest.approx(0.1587, abs=0.005)
    assert true_accepts_at(first, genuine, 0.0228) == pytest.approx(0.5, abs=0.02)
    assert cllr(0 * first, genuine) == pytest.approx(1)


def test_real_scores(capsys, tmp_path):
    folder, model = real_data("bssr1"), tmp_path / "model.json"
    assert fusion(capsys, "identity", "calibrate", folder / "train.csv.gz", "-o", model)[0] == 0
    test, lines = (
        read_pairs(folder / "test.csv.gz"),
        fusion(capsys, "identity", "score", model, folder / "test.csv.gz")[1].splitlines(),
    )
    assert lines[0] == "probe,reference,llr"
    assert (
        equal_error_rate(np.array([float(line.split(",")[2]) for line in lines[1:]]), test.genuine)
        <= 0.0041
    )
    two = read_calibration(model).llr(np.where([1, 0, 1, 0], test.scores, np.nan))
    assert equal_error_rate(two, test.genuine) <= 0.012


@pytest.mark.parametrize(("code", "seen"), [(-1.0, True), (0.0, True), (-1.0, False)])
def test_a_distances_failure_code_is_no_match(code, seen):
    random, genuine = np.random.default_rng(0), np.arange(5000) < 500
    distances = np.abs(random.normal(np.where(genuine, 0.4, 1.2), 0.1))
    distances[(random.random(5000) < 0.02) & seen] = code
    llrs = calibrate(["face"], distances[:, None], genuine).llr(np.array([[code], [0.3], [1.2]]))
    assert llrs[0] == 0 and llrs[1] > 3 > -3 > llrs[2]


def test_a_column_of_labels_is_no_matcher():
    genuine = np.arange(100) < 20
    with pytest.raises(BadInput, match="Remove that column"):
        calibrate(["genuine"], genuine[:, None].astype(float), genuine)


def test_a_calibration_judges_only_what_it_was_made_from(capsys, tmp_path):
    people, model = tmp_path / "people.npz", tmp_path / "model.json"
    fusion(capsys, "identity", "generate", "embeddings", "-o", people, "--people", 30)
    fusion(capsys, "identity", "calibrate", people, "-o", model)
    calibration = read_calibration(model)
    size, extractor = calibration.embeddings["face"]
    calibration.check("face", size, extractor)
    for other in ((size, "another net"), (size + 1, extractor), (None, "")):
        with pytest.raises(BadInput, match="Calibrate on what you publish"):
            calibration.check("face", *other)
    with pytest.raises(BadInput, match="not cosines"):
        Door(Calibration({"face": (0.1, 1.0)}, [[0], [-20, 10]])).show(0, face=EVE)


def test_spaces_in_a_name_do_not_decide_whether_a_pair_is_genuine(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("probe,reference,face\nAnn Lee,Ann\u00a0Lee,0.9\nAnn Lee,Bo,0.1\n", "utf-8")
    assert read_pairs(path).genuine.tolist() == [True, False]
