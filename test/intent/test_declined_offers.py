"""A question offers one thing, and the answer is against it."""

import pytest
from helpers import BLUE_CUP, BOWL, HOUSEHOLD, RED_CUP, Run, say, scene, thing

TRAY = thing("tray", 0.6, 0.8, size=0.4, label="grey tray")
KNIVES = [
    thing("red_knife", 0.6, 0.9, 0.81, label="red knife"),
    thing("blue_knife", 0.6, 0.1, label="blue knife"),
]


def talk(objects, *texts):
    words = [say(text, 1 + 5 * at) for at, text in enumerate(texts)]
    run = Run(scene(0, objects), *words, objects__max_age=600, **HOUSEHOLD)
    return run.wait(5 * len(texts) + 2)


@pytest.mark.parametrize("others", [[], [RED_CUP], [RED_CUP, BLUE_CUP]])
@pytest.mark.parametrize("which", ["blue", "green", "big", "left"])
def test_no_is_never_taken_for_what_was_offered(others, which):
    run = talk([thing("bowl", 0.6, 0.0), *others], "give me the bole", f"no, the {which} one")
    assert run.decisions[0].reason == "Do you mean the bowl?" and "bring bowl" not in run.deeds


@pytest.mark.parametrize(
    ("request_", "answer", "done"),
    [
        ("give me the bole", "no, the red one", "bring red_cup"),
        ("give me the bole", "no, I said the bowl", "bring bowl"),
        ("put the cup on the trey", "no, the bowl", "put red_cup bowl"),
        ("put the cup on the trey", "no, in the bowl", "put red_cup bowl"),
    ],
)
def test_what_the_answer_names_fills_the_slot_that_was_asked_about(request_, answer, done):
    assert talk([BOWL, RED_CUP, TRAY], request_, answer).deeds == ["CLARIFY", done]


@pytest.mark.parametrize(
    "texts",
    [
        ("leave the knife on the tray", "the red one"),
        ("put the red knife", "on the tray"),
        ("put the blue knife on the tray", "no, the red one"),
    ],
)
def test_a_needless_move_is_asked_about_once_however_it_was_pieced_together(texts):
    run = talk([TRAY, *KNIVES], *texts)
    assert run.decisions[-1].reason.startswith("It is there already.") and not run.standing
    assert talk([TRAY, *KNIVES], *texts, "yes").standing == ["put red_knife tray"]


def test_a_no_does_not_confirm_a_needless_move():
    assert not talk([TRAY, *KNIVES], "leave the red knife on the tray", "no, the blue one").standing


@pytest.mark.parametrize("answer", ["I mean the white one", "oh sorry, yes, the white one"])
def test_words_that_fit_what_was_offered_are_not_turned_against_it(answer):
    plate = thing("plate", 0.6, 0.5, label="white plate")
    run = talk([BOWL, plate], "give me the bole", answer, "yes")
    assert run.deeds == ["CLARIFY", "CLARIFY", "bring bowl"]


@pytest.mark.parametrize(
    ("texts", "done"),
    [
        (
            ("put the red cup in the bole and give me the blue cup", "no, on the tray"),
            ["put red_cup tray", "bring blue_cup"],
        ),
        (
            ("give me the red cup and the bole", "no, the blue cup", "yes"),
            ["bring red_cup", "bring blue_cup"],
        ),
    ],
)
def test_the_other_steps_stay_as_they_were(texts, done):
    assert talk([BOWL, RED_CUP, BLUE_CUP, TRAY], *texts).standing == done
