"""Tables with more in them than the product reads."""

import pytest

from fusion_nodes import BadInput
from fusion_nodes.files.pair_table import read_pairs
from fusion_nodes.files.score_table import table_trials
from fusion_nodes.rps.stream_table import read_streams


@pytest.mark.parametrize("column", ["notes", "file.name"])
@pytest.mark.parametrize(
    ("read", "lines"),
    [
        (lambda path: read_pairs(path).matchers, ["probe,reference,face", "a,a,.9", "a,b,.1"]),
        (lambda path: [it.cues for it in table_trials(path)], ["s.a,s.b", ".9,.1", ".2,.8"]),
        (lambda path: list(read_streams(path)[0].modalities), ["time,gaze.x", "0,1", "1,2"]),
    ],
)
def test_an_extra_text_column_is_passed_over(tmp_path, read, lines, column):
    (tmp_path / "plain.csv").write_text("\n".join(lines))
    more = zip(lines, (column, "take 2", ""), strict=True)
    (tmp_path / "noted.csv").write_text("\n".join(map(",".join, more)))
    assert read(tmp_path / "noted.csv") == read(tmp_path / "plain.csv")


@pytest.mark.parametrize("cells", [("90%", "10%"), ('"0,9"', '"0,1"'), ("0.9", "oops")])
def test_badly_written_numbers_are_not_taken_for_text(tmp_path, cells):
    rows = "".join(f"a,a,1,{cell}\n" for cell in cells)
    (tmp_path / "pairs.csv").write_text(f"probe,reference,face,voice\n{rows}")
    with pytest.raises(BadInput, match="voice is"):
        read_pairs(tmp_path / "pairs.csv")
