"""Names of several words, as a recogniser writes them."""

import pytest
from helpers import BOWL, say, steps, thing


@pytest.mark.parametrize(
    ("said", "meant", "plain"),
    [
        ("ice latte", "iced latte", "latte"),
        ("mash potatoes", "mashed potato", "potato"),
        ("smoke cheese", "smoked cheese", "cheese"),
    ],
)
def test_a_participle_that_lost_its_ending_still_tells_things_apart(said, meant, plain):
    objects = [thing("a", 0.6, 0.0, label=plain), thing("b", 0.6, 0.4, label=meant)]
    (decision,) = steps(say(f"give me the {said}"), objects=objects)
    (in_full,) = steps(say(f"give me the {meant}"), objects=objects)
    assert decision.candidates[0] == "b"
    assert decision.confidence == pytest.approx(in_full.confidence)


@pytest.mark.parametrize(
    ("said", "label", "kind"),
    [("car box", "card box", "CLARIFY"), ("mac & cheese", "mac & cheese", "COMMIT")],
)
def test_a_name_is_taken_as_it_was_said(said, label, kind):
    (decision,) = steps(say(f"give me the {said}"), objects=[thing("a", 0.6, 0, label=label), BOWL])
    assert decision.kind.name == kind
