"""Who may command: samples go through the identity engine and its messages to the authority."""

from random import Random

import numpy as np
import pytest
from helpers import BOWL, Run, say, scenes, settings_with, stare
from identity.enrolled import ANN, BOB, EVE, Door

from fusion_nodes import BadInput
from fusion_nodes.bags.types import Types
from fusion_nodes.intent.authority import Asker, Authorise, Authority, Claim, Witness
from fusion_nodes.outputs.identity import identity_posterior

MESSAGES = Types().messages
SCORES = {"ann": {"ann": 0.9, "bob": 0.1}, "bob": {"ann": 0.1, "bob": 0.9}}
SCORES["eve"] = {"ann": 0.15, "bob": 0.1}
EMBEDDINGS = {"ann": ANN, "bob": BOB, "eve": EVE}


def face(who, start, end):
    return [(time + 0.05, time, "face", who) for time in np.arange(start, end, 0.1).tolist()]


def voice(who, time, arrival=None):
    return [(arrival or time + 0.1, time, "voice", who)]


def verdict(samples, form, span=(10, 11), delay=1.0, spoken=True, person="p", **rules):
    """The identity of the asker, or the code of the refusal. Only ann may command."""
    engine, authority = Door().engine, Authority()
    waiting = sorted(samples, reverse=True)
    for now in np.arange(5, span[1] + delay, 0.01).tolist():
        while waiting and waiting[-1][0] <= now:
            _, time, modality, who = waiting.pop()
            if form == "scores":
                engine.add_scores(modality, person, SCORES[who], time, now)
            else:
                engine.add_embedding(modality, person, EMBEDDINGS[who], "", 0.0, time, now)
        for found in engine.advance(now):
            authority.add(Claim.of(identity_posterior(MESSAGES, found, "calibrated", now), now))
    asker = Asker(person, *span, spoken, bool(person), False)
    standing = authority.standing(Authorise(("ann",), **rules), asker, now)
    return standing.refusal[0] if standing.refusal else standing.identity


@pytest.fixture(params=["scores", "embeddings"])
def form(request):
    return request.param


IN_VIEW = face("ann", 5, 20)
IMPOSTORS = {
    "the owner makes a sound just after": IN_VIEW + voice("eve", 11) + voice("ann", 11.5),
    "only that sound is sampled": IN_VIEW + voice("ann", 11.5),
    "that sound is sampled first": IN_VIEW + voice("eve", 10, 11.4) + voice("ann", 11.1),
    "both samples come at once": IN_VIEW + voice("eve", 10.9, 11.2) + voice("ann", 11, 11.2),
    "the owner spoke just before": IN_VIEW + voice("ann", 9.8) + voice("eve", 10.1),
    "the owner spoke earlier": IN_VIEW + voice("ann", 9),
    "the owner steps in": face("eve", 5, 11.6) + face("ann", 11.6, 20) + voice("ann", 11.7),
    "the owner steps in midway": face("eve", 5, 10.3) + face("ann", 10.3, 20) + voice("ann", 11),
    "the owner was seen before": face("ann", 5, 8) + voice("ann", 8),
    "a photo, and no voice": IN_VIEW,
    "a photo, and another's voice": IN_VIEW + voice("bob", 11),
    "a recording, and no face": voice("ann", 11),
}


@pytest.mark.parametrize("person", ["p", ""])
@pytest.mark.parametrize("delay", [0.6, 3.0])
@pytest.mark.parametrize("story", IMPOSTORS)
def test_nobody_borrows_the_owners_name(story, form, delay, person):
    assert verdict(IMPOSTORS[story], form, delay=delay, person=person).startswith("identity_")


OWNERS = {
    "stamped at the start": IN_VIEW + voice("ann", 10, 11.2),
    "stamped at the end": IN_VIEW + voice("ann", 11),
    "she walks off": face("ann", 5, 11) + voice("ann", 11),
    "she has just come": face("eve", 5, 9) + face("ann", 9.6, 20) + voice("ann", 11),
    "a stranger spoke before": IN_VIEW + voice("eve", 8) + voice("ann", 11),
    "a stranger speaks after": IN_VIEW + voice("ann", 11) + voice("eve", 11.5),
    "his sample overtakes hers": IN_VIEW + voice("ann", 10, 11.55) + voice("eve", 11.4),
}


@pytest.mark.parametrize("delay", [0.7, 3.0, 8.0])
@pytest.mark.parametrize("story", OWNERS)
def test_the_owner_commands_however_slow_the_recogniser(story, form, delay):
    assert verdict(OWNERS[story], form, delay=delay) == "ann"


@pytest.mark.parametrize(("who", "expected"), [("ann", "ann"), ("eve", "identity_conflict")])
def test_a_sample_counts_for_its_request_after_it_has_expired(form, who, expected):
    assert verdict(IN_VIEW + voice(who, 10, 14.1), form, (10, 14), 2.0) == expected


@pytest.mark.parametrize("seed", range(20))
def test_one_strangers_sample_in_the_span_refuses_whatever_surrounds_it(form, seed):
    random = Random(seed)
    samples = IN_VIEW + voice("eve", time := random.uniform(10, 11), time + random.random())
    for _ in range(random.randrange(3)):
        samples += voice("ann", time := random.uniform(9, 12), time + random.random())
    assert verdict(samples, form, delay=1.5) == "identity_conflict"


def test_fewer_modalities_may_be_listed_but_a_conflict_still_refuses(form):
    assert verdict(IN_VIEW, form) == "identity_stale"
    assert verdict(IN_VIEW, form, modalities=("face",)) == "ann"
    assert verdict(IN_VIEW, form, modalities=("fase",)) == "identity_stale"
    assert verdict(IN_VIEW + voice("eve", 11), form, modalities=("face",)) == "identity_conflict"


def test_a_request_without_words_needs_no_voice(form):
    assert verdict(IN_VIEW, form, (10, 10), spoken=False) == "ann"
    assert verdict(face("ann", 5, 9), form, (10, 10), spoken=False) == "identity_stale"


def claim(person, now, identity="ann", confidence=0.99, *more, sampled=None):
    witnesses = (Witness("voice", now if sampled is None else sampled),)
    return Claim(person, now, identity, confidence, *more)._replace(witnesses=witnesses)


def test_a_flood_of_claims_cannot_push_a_conflict_out():
    authority = Authority()
    authority.add(claim("p", 10.0, "ann", 0.5, 0.5))
    for _ in range(30_000):
        authority.add(claim("p", 10.5))
    assert authority.standing(
        Authorise(("ann",)), Asker("p", 10, 11, True, True, False), 11
    ).refusal


def decided(claims, text="give me the bowl", person="p", more=(), **settings):
    """`claims(now)` gives the identity posteriors at each moment."""
    run = Run(**({"authorise__people": ["ann"]} | settings))
    for event in sorted([*scenes(0, 3.2), *more], key=lambda each: each.time):
        run.add(event, event.time)
        for each in claims(event.time):
            run.engine.identify(each)
        if event.kind == "scene" and event.time == pytest.approx(2):
            run.add(say(text, person=person), event.time)
    (decision,) = run.decisions
    return decision.reason_code, decision.identity


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (lambda now: [claim("p", now)], ("confident", "ann")),
        (lambda now: [claim("p", now, "bob")], ("not_authorised", "bob")),
        (lambda now: [claim("p", now, "ann", 0.7)], ("identity_unknown", "")),
        (lambda now: [claim("p", now, "ann", 0.99, 0.4)], ("identity_conflict", "")),
        (
            lambda now: [claim("p", now, "ann", 0.99, 0.0, "uncalibrated")],
            ("identity_uncalibrated", ""),
        ),
        (lambda now: [claim("q", now)], ("identity_stale", "")),
        (lambda now: [claim("p", now)] * int(now < 0.4), ("identity_down", "")),
        (lambda now: [claim("p", now, "ann", 0.99 * (now > 1.5))], ("identity_unknown", "")),
        (lambda now: [claim("p", now)] * int(now > 1.5), ("identity_stale", "")),
        (lambda now: [claim("p", now, sampled=1.0)] * int(now > 1.8), ("confident", "ann")),
        (lambda now: [], ("identity_down", "")),
    ],
)
def test_only_a_sure_listed_identity_may_command(claims, expected):
    assert decided(claims) == expected
    assert decided(claims, "stop")[0] == "stop"
    assert decided(claims, authorise__people=[""])[0] == "confident"


def test_an_unattributed_request_authorises_nothing_among_several_people():
    def claims(now):
        return [claim(person, now) for person in ("", "p")]

    one, other = (stare(BOWL, 0, 3, person=person) for person in "pq")
    assert decided(claims, person="", more=one) == ("confident", "ann")
    assert decided(claims, person="", more=one + other)[0] == "identity_unknown"


def test_someone_whom_only_the_identity_node_sees_may_be_the_speaker():
    def claims(now):
        return [claim("p", now), claim("q", now, "ann", 0.01)]

    gaze = stare(BOWL, 0, 3, person="p")
    assert decided(claims, person="", more=gaze) == ("identity_unknown", "")
    assert decided(claims, person="p", more=gaze) == ("confident", "ann")


def test_a_misspelt_list_of_who_may_command_is_fatal():
    with pytest.raises(BadInput, match=r"authorise\.people"):
        settings_with(authorize__people=["ann"])
