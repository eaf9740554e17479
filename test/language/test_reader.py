"""The shipped reader, on sentences that its grammar does not spell out."""

from random import Random

import pytest

from fusion_nodes.language.command import (
    OTHER_ACTION,
    Act,
    Description,
    Reference,
    Relation,
    Side,
    Where,
)
from fusion_nodes.language.phrases import Phrases
from fusion_nodes.language.reader import Reader
from fusion_nodes.language.tagger import MODEL
from fusion_nodes.language.text import words_of

SURE = 0.8
ME = Description(reference=Reference.SPEAKER)
GERMAN = Phrases(
    actions=(("bring", ("gib", "hol")),),
    meanings=(
        ("me", ("mir",)),
        ("the", ("die", "den")),
        ("please", ("bitte",)),
        ("not", ("nicht",)),
        ("", ("mal",)),
    ),
)


def read(text, phrases=None):
    return Reader(phrases or Phrases()).read(text)[0]


def thing(name="", *qualities, **more):
    return Description(tuple(name.split()), qualities, **more)


def is_clear_request(command):
    now = not (command.deferred or command.for_another)
    return command.act is Act.REQUEST and min(command.score, command.clarity) > SURE and now


@pytest.mark.parametrize(
    ("text", "action", "target"),
    [
        ("Good morning! Could you hand me the corkscrew?", "bring", thing("corkscrew")),
        ("Morning! Could you hand me the corkscrew?", "bring", thing("corkscrew")),
        ("would you mind passing the maroon binder", "bring", thing("binder", "maroon")),
        ("um grab the the uh trowel", "pick_up", thing("trowel")),
        ("pick up the beige, sorry, the teal mitten", "pick_up", thing("mitten", "teal")),
        ("Spin round and pick up the thermos.", "pick_up", thing("thermos")),
        ("fetch the jar of chutney", "bring", thing("chutney jar")),
        ("fetch the flask of cider", "bring", thing("cider flask")),
        ("point at locker number forty two", "point_at", thing("locker", number=42)),
        ("bring me a clementine", "bring", thing("clementine", reference=Reference.ANY)),
        ("lift both dumbbells", "pick_up", thing("dumbbells", reference=Reference.ALL)),
        ("switch the humidifier off", "turn_off", thing("humidifier")),
        ("walk into the conservatory", "go_to", thing("conservatory")),
        ("rinse the colander", OTHER_ACTION, thing("colander")),
        ("pikc up the kettel", "pick_up", thing("kettel")),
        ("hand me the молоток", "bring", thing("молоток")),
    ],
)
def test_a_request_gives_its_action_and_target(text, action, target):
    command = read(text)
    assert is_clear_request(command)
    assert [(step.action, step.target) for step in command.steps] == [(action, target)]


@pytest.mark.parametrize(
    ("words", "relations"),
    [
        ("beside the easel", [Relation(Where.NEXT_TO, (thing("easel"),))]),
        ("off the sideboard", [Relation(Where.FROM, (thing("sideboard"),))]),
        ("on my left", [Relation(Where.LEFT, side=Side.SPEAKER)]),
        ("third from your right", [Relation(Where.RIGHT, side=Side.ROBOT, rank=3)]),
        (
            "between the urn and the globe",
            [Relation(Where.BETWEEN, (thing("urn"), thing("globe")))],
        ),
        (
            ". It is nearest to you, behind two pink ones",
            [
                Relation(Where.NEAREST, side=Side.ROBOT, extreme=True),
                Relation(Where.BEHIND, (thing("", "pink", count=2),)),
            ],
        ),
    ],
)
def test_relations_come_in_the_order_said(words, relations):
    (step,) = read(f"Pick up the crayon {words}").steps
    assert step.target == thing("crayon", relations=tuple(relations))


def test_a_size_is_a_relation_and_a_quality():
    (step,) = read("grab the little funnel").steps
    assert step.target == thing("funnel", "little", relations=(Relation(Where.SMALL),))


def test_what_is_ruled_out_is_kept_apart():
    (step,) = read("pass me the beaker, but not the cracked one").steps
    assert step.target == thing("beaker", excluded=(thing("", "cracked"),))


def test_a_thing_that_sets_the_scene_becomes_the_landmark():
    (step,) = read("There is a red urn. Pick up the crayon behind it.").steps
    (landmark,) = step.target.relations[0].landmarks
    assert (step.target.name, landmark.name) == (("crayon",), ("urn",))


@pytest.mark.parametrize(
    ("text", "placing", "destination"),
    [
        ("put the mango in the hamper", Where.IN, thing("hamper")),
        ("set the mango down behind the urn", Where.BEHIND, thing("urn")),
        ("carry the mango to the veranda", Where.TO, thing("veranda")),
        ("place the mango over there", Where.TO, thing(reference=Reference.THERE)),
        ("hand the mango to me", Where.TO, ME),
    ],
)
def test_a_destination_has_its_own_later_span(text, placing, destination):
    (step,) = read(text).steps
    assert (step.target, step.placing, step.destination) == (thing("mango"), placing, destination)
    assert 0 < step.target.span[0] < step.target.span[1] <= step.destination.span[0]
    assert step.destination.span[1] == 1


def test_each_verb_and_each_thing_is_a_step():
    steps = read("go to the attic, then bring me the lantern and the rope").steps
    assert [(step.action, step.target, step.destination) for step in steps] == [
        ("go_to", thing("attic"), None),
        ("bring", thing("lantern"), ME),
        ("bring", thing("rope"), ME),
    ]


@pytest.mark.parametrize(
    ("act", "text"),
    [
        (Act.ANSWER, "um, the maroon one"),
        (Act.ANSWER, "under the easel"),
        (Act.AGREEMENT, "oh yep, that's correct, thanks"),
        (Act.AGREEMENT, "yep yep, go ahead then"),
        (Act.OBJECTION, "oh, never mind the corkscrew"),
        (Act.OBJECTION, "please don't, fetch the cleaver"),
        (Act.OBJECTION, "hand me the cleaver, hang on, no"),
        (Act.OBJECTION, "keep that cleaver away from me"),
        (Act.TALK, "my aunt brought us a trifle"),
        (Act.OBJECTION, "I'll fetch the ladder myself in a bit"),
        (Act.TALK, "just give me half a second"),
        (Act.TALK, "did you put the trifle in the fridge"),
        (Act.TALK, "no hurry at all"),
    ],
)
def test_other_acts_are_told_from_requests(act, text):
    assert read(text).act is act


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("objects", "no no, hand me the trowel"),
        ("objects", "nope, the maroon one"),
        ("objects", "fetch the mallet instead"),
        ("likewise", "and the mallet as well"),
        ("addressed", "the trowel please"),
        ("deferred", "fetch the trowel on Thursday"),
        ("deferred", "if the soup boils over, turn off the hob"),
        ("for_another", "Priscilla, hand me the trowel"),
    ],
)
def test_flags(flag, text):
    assert getattr(read(text), flag)
    assert not getattr(read("hand me the trowel"), flag)


@pytest.mark.parametrize(
    "text",
    ["hand me the [unk]", "fetch the trowel next to the", "fetch the trowel" + " please" * 100],
)
def test_words_that_are_missing_or_unread_leave_a_request_unclear(text):
    command = read(text)
    assert not is_clear_request(command)
    assert "unk" not in repr(command)


def test_any_text_gives_scores_that_are_probabilities():
    random = Random(0)
    pieces = [*words_of("put it the not and of left to one me or [unk]"), *",.?7杯²\0\ud800"]
    texts = ["", " ", "?", "9" * 5000, "a " * 50_000, "cup number " + "9" * 500]
    texts += [" ".join(random.choices(pieces, k=random.randrange(1, 20))) for _ in range(1500)]
    for reader in (Reader(), Reader(GERMAN)):
        for text in texts:
            commands = reader.read(text)
            scores = [command.score for command in commands]
            assert scores == sorted(scores, reverse=True)
            assert 0.9 < sum(scores) < 1 + 1e-9
            assert all(0 <= command.clarity < 1 + 1e-6 for command in commands)


def test_a_users_phrases_read_another_language():
    command = read("Gib mir bitte mal die grüne Schüssel", GERMAN)
    (step,) = command.steps
    assert is_clear_request(command)
    assert (step.actions, step.verb, step.destination) == ({"bring": 1.0}, "gib", ME)
    assert (*step.target.qualities, *step.target.name) == ("grune", "schussel")
    assert not is_clear_request(read("gib mir nicht die Schüssel", GERMAN))


def test_phrases_match_in_a_script_without_spaces():
    command = read("给我杯子", Phrases(actions=(("bring", ("给我",)),)))
    assert is_clear_request(command)
    assert (command.steps[0].action, command.steps[0].target) == ("bring", thing("杯 子"))


@pytest.mark.parametrize(
    ("text", "action", "name"),
    [
        ("water the fern", "irrigate", "fern"),
        ("gieße the fern", "irrigate", "fern"),
        ("hand me the water", "bring", "water"),
    ],
)
def test_an_action_phrase_counts_only_as_the_verb(text, action, name):
    (step,) = read(text, Phrases(actions=(("irrigate", ("water", "gieße")),))).steps
    assert (step.action, step.target) == (action, thing(name))


def test_the_robots_own_name_is_not_another_listeners():
    command = read("Priscilla, hand me the trowel", Phrases(address=("Priscilla",)))
    assert is_clear_request(command)
    assert command.addressed


def test_the_model_is_small():
    assert MODEL.stat().st_size < 7_500_000
