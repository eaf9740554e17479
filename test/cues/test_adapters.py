import numpy as np
import pytest
from numpy.testing import assert_allclose

from fusion_nodes import (
    BadInput,
    Keywords,
    asr_likelihood,
    detector_likelihood,
    direction_likelihood,
)
from fusion_nodes.cues.nbest import nbest_weights

NAMES = ["cup", "bowl", "box"]
KEYWORDS = {name: [name] for name in NAMES}


def test_worked_values():
    assert_allclose(
        detector_likelihood([0.9, 0.4, 0], NAMES, 2), [0.599495, 0.399874, 0.000631], atol=1e-6
    )
    nbest = [("the cup", 0.6), ("the cup or bowl", 0.3), ("hello", 0.1)]
    assert_allclose(
        asr_likelihood(nbest, KEYWORDS, NAMES), [0.781987, 0.183782, 0.034231], atol=1e-6
    )
    targets = dict(zip(NAMES, [(2, 0.2, 0), (1, 1, 0), (0, 0, 1)], strict=True))
    assert_allclose(
        direction_likelihood((1, 0, 0), targets, NAMES, 8),
        [0.907245, 0.091495, 0.001259],
        atol=1e-6,
    )


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_quantum_mind(seed):
    peer = pytest.importorskip("quantum_mind.applications.fusion")
    random = np.random.default_rng(seed)
    names = [f"thing{letter}" for letter in "abcdefgh"[: random.integers(2, 9)]]
    scores, temperature = (
        dict(zip(names[1:], random.random(len(names)), strict=False)),
        random.uniform(0.5, 3),
    )
    assert_allclose(
        detector_likelihood(scores, names, temperature),
        peer.detector_likelihood(scores, names, temperature),
    )
    logits = np.append(random.normal(size=len(names) - 1), -2.0)
    assert_allclose(
        detector_likelihood(logits, names, temperature, scale="logit"),
        peer.detector_likelihood(logits, names, temperature),
    )
    keywords = {name: [name, "both" if index < 2 else name] for index, name in enumerate(names)}
    texts = [" ".join(random.choice([*names, "both", "the", "hello"], 2)) for _ in range(3)]
    nbest = list(zip(texts, random.dirichlet(np.ones(3)), strict=True))
    assert_allclose(
        asr_likelihood(nbest, keywords, names, 0.02), peer.asr_likelihood(nbest, keywords, names)
    )
    direction, targets = random.normal(size=3), {name: random.normal(size=3) for name in names}
    assert_allclose(
        direction_likelihood(direction, targets, names),
        peer.direction_likelihood(direction, targets, names),
    )


def test_a_batch_equals_its_rows():
    random = np.random.default_rng(0)
    scores, directions, targets = (
        random.random((2, 3, 4)),
        random.normal(size=(2, 3, 3)),
        random.normal(size=(2, 3, 4, 3)),
    )
    assert_allclose(
        detector_likelihood(scores, temperature=0.3)[1, 2],
        detector_likelihood(scores[1, 2], temperature=0.3),
    )
    assert_allclose(
        direction_likelihood(directions, targets)[1, 2],
        direction_likelihood(directions[1, 2], targets[1, 2]),
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: detector_likelihood([np.nan, 0.5]), "detector.*NaN"),
        (lambda: detector_likelihood([3.0, 0.5]), "detector.*logit"),
        (lambda: detector_likelihood([0.5], NAMES), "3 hypotheses"),
        (lambda: detector_likelihood([0.5], temperature=0), "temperature"),
        (lambda: direction_likelihood((0, 0, 0), [(1, 0, 0)]), "direction.*zero"),
        (lambda: direction_likelihood((np.nan, 0, 0), [(1, 0, 0)]), "direction.*finite"),
        (lambda: direction_likelihood((1, 0, 0), {"cup": (1, 0, 0)}, NAMES), "each hypothesis"),
        (lambda: asr_likelihood([("cup", np.nan)], KEYWORDS), "speech.*NaN"),
        (lambda: asr_likelihood([("cup", 297), ("box", 294)], KEYWORDS), "speech.*'log'"),
    ],
)
def test_bad_input_names_the_cue(call, words):
    with pytest.raises(BadInput, match=words):
        call()


def test_a_score_just_over_one_is_still_a_probability():
    assert_allclose(
        detector_likelihood([1.000001, 0.1]), detector_likelihood([1.0, 0.1]), atol=1e-5
    )


def test_a_very_low_temperature_is_sharper_not_flatter():
    best = [detector_likelihood([0.6, 0.3, 0.1], temperature=t)[0] for t in (2, 1, 0.5, 0.2, 0.05)]
    assert best == sorted(best) and best[-1] > 0.99


@pytest.mark.parametrize(
    ("text", "keyword", "hit"),
    [
        ("open the cupboard", "cup", False),
        ("The  CUP!", "cup", True),
        ("two cups", "cup", True),
        ("the boxes", "box", True),
        ("the knives", "knife", True),
        ("one battery", "batteries", True),
        ("a wine-glass", "wine_glass", True),
        ("the tea pot", "teapot", True),
        ("my cellphone", "cell phone", True),
        ("the wine", "wine_glass", False),
    ],
)
def test_keywords_are_whole_words(text, keyword, hit):
    likelihood = asr_likelihood([(text, 1.0)], Keywords([[keyword], ["other"]]))
    assert likelihood[0] == pytest.approx(0.999 if hit else 0.5, abs=1e-3)


@pytest.mark.parametrize(
    "text", ["not the red one", "the blue one, not the red", "the cup, not the red one"]
)
def test_negation_counts_against(text):
    assert asr_likelihood([(text, 1.0)], {"a": ["red", "cup"], "b": ["blue", "cup"]})[1] > 0.99


def test_missing_confidence_is_spread_evenly():
    assert_allclose(
        asr_likelihood([("cup", 0.3)], KEYWORDS, floor=0), [0.3 + 0.7 / 3, 0.7 / 3, 0.7 / 3]
    )


@pytest.mark.parametrize(
    ("scores", "scale", "expected"),
    [
        ([297, 294, 290], "log", [0.951747, 0.047385, 0.000868]),
        ([-185, -186], "log", [0.731059, 0.268941]),
        ([185, 186], "cost", [0.731059, 0.268941]),
        ([5, 9], "rank", [2 / 3, 1 / 3]),
        ([], "probability", [2 / 3, 1 / 3]),
        ([0, 0], "probability", [2 / 3, 1 / 3]),
    ],
)
def test_nbest_scales(scores, scale, expected):
    assert_allclose(nbest_weights(scores, len(expected), scale), expected, atol=1e-6)
