"""Which of several named things a verb applies to."""

import pytest
from helpers import say, steps


@pytest.mark.parametrize("verb", ["leave", "keep", "mind", "skip", "avoid", "lose", "spare"])
@pytest.mark.parametrize(
    "text",
    [
        "{} the bowl and give me the red cup",
        "{} the bowl, get the red cup",
        "give me the red cup and {} the bowl",
        "put the red cup on the blue cup and {} the bowl",
    ],
)
def test_a_thing_with_a_verb_of_its_own_never_takes_another_things_verb(text, verb):
    assert all(each.target != "bowl" for each in steps(say(text.format(verb))))


@pytest.mark.parametrize(
    "joint", [" and", ", and also", " as well as", " along with", " and, um,", " plus"]
)
def test_things_that_are_joined_share_a_verb(joint):
    decisions = steps(say(f"give me the red cup{joint} the bowl"))
    assert [each.target for each in decisions] == ["red_cup", "bowl"]
