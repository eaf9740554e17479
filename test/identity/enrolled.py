"""Three people, a calibration, and ways to enrol and show them."""

import numpy as np
from helpers import fusion

from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.embeddings import unit
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.gallery import Gallery, Record
from fusion_nodes.identity.judges import ScoreJudge
from fusion_nodes.identity.settings import build_identity_settings
from fusion_nodes.settings.parameters import Parameters

# Each matcher's log-likelihood ratio is 20 (score - 0.5), and they add.
LINES = Calibration(
    {"face": (-0.2, 1.0), "voice": (-0.2, 1.0)}, [[0], [20, -10], [20, -10], [20, 20, -20]]
)
ANN, BOB, EVE = unit(np.random.default_rng(0).normal(size=(3, 256)))


def enrol(capsys, folder, name, vector, *more):
    np.savez(folder / "one.npz", face=vector, voice=vector, face_extractor="net 1")
    return fusion(
        capsys,
        "identity",
        "enrol",
        folder / "gallery",
        name,
        folder / "one.npz",
        "--consent",
        "form 7",
        *more,
    )


class Door:
    def __init__(self, calibration=LINES):
        gallery = Gallery()
        for name, each in (("ann", ANN), ("bob", BOB)):
            gallery.enrol(
                name,
                Record("yes", "2027-01-01"),
                {"face": each[None], "voice": each[None]},
                {"face": "", "voice": ""},
            )
        self.engine = IdentityEngine(
            build_identity_settings(Parameters({})), ScoreJudge(calibration), gallery
        )

    def show(self, now, person="p", **samples):
        for name, each in samples.items():
            if isinstance(each, float):
                self.engine.add_scores(name, person, {"ann": each}, now, now)
            else:
                self.engine.add_embedding(name, person, each, "", 0.0, now, now)
        return {each.person: each.finding for each in self.engine.advance(now)}
