"""score fusion on the real BSSR1 scores; Themis on simulated people; and speed"""

from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from benchmarks.fitting import DATA
from benchmarks.timing import best_times, table
from fusion_nodes.cli.main import main as fusion
from fusion_nodes.files.pair_table import read_pairs
from fusion_nodes.identity.calibration import Calibration
from fusion_nodes.identity.embeddings import read_embeddings, unit
from fusion_nodes.identity.findings import finding_of
from fusion_nodes.identity.gallery import Gallery, Record
from fusion_nodes.identity.judges import Sample, ScoreJudge
from fusion_nodes.identity.themis import read_themis
from fusion_nodes.learn.identity.themis import fit_themis
from fusion_nodes.learn.identity.verification import calibrate, cllr, equal_error_rate
from fusion_nodes.training.themis_network import ThemisNetwork


def subset_rows():
    train, test = (read_pairs(DATA / "bssr1" / f"{part}.csv.gz") for part in ("train", "test"))
    calibration, genuine = calibrate(train.matchers, train.scores, train.genuine), test.genuine
    for size in range(1, 5):
        for subset in combinations(test.matchers, size):
            llrs = calibration.llr(np.where(np.isin(test.matchers, subset), test.scores, np.nan))
            yield (
                " + ".join(subset),
                f"{equal_error_rate(llrs, genuine):.2%}",
                f"{cllr(llrs, genuine):.3f}",
            )


def speed_rows(model, taught):
    random, judge = np.random.default_rng(0), read_themis(model)
    network = ThemisNetwork(fit_themis(read_embeddings(taught), 0, lambda _: None)).eval()
    steps = [[random.random((1, size), np.float32) for size in (384, 4)] for _ in range(200)]
    with torch.no_grad():
        eager, own = best_times(
            [lambda each: network(*map(torch.from_numpy, each)), lambda each: judge.step(*each)],
            steps,
        )
    yield (
        "a Themis step, against eager torch",
        f"{eager * 1e6:.0f}",
        f"{own * 1e6:.0f}",
        f"{eager / own:.1f}x faster",
    )

    scorer = ScoreJudge(Calibration({"face": (-0.3, 0.9)}, [[0.0], [20.0, -8.0]]))
    for size in (128, 512):
        templates = unit(random.normal(size=(10_000, size)))
        gallery = Gallery(
            {str(at): Record("", "") for at in range(10_000)}, {"face": ""}, {"face": templates}
        )
        probes = unit(templates[:50] + unit(random.normal(size=(50, size))))

        def search(probe, gallery=gallery):
            return finding_of(scorer.judge(gallery, {"face": Sample(probe)})[0], 0.5)

        bare, own = best_times([templates.__matmul__, search], probes)
        yield (
            f"10,000 templates of {size}, against the bare product",
            f"{bare * 1e6:.0f}",
            f"{own * 1e6:.0f}",
            f"{own / bare:.2f}x the cost",
        )


def main():
    torch.set_num_threads(1)
    if DATA.is_dir():
        table(["matchers", "equal error rate", "Cllr"], subset_rows())
        print()
    with TemporaryDirectory() as folder:
        for spread in ("0.6", "1.5"):
            taught, unseen, model = (
                str(Path(folder) / f"{spread}{name}") for name in ("a.npz", "b.npz", "themis.onnx")
            )
            print(f"The spread of quality is {spread}.")
            generate = ["identity", "generate", "embeddings", "--quality", spread, "-o"]
            fusion([*generate, taught])
            fusion([*generate, unseen, "--seed", "2", "--people", "500"])
            fusion(["identity", "train", taught, "-o", model])
            fusion(["identity", "eval", model, unseen])
            print()
        table(["", "theirs (µs)", "ours (µs)", "ratio"], speed_rows(model, taught))
