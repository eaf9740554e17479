"""One microphone, and several people."""

from helpers import BLUE_CUP, RED_CUP, Run, arm, say, scenes, stare

from fusion_nodes.intent.authority import Claim

BOTH = [
    *scenes(0, 12),
    *stare(RED_CUP, 0, 12, person="ann"),
    *stare(BLUE_CUP, 0, 12, person="bob"),
]


def whose(run):
    return [(each.person, each.kind.name, each.target) for each in run.decisions]


def test_words_go_with_whoever_was_speaking():
    run = Run()
    run.engine.person_speaks("bob", True, 0.0)
    run.engine.person_speaks("bob", False, 0.4)
    run.play(*BOTH, say("give me that cup", 0, 0.5))
    assert whose(run) == [("bob", "COMMIT", "blue_cup")]


def test_words_go_with_the_only_person_who_pointed():
    arms = [*stare(RED_CUP, 1, 2, source="pointing", person="ann")]
    for ray in arm(0, 5, BLUE_CUP, (4.5, 5)):
        ray.person = "bob"
        arms.append(ray)
    assert whose(Run(*BOTH, *arms, say("give me that", 1))) == [("ann", "COMMIT", "red_cup")]


def test_it_asks_only_where_it_matters_who_spoke():
    assert whose(Run(*BOTH, say("give me the bowl", 1))) == [("", "COMMIT", "bowl")]
    for text in ("give me that cup", "give me the cup on my left"):
        assert whose(Run(*BOTH, say(text, 1)))[0] == ("", "CLARIFY", "")


def test_a_guess_at_the_speaker_authorises_nobody():
    run = Run(authorise__people=["owner"])
    for event in sorted(
        [*BOTH, *stare(RED_CUP, 1, 2, source="pointing", person="ann")], key=lambda each: each.time
    ):
        run.add(event, event.time)
        run.engine.identify(Claim("ann", event.time, "owner", 0.99))
        if event.time == 3 and event.kind == "scene":
            run.add(say("give me that", 1), 3)
    assert [each.reason_code for each in run.decisions] == ["identity_unknown"]


def test_two_voices_in_quick_turn_are_two_requests():
    run = Run()
    for person, start in (("ann", 1.0), ("bob", 2.2)):
        run.wait(start).engine.person_speaks(person, True, start)
        run.wait(start + 1).engine.person_speaks(person, False, start + 1)
    run.play(*BOTH, say("give me the red cup", 1), say("give me the blue cup", 2.2))
    assert whose(run) == [("ann", "COMMIT", "red_cup"), ("bob", "COMMIT", "blue_cup")]
