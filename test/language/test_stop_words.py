import pytest
from helpers import BOWL, ask, deed, say, thing

SIGN = thing("sign", 0.5, 0.5, label="stop sign")
OWN = {"words__stop": ["停", "止まって", "arrête", "ho hum"]}


def stops(text, objects=(BOWL,), **settings):
    decision = ask(say(text), objects=objects, **settings)[1]
    return decision is not None and deed(decision) == "STOP"


@pytest.mark.parametrize(
    "text", ["stop", "STOP!", "no no stop", "give me the, stop", "please halt", "don't, stop"]
)
def test_a_stop_word_anywhere(text):
    assert stops(text) and stops(text, **OWN)


@pytest.mark.parametrize("text", ["快停下来", "ロボット止まって", "Arrete !", "ARRÊTE", "ho-hum"])
def test_a_users_own_in_any_script(text):
    assert stops(text, **OWN) and not stops(text)


@pytest.mark.parametrize("text", ["don't stop", "the stopwatch", "unstoppable", "ho", "a freezer"])
def test_what_is_no_stop(text):
    assert not stops(text, **OWN)


def test_inside_the_name_of_a_thing_in_view():
    assert not stops("point at the stop sign", [SIGN])
    assert stops("point at the stop sign") and stops("stop", [SIGN])
    assert stops("stop, sign", [SIGN]) and stops("the stop sign stop", [SIGN])


def test_a_request_in_a_script_with_no_spaces():
    own = {"action__bring__words": ["给我"], "synonyms": ["bowl: 碗"]}
    assert deed(ask(say("给我碗"), **OWN, **own)[1]) == "bring bowl"
