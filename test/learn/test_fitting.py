"""Fitting on simulated trials whose truth is known, and on the public sets."""

import json

import numpy as np
import pytest
import yaml
from helpers import ROOT, fusion, fusion_json, real_data
from numpy.testing import assert_allclose

from benchmarks.angles import simulate
from benchmarks.fitting import score
from fusion_nodes import BadInput, fit_incompatibility, load_settings, quantum_fusion
from fusion_nodes.files.trials import read_trials
from fusion_nodes.learn.intent.fit import Fitter
from fusion_nodes.learn.intent.logit import losses
from fusion_nodes.learn.intent.thresholds import candidate_ratio, commit_threshold

BEARINGS = np.linspace(-0.8, 0.8, 5)


def ray(source, bearing, time=0.0):
    return {"source": source, "time": time, "direction": [np.cos(bearing), np.sin(bearing), 0.0]}


def glances(random):
    """The head turns half the way, 0.1 rad off, and only about 0.8 s before the request."""
    target = random.choice(5, p=[0.4, 0.15, 0.15, 0.15, 0.15])
    cues = [
        ray(
            "head",
            random.normal(
                BEARINGS[target if -1.1 < time < -0.5 else random.integers(5)] / 2 + 0.1, 0.08
            ),
            time,
        )
        for time in np.arange(-2, 1.3, 0.2).round(1).tolist()
    ]
    objects = [
        {"id": f"o{at}", "position": [np.cos(each), np.sin(each), 0]}
        for at, each in enumerate(BEARINGS)
    ]
    return {"target": f"o{target}", "at": 0, "objects": objects, "cues": cues}


def german(random):
    things = [("cup", "Tasse"), ("bowl", "Schüssel"), ("cup", "Tasse")]
    order, target = random.permutation(3), random.integers(3)
    objects = [
        {
            "id": f"x{random.integers(1e9)}",
            "labels": {things[at][0]: 0.9},
            "position": [1, 0, place],
        }
        for place, at in enumerate(order.tolist())
    ]
    text = f"gib mir die {things[order[target]][1]} {['unten', 'mittig', 'oben'][target]}"
    return {
        "target": objects[target]["id"],
        "objects": objects,
        "cues": [{"source": "speech", "nbest": [{"text": text}]}],
    }


def classifiers(random):
    """`copy` repeats `face`, `voice` takes sad for calm, and any may be missing."""
    names, target = ["calm", "glad", "sad"], random.integers(3)

    def scores(centre):
        odds = np.exp(random.normal(np.eye(3)[centre] * 1.5) * 1.5)
        return dict(zip(names, (odds / odds.sum()).tolist(), strict=True))

    face = scores(target)
    given = {"face": face, "copy": face, "voice": scores([2, 1, 0][target])}
    cues = [
        {"source": name, "scores": each} for name, each in given.items() if random.random() > 0.05
    ]
    return {"target": names[target], "at": 0, "cues": cues or [{"source": "face", "scores": face}]}


def ordered(theta):
    def trial(random):
        likelihoods, names = random.dirichlet(np.ones(3), 2), list("xyz")
        target = random.choice(names, p=quantum_fusion(likelihoods, theta))
        sources = random.permutation(["a", "b"]).tolist()
        return {
            "target": target,
            "at": 0,
            "cues": [
                {"source": source, "scores": dict(zip(names, each.tolist(), strict=True))}
                for source, each in zip(sources, likelihoods, strict=True)
            ],
        }

    return trial


def written(folder, make, count, seed=0):
    random, path = np.random.default_rng(seed), folder / f"trials{seed}.jsonl"
    path.write_text(
        "".join(
            json.dumps(make(random) | {"group": f"p{seed}-{at % 6}"}) + "\n" for at in range(count)
        )
    )
    return path


def fit(capsys, trials, *options):
    output = trials.with_name("tuned.yaml")
    status, printed, errors = fusion(capsys, "fit", trials, "-o", output, *options)
    assert status == 0, errors
    return output, load_settings(output), printed


def test_it_learns_timing_gain_bias_and_the_prior(capsys, tmp_path):
    output, settings, _ = fit(capsys, written(tmp_path, glances, 400))
    head, timing = settings.source["head"], settings.fitted.timing["head"]
    assert head.gain == pytest.approx(2, abs=0.3) and head.bias == pytest.approx(-0.2, abs=0.07)
    assert timing.lags[np.argmax(timing.weights)] == pytest.approx(-0.8)
    test = written(tmp_path, glances, 100, seed=1)
    before, after = (
        fusion(capsys, "resolve", test, *more)[2] for more in ([], ["--params", output])
    )
    assert float(before.split()[1]) < 0.4 and float(after.split()[1]) > 0.93


def test_it_learns_words_in_any_language(capsys, tmp_path):
    output, settings, _ = fit(capsys, written(tmp_path, german, 200))
    assert settings.synonyms == ("bowl: schussel", "cup: tasse")
    test = written(tmp_path, german, 30, seed=1)
    meant = [trial.target for trial in read_trials(test)]
    assert [
        each["target"] for each in fusion_json(capsys, "resolve", test, "--params", output)
    ] == meant
    test.write_text(test.read_text().replace("gib mir", "gib mir nicht").replace('"cup"', '"pen"'))
    assert not any(
        each["target"] for each in fusion_json(capsys, "resolve", test, "--params", output)
    )


def test_it_learns_confusions_and_discounts_a_copy_and_keeps_the_rate(tmp_path):
    fitter = Fitter(read_trials(written(tmp_path, classifiers, 1500)))
    fitted = fitter.calibrated(fitter.best_rule(), 0.05)
    assert fitted.model.confusions["voice"].rows["sad"][0] > 0
    accuracy, loss, commits, wrong = score(
        fitted, read_trials(written(tmp_path, classifiers, 1000, seed=1))
    )
    assert accuracy > 0.82 and loss < 0.45 and commits > 400 and wrong / commits < 0.06


@pytest.mark.parametrize("make", [glances, german, classifiers])
def test_the_engine_computes_what_was_fitted(tmp_path, make):
    fitter = Fitter(read_trials(written(tmp_path, make, 120)), {"floor": 0})
    prior, sources = fitter.pool.source_logits(fitter.pool.weights)
    in_the_fit = losses(fitter.cases, prior + sources.sum(axis=1))[0].mean()
    assert score(fitter.fitted("bayes"), fitter.cases.trials)[1] == pytest.approx(
        in_the_fit, abs=1e-3
    )


@pytest.mark.parametrize(("theta", "rule"), [(0.7, "quantum"), (0.0, "bayes")])
def test_the_quantum_rule_is_chosen_only_for_order_effects(capsys, tmp_path, theta, rule):
    train, test = (written(tmp_path, ordered(theta), 1000, seed) for seed in (0, 1))
    _, settings, printed = fit(capsys, train)
    assert settings.rule == rule
    if theta:
        assert (
            settings.source["a"].theta == pytest.approx(theta, abs=0.2) and "a.theta is" in printed
        )
        lines = {each["method"]: each for each in fusion_json(capsys, "compare", train, test)}
        assert lines["quantum"]["log_loss"] < lines["bayes"]["log_loss"] - 0.02
        assert lines["quantum"]["order_effect"] > 0.01 and lines["bayes"]["order_effect"] == 0


@pytest.mark.parametrize("count", [1, 8])
def test_too_little_data_stays_near_the_defaults_and_says_so(capsys, tmp_path, count):
    _, settings, printed = fit(capsys, written(tmp_path, glances, count))
    assert "too few" in printed and not settings.model and settings.commit.threshold == 0.8
    assert 300 < settings.source["head"].kappa < 550 and settings.source[
        "head"
    ].gain == pytest.approx(1, abs=0.15)


def test_the_given_parameters_are_kept_and_the_files_can_be_moved(capsys, tmp_path):
    fit(
        capsys,
        written(tmp_path, glances, 60),
        "--set",
        "head.topic=/pose",
        "--set",
        "head.type=PoseStamped",
    )
    (tmp_path / "moved").mkdir()
    for name in ("tuned.yaml", "tuned.model.json"):
        (tmp_path / name).rename(tmp_path / "moved" / name)
    settings = load_settings(tmp_path / "moved" / "tuned.yaml")
    assert settings.source["head"].topic == "/pose" and settings.fitted.timing


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-40], "not a whole"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 1"),
    ],
)
def test_a_damaged_model_is_refused(capsys, tmp_path, damage, words):
    output, *_ = fit(capsys, written(tmp_path, glances, 60))
    model = output.with_suffix(".model.json")
    model.write_text(damage(model.read_text()))
    with pytest.raises(BadInput, match=words):
        load_settings(output)


def test_a_bad_target_is_reported_by_line_and_nothing_is_written(capsys, tmp_path):
    path = written(tmp_path, glances, 3)
    path.write_text(
        path.read_text() + json.dumps(glances(np.random.default_rng(0)) | {"target": "o9"})
    )
    status, _, errors = fusion(capsys, "fit", path, "-o", tmp_path / "p.yaml")
    assert (
        status == 2 and "jsonl:4: the target 'o9'" in errors and list(tmp_path.iterdir()) == [path]
    )


def test_compare_scores_everything_and_draws_a_page(capsys, tmp_path):
    train, test = (written(tmp_path, classifiers, 150, seed) for seed in (0, 1))
    for path in (train, test):
        path.write_text(path.read_text().replace("glad", "<b>$glad"))
    lines = fusion_json(capsys, "compare", train, test, "--report", tmp_path / "r.html")
    names = {each["method"] for each in lines}
    assert {
        "bayes",
        "dempster_shafer",
        "quantum",
        "povm",
        "face",
        "voice",
        "hard voting",
        "SVM",
        "stacking",
        "small network",
    } <= names
    assert all(each["f1_interval"][0] <= each["f1"] <= each["f1_interval"][1] for each in lines)
    page = (tmp_path / "r.html").read_text()
    assert "<svg" in page and "<script" not in page and "<b>" not in page


def test_metrics_agree_with_scikit_learn():
    from sklearn import metrics

    from fusion_nodes.learn.intent.metrics import Predictions

    random = np.random.default_rng(0)
    chances, meant = random.dirichlet(np.ones(3), 200), random.integers(3, size=200)
    found = Predictions(
        chances.argmax(1).astype(str),
        meant.astype(str),
        chances.max(1),
        chances[np.arange(200), meant],
    ).estimates([""] * 200)
    assert found["f1"].value == pytest.approx(
        metrics.f1_score(meant, chances.argmax(1), average="macro")
    )
    assert found["log_loss"].value == pytest.approx(metrics.log_loss(meant, chances))


def test_thresholds_follow_the_worst_block_and_candidates_cover():
    random = np.random.default_rng(0)
    levels, blocks = random.uniform(0.5, 1, 20_000), np.arange(20_000) // 2000
    even = commit_threshold(levels, random.random(20_000) < levels, blocks, 0.05)
    uneven = commit_threshold(
        levels, random.random(20_000) < 1 - (1 - levels) * np.where(blocks, 1, 4), blocks, 0.05
    )
    # Errors average half of 1 - threshold, and four times that in the worst block.
    assert 0.9 <= even < 0.95 and uneven >= 0.96
    assert candidate_ratio(np.arange(1, 100) / 100, 0.05) == 0.05


@pytest.mark.parametrize("per_trial", [True, False])
def test_angles_are_recovered_with_intervals(per_trial):
    truth = [0.2, 0.6, 0.4]
    found = [
        fit_incompatibility(*simulate(truth, 1000, seed, per_trial)).values() for seed in range(30)
    ]
    pairs = [pair for angles in found for pair in zip(angles, truth, strict=True)]
    assert np.mean([angle.low <= theta <= angle.high for angle, theta in pairs]) >= 0.85
    assert not per_trial or all(angle.determined for angle, _ in pairs)


def test_an_angle_that_the_data_cannot_show_is_marked():
    intents, likelihoods, trials = simulate([0.3, 0.3], 500, 0, True)
    found = fit_incompatibility(intents, likelihoods | {"unused": [0.5, 0.3, 0.2]}, trials)
    assert found["a"].determined and not found["unused"].determined


def test_the_live_node_uses_the_fit(capsys, tmp_path, robot):
    from dataclasses import replace

    from fusion_nodes.events import Scene

    output, settings, _ = fit(capsys, written(tmp_path, german, 200))
    test = written(tmp_path, german, 1, seed=1)
    (trial,), (offline,) = (
        read_trials(test),
        fusion_json(capsys, "resolve", test, "--params", output),
    )
    robot.start("objects.max_age:=60", file=output)
    now = robot.connect()
    robot.send(Scene("objects", now - 2, trial.objects), replace(trial.cues[0], time=now - 2))
    robot.until(lambda: robot.decisions)
    live = [each for each in robot.posteriors if each.request_id][-1]
    assert settings.fitted.words and robot.decisions[0].target == trial.target
    assert_allclose(live.probabilities, list(offline["posterior"].values()), atol=1e-9)
    assert not robot.set("rule", "povm").successful


@pytest.mark.parametrize(
    ("name", "accuracy", "loss"),
    [
        ("vr_pointing", 0.995, 0.03),
        ("crema_d", 0.755, 0.655),
        ("mosi", 0.76, 0.545),
        ("pento_speech", 0.5, 2.1),
    ],
)
def test_real_data(name, accuracy, loss):
    train, test = (
        read_trials(next(real_data(name).glob(f"{part}.*"))) for part in ("train", "test")
    )
    found = score(Fitter(train).fitted("bayes"), test)
    assert found[0] >= accuracy and found[1] <= loss


def test_the_other_nodes_keep_their_settings(capsys, tmp_path):
    (tmp_path / "robot.yaml").write_text(
        "robot:\n  intent:\n    ros__parameters: {rule: quantum}\n"
        "  identity:\n    ros__parameters: "
        "{gallery: people.npz, half_life: 2.5, modalities: ['1']}\n"
    )
    output = tmp_path / "fitted" / "tuned.yaml"
    output.parent.mkdir()
    trials = ROOT / "docs" / "examples" / "trials.jsonl"
    assert fusion(capsys, "fit", trials, "--params", tmp_path / "robot.yaml", "-o", output)[0] == 0
    written = yaml.safe_load(output.read_text())
    kept = {"gallery": str(tmp_path / "people.npz"), "half_life": 2.5, "modalities": ["1"]}
    assert written["robot"] == {"identity": {"ros__parameters": kept}} and "/**/intent" in written


@pytest.mark.parametrize(("share", "sides"), [(1.0, "robot"), (0.0, "speaker"), (0.5, "ask")])
def test_it_learns_whose_left_is_meant_only_if_people_agree(tmp_path, share, sides):
    def trial(random):
        cups = [
            {"id": f"cup_{y}", "labels": ["cup"], "position": [0.7, y - 0.5, 0.8]} for y in (0, 1)
        ]
        cue = {"source": "speech", "nbest": [{"text": "give me the left cup"}]}
        target = "cup_1" if random.random() < share else "cup_0"
        return {"target": target, "viewpoint": [1.6, 0, 1.3], "objects": cups, "cues": [cue]}

    assert Fitter(read_trials(written(tmp_path, trial, 60))).fitted("bayes").settings.sides == sides


def test_destinations_are_fitted_too(capsys, tmp_path):
    bag, trials = tmp_path / "bag", tmp_path / "t.jsonl"
    fusion(capsys, "simulate", "-o", bag, "--duration", 240, "--set", "puts_every=1")
    robot = "--params", ROOT / "config" / "household.yaml"
    fusion(capsys, "replay", bag, "--trials", trials, "--truth", "/sim/truth", *robot)
    recorded = read_trials(trials)
    fitter = Fitter(recorded, {"actions": ["bring", "put"]})
    places = [each for each in fitter.cases.beliefs if each.slot == "destination"]
    assert len(places) >= 0.9 * sum(bool(each.destination) for each in recorded) > 10
    assert score(fitter.fitted("bayes"), recorded)[0] > 0.9
