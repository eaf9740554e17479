"""What words alone, or words with a ray, lead to."""

import pytest
from helpers import (
    BLUE_CUP,
    BOWL,
    CEILING,
    RED_CUP,
    TABLE,
    UNSURE,
    ask,
    chance,
    look,
    outcome,
    point,
    say,
    steps,
    thing,
)

from fusion_nodes.events import SceneObject


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("give me the red cup", "red_cup"),
        ("Could you pass me the BOWL, please?", "bowl"),
        ("can I have the blue one", "blue_cup"),
        ("I'd like the bowl", "bowl"),
        ("I really want the white bowl", "bowl"),
        ("I want you to bring the bowl", "bowl"),
        pytest.param("I do want the bowl", "bowl", marks=UNSURE),
        ("wait, give me the bowl", "bowl"),
        ("Great, go get me the bowl", "bowl"),
        ("I'll take the bowl please", "bowl"),
        ("can I borrow the bowl for a minute", "bowl"),
        ("take away the bowl", "bowl"),
        ("bring the bowl, it's empty", "bowl"),
        ("take the bowl off the table", "bowl"),
        ("go ahead and bring the bowl", "bowl"),
        ("okay robot hand me one of the bowls", "bowl"),
        ("why don't you fetch the bowl", "bowl"),
        ("I'm thirsty, give me the red cup", "red_cup"),
        ("it is warm in here give me the red cup", "red_cup"),
        ("give me the cup, not the red one", "blue_cup"),
        ("give me the cup but not the blue one", "red_cup"),
        ("give me the bowl instead of the cup", "bowl"),
        ("don't bring the cup bring the bowl", "bowl"),
        ("give me the bowl, no, the red cup", "red_cup"),
        ("give me the bowl I mean the blue cup", "blue_cup"),
        ("give me the cup, the red one", "red_cup"),
        ("give me the cup that is blue", "blue_cup"),
        ("the red cup, give it to me", "red_cup"),
        ("give me the bowl next to the cup", "bowl"),
        ("pass me the bowl for my soup", "bowl"),
        ("give me the bowl right now", "bowl"),
        ("give me the bowl, I washed the cup", "bowl"),
        ("give me any cup but the red one", "blue_cup"),
        ("can I please have the bowl", "bowl"),
        ("would you mind passing me the bowl", "bowl"),
        ("I was wondering if you could pass me the bowl", "bowl"),
        ("I'm thirsty give me the red cup", "red_cup"),
        ("I can't reach it, give me the bowl", "bowl"),
        ("hello, the bowl please", "bowl"),
        ("give me the bowl, no hurry", "bowl"),
        ("give me the, uh, bowl", "bowl"),
        ("pick up the bowl and give it to me", "bowl"),
        ("give me the cup, the one on my left", "red_cup"),
        ("give me the cup on my left", "red_cup"),
        ("give me the cup on my right", "blue_cup"),
        ("pass the one on my far left", "red_cup"),
        ("give me the cup nearest to you", "red_cup"),
        ("pass the cup closest to me", "blue_cup"),
        ("give me the cup farthest from me", "red_cup"),
        ("give me the cup, not the one on my left", "blue_cup"),
    ],
)
def test_words_that_settle_it(text, target):
    assert outcome(ask(say(text), look(CEILING))[1]) == ("COMMIT", target)


@pytest.mark.parametrize(
    "text",
    [
        "I washed the cup",
        "don't bring the cup",
        "do not give me that",
        "I don't want the cup",
        "I told you not to bring the cup",
        "thank you",
        "Thank you.",
        "thanks for the cup",
        "hello",
        "yes",
        "no",
        "right",
        "all right",
        "that's right",
        "that is a nice cup",
        "the cup is dirty",
        "the cup fell",
        "nice cup",
        "where is the cup",
        "I'll get the cup",
        "we'll take that one",
        "let me get that",
        "I get it",
        "she wants the cup",
        "he said give me the cup",
        "did you bring the cup",
        "do you want the cup",
        "I hurt my hand",
        "I want to go home",
        "not the red one",
        "no need to bring the cup",
        "give me the cup, never mind",
        "give me the cup. No.",
        "give me the cup, don't",
        "don't stop",
        "don't ever take the cup",
        "please don't try to pick up the cup",
        "don't want to take the cup",
        "don't take the cup or bring the bowl",
        "you needn't bring the cup",
        "you shouldnt take the cup",
        "I don't think I need the cup",
        "there's no reason to bring the cup",
        "John will bring the cup",
        "if I need the cup I'll tell you",
        "thank you, robot",
        "don't, uh, bring the cup",
        "not, um, the red one",
        "I'll take the bowl to the kitchen",
        "I'll take it from here",
        "do I need the bowl?",
        "the bowl, not now robot",
        "not yet the bowl",
        "",
    ],
)
def test_talk_that_asks_for_nothing(text):
    assert ask(say(text), look(RED_CUP), point(RED_CUP))[1] is None


@pytest.mark.parametrize(
    "text",
    [
        "give me the cup holder",
        "give me the cup, not that one",
        "give me the",
        "give me the red cup or the spanner",
        "give me the bowl",
        "give me the cup, not the red one",
        "you always take the cup",
        "when I say go, bring the cup",
        "never, ever, take the cup",
        "he said, give me the cup",
        "give the cup to the person on the left",
        "give me the red cup no blue cup",
        "get off the red cup",
        "getting the red cup was hard",
        "we need this to work",
        "give me something to write with",
        "John, pass me the red cup",
        "john pass me the red cup",
        "Give me the red cup. Actually, don't bother.",
        "give me the red cup, not yet",
        "Give me the red cup. Wait.",
        "give me the red cup, wait robot",
        "give me the red cup, not yet, okay?",
        "bring me the red cup in five minutes",
        "give me the one behind that",
        "give me the cup next to that one",
        "give me the cup on your left",
        "give me another cup",
        "I can't reach the bowl, can you get it",
        {"give me the blue cup": 0.8, "give me that cup": 0.15},
        {"give me the bowl": 0.85, "don't give me the bowl": 0.15},
        {"give me that one": 0.5, "give me that spanner": 0.45},
    ],
)
def test_rays_never_overrule_the_words(text):
    decision = ask(say(text), look(RED_CUP), point(RED_CUP))[1]
    assert decision is None or decision.kind.name != "COMMIT"


@pytest.mark.parametrize("objects", [TABLE, [RED_CUP]])
@pytest.mark.parametrize(
    "thing",
    [
        "spanner",
        "red spanner",
        "green cup",
        "green one",
        "cupboard",
        "can",
        "orange",
    ],
)
def test_a_thing_that_is_not_there_is_rejected(thing, objects):
    posterior, decision = ask(say(f"give me that {thing}"), look(RED_CUP), objects=objects)
    assert (decision.kind.name, decision.reason_code) == ("REJECT", "not_in_scene")
    assert thing.split()[0] in decision.reason
    assert posterior.unknown > ask(say("give me that"), look(RED_CUP), objects=objects)[0].unknown


@pytest.mark.parametrize(
    ("cues", "kind"),
    [
        ([say("the bowl")], "CLARIFY"),
        ([say("the bowl"), look(BOWL)], "COMMIT"),
        ([say("the bowl, please")], "COMMIT"),
        ([say("robot, the bowl")], "COMMIT"),
        ([say("that one"), point(BOWL)], "COMMIT"),
        ([say("that"), look(BOWL)], "CLARIFY"),
        ([say("that one")], None),
        ([say("his birthday"), look(BOWL)], None),
        ([say("a spanner")], None),
    ],
)
def test_a_bare_noun_phrase_needs_a_ray_an_address_or_a_please(cues, kind):
    decision = ask(*cues)[1]
    assert (decision and decision.kind.name) == kind


def test_words_that_cannot_be_checked_do_not_block_the_only_thing_that_fits():
    assert outcome(ask(say("pass me the dirty bowl"))[1]) == ("COMMIT", "bowl")


def test_a_sound_alike_is_asked_about():
    assert ask(say("pass me the ball"), look(BOWL))[1].reason == "Do you mean the white bowl?"


@pytest.mark.parametrize("name", ["red bowl", "glass jar", "teapot"])
def test_a_thing_of_another_kind_is_not_taken_even_with_a_ray_on_it(name):
    decision = ask(say(f"give me that {name}"), look(RED_CUP), point(RED_CUP))[1]
    assert decision.kind.name in ("CLARIFY", "REJECT")


def test_a_word_of_another_language_is_not_passed_over():
    assert ask(say("give me nicht bowl"))[1].kind.name == "CLARIFY"


def test_an_unknown_word_is_not_said_back():
    decision = ask(say("give me the [unk]"))[1]
    assert decision.kind.name == "CLARIFY" and "unk" not in decision.reason


def test_a_cup_in_the_middle_of_the_view_stands_out_only_to_someone_who_shares_that_view():
    cups = [thing("cup_1", 0.6, 0.0), thing("cup_2", 0.6, 0.6)]
    remote = {"viewpoint": "0 0 1.5", "robot": "0 0 1.5"}
    assert ask(say("pick up the cup"), objects=cups, **remote)[1].target == "cup_1"
    assert (
        ask(say("pick up the cup"), objects=cups, viewpoint="1.6 0 1.2")[1].kind.name == "CLARIFY"
    )


def test_negation_counts_against_even_where_nothing_is_asked():
    assert chance(ask(say("not the red one"))[0], "red_cup") < 0.05


def test_a_colour_that_the_detector_cannot_see_leaves_twins_to_a_ray():
    cups = [each._replace(labels={"cup": 0.9}) for each in (RED_CUP, BLUE_CUP)]
    assert outcome(ask(say("give me the red cup"), objects=cups)[1]) == ("CLARIFY", "")
    assert ask(say("the red cup"), point(RED_CUP), objects=cups)[1].target == "red_cup"


def test_an_earlier_remark_is_not_what_that_means():
    assert ask(say("my red cup is empty, give me that one"))[1].kind.name == "CLARIFY"
    assert (
        ask(say("I washed the cup, give me what I'm pointing at"), point(BOWL))[1].target == "bowl"
    )


def test_a_detectors_second_guess_is_confirmed_and_colours_do_not_set_the_bar():
    assert (
        ask(say("pass the spoon"), objects=[SceneObject("a", {"knife": 0.75, "spoon": 0.2})])[
            1
        ].kind.name
        == "CLARIFY"
    )
    cups = [SceneObject("a", {"cup": 0.5, "red": 1.0}), SceneObject("b", {"cup": 0.1, "blue": 1.0})]
    assert ask(say("pass the cup"), objects=cups)[1].candidates == ["a", "b"]


def test_a_bare_left_is_asked_about_until_a_setting_says_whose_it_is():
    said, where = say("give me the left cup"), {"viewpoint": "1.6 0 1.2"}
    assert outcome(ask(said, **where)[1]) == ("CLARIFY", "")
    assert ask(said, sides="speaker", **where)[1].target == "red_cup"
    assert ask(said, sides="robot", **where)[1].target == "blue_cup"
    assert ask(said, look(CEILING, origin=(-0.5, 0, 1.2)))[1].target == "blue_cup"
    assert ask(said, point(RED_CUP))[1].target == "red_cup"


def test_synonyms_wake_words_and_matching_are_settings():
    assert ask(say("pass the red goblet"), synonyms=["cup: goblet, beaker"])[1].target == "red_cup"
    assert ask(say("give me the bowl"), words__wake=["pepper"])[1] is None
    assert ask(say("Pepper, give me the bowl"), words__wake=["pepper"])[1].target == "bowl"
    assert chance(ask(say("the red cup"), speech__match="any")[0], "red_cup") == pytest.approx(
        0.49, abs=0.02
    )


def test_another_language():
    german = {
        "words__request": ["gib"],
        "words__filler": ["mir"],
        "words__article": ["die"],
        "words__negation": ["nicht"],
    }
    synonyms = ["cup: Tasse", "red: rote"]
    assert (
        ask(say("Gib mir die Tasse, nicht die rote"), synonyms=synonyms, **german)[1].target
        == "blue_cup"
    )


def test_labels_of_several_words_and_labels_that_are_verbs():
    things = [SceneObject("a", {"cell_phone": 0.9}), SceneObject("b", {"can": 0.9}), BOWL]
    for text, target in [
        ("the phone please", "a"),
        ("get my cellphone", "a"),
        ("can you pass the can", "b"),
    ]:
        assert ask(say(text), objects=things)[1].target == target


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("the dog", ["hot dog", "bowl"], ("CLARIFY", "")),
        ("the hot dog", ["hot dog", "bowl"], ("COMMIT", "hot dog")),
        ("the dog", ["hot dog", "dog"], ("COMMIT", "dog")),
        ("the baseball", ["baseball bat", "bowl"], ("CLARIFY", "")),
        ("the bat", ["baseball bat", "bowl"], ("COMMIT", "baseball bat")),
        ("the apple", ["apple_juice", "apple"], ("COMMIT", "apple")),
        ("the large one", ["large cup", "small cup"], ("COMMIT", "large cup")),
        ("the bottle", ["bottle of water", "bowl"], ("COMMIT", "bottle of water")),
        ("the cup", ["cup_a", "bowl"], ("COMMIT", "cup_a")),
        ("the mug", ["025_mug_red", "bowl"], ("COMMIT", "025_mug_red")),
        ("the TV remote", ["tv", "remote"], ("COMMIT", "remote")),
    ],
)
def test_part_of_a_name_is_enough_only_if_it_is_the_noun(text, labels, expected):
    things = [SceneObject(label, {label: 0.9}) for label in labels]
    assert outcome(ask(say(f"give me {text}"), objects=things)[1]) == expected


def test_a_possessive_is_no_foreign_word():
    assert outcome(ask(say("pick up the chef's bowl"))[1]) == ("COMMIT", "bowl")


def test_a_known_word_in_an_unread_language_is_a_hint_but_never_a_commit():
    words = say("der gesuchte Gegenstand ist eine Schuessel")
    posterior, decision = ask(words, synonyms=["bowl: schuessel"])
    assert posterior.best == "bowl" and chance(posterior, "bowl") > 0.5
    assert outcome(decision) != ("COMMIT", "bowl")


def test_the_thing_to_be_put_is_not_offered_as_its_own_destination():
    objects = [*TABLE, thing("green_cup", 0.7, 0.7, label="green cup")]
    (question,) = steps(say("put the red cup in the cup"), objects=objects)
    assert sorted(question.candidates) == ["blue_cup", "green_cup"]


@pytest.mark.parametrize("name", ["cup", "spoon", "plate", "bottle", "book", "towel"])
@pytest.mark.parametrize("start", ["can I have a", "I need a", "I'd like a"])
def test_the_plainest_wishes_are_requests_whatever_the_thing(start, name):
    _, decision = ask(say(f"{start} {name}"), objects=[BOWL, thing(name, 0.6, 0.4)])
    assert outcome(decision) == ("COMMIT", name)
