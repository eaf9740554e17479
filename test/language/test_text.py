import pytest

from fusion_nodes.language.text import tokens_of, words_of


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hand me THAT", ["hand", "me", "that"]),
        ("No!! Wait... which?", ["no", ".", "wait", ",", "which", "?"]),
        ("don\u2019t", ["don", "'t"]),
        ("the T.V. set", ["the", "tv", "set"]),
        ("an X-ray - quickly", ["an", "x", "ray", ",", "quickly"]),
        ("[laughter] the [unk]", ["the", "unk"]),
        ("给我cup。", ["给", "我", "cup", "."]),
        (", ?", []),
    ],
)
def test_text_splits_into_words_and_marks(text, tokens):
    assert tokens_of(text) == tokens


@pytest.mark.parametrize(
    ("one", "other"),
    [("Crème brûlée", "creme brulee"), ("cafe\u0301", "café"), ("STRASSE", "Straße")],
)
def test_spellings_that_sound_alike_are_equal(one, other):
    assert words_of(one) == words_of(other)


def test_a_mark_that_is_a_letter_is_kept():
    assert words_of("कील") == ["कील"] != words_of("कल")
