"""Parameter files of version 1 keep their meaning."""

import pytest
from helpers import BLUE_CUP, BOWL, RED_CUP, deed, say, scene

from fusion_nodes import load_settings, resolve

GERMAN = """
/**/intent:
  ros__parameters:
    format_version: 1
    viewpoint: "1.6 0 1.2"
    synonyms: ["cup: tasse", "bowl: schale", "red: rote"]
    action.bring.words: [reich, give, get]
    words:
      recipient: [mir]
      article: [die, the]
      negation: [nicht]
      left: [linke]
      filler: [mal, um]
      numbers: [eins, zwei]
      colours: [red, rot]
      stop: [stopp]
"""


@pytest.fixture
def german(tmp_path):
    (tmp_path / "old.yaml").write_text(GERMAN)
    return load_settings(tmp_path / "old.yaml")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("reich mir mal die Schale", "bring bowl"),
        ("reich mir die Tasse, nicht die rote", "bring blue_cup"),
        ("reich mir die linke Tasse", "bring red_cup"),
        ("give me the left cup", "bring red_cup"),
        ("stopp", "STOP"),
        ("stop", "STOP"),
    ],
)
def test_old_word_lists_still_apply(german, text, result):
    assert deed(resolve(german, [scene(0, [RED_CUP, BLUE_CUP, BOWL]), say(text)])[1]) == result


def test_words_that_version_1_shipped_override_nothing(german):
    assert (german.words.filler, german.action["bring"].words) == (("mal",), ("reich",))
    assert set(german.words.meanings) == {
        *("me: mir", "the: die", "not: nicht", "left: linke", "1: eins", "2: zwei")
    }
    assert (german.format_version, german.sides) == (2, "speaker")


@pytest.mark.parametrize(
    ("version", "name", "role"),
    [
        ({"format_version": 1}, "fingerpoint", "pointing"),
        ({}, "left_pointing", "pointing"),
        ({}, "checkpoint", "gaze"),
        ({"format_version": 2}, "left_pointing", "gaze"),
    ],
)
def test_only_an_old_file_takes_a_role_from_a_name(version, name, role):
    source = load_settings(None, {"sources": [name], f"{name}.type": "ray"} | version).source[name]
    assert (source.role, source.answers) == (role, role == "pointing")
