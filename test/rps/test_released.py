"""A model that release 0.1.0 trained, on a simulation, still gives what it gave."""

from pathlib import Path

import numpy as np
from helpers import fusion
from numpy.testing import assert_allclose

FILES = Path(__file__).parent / "0.1.0"


def test_a_model_gives_the_same_controls(capsys):
    output = fusion(capsys, "rps", "run", FILES / "rps.onnx", FILES / "head.csv")[1]
    now, then = (
        np.loadtxt(text.splitlines(), delimiter=",", skiprows=1)
        for text in (output, (FILES / "controls.csv").read_text())
    )
    assert_allclose(now, then, atol=1e-5)
