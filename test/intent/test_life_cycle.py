"""The rules of a request's life, checked on generated conversations."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from helpers import HOUSEHOLD, SOAK, TABLE, Run, ask, deed, say, scene, stare

from fusion_nodes.intent.request import TRANSITIONS, State

REQUESTS = ["give me the bowl", "pick up the red cup", "put the blue cup in the bowl"]
OBJECTIONS = ["no, wait", "never mind", "don't", "cancel that"]
OTHERS = ["give me the cup", "the red one", "yes", "that one", "no, the blue one", "thank you"]
SEEDS = range(150 * SOAK)


def conversation(random, texts, people=("", "", "ann", "bob")):
    spoken, time = [], 1.0
    for _ in range(random.randint(2, 6)):
        duration = random.uniform(0.2, 1.5)
        spoken.append(say(random.choice(texts), time, duration, random.choice(people)))
        time += duration + random.choice([0.1, 0.3, 0.8, 1.5, 3]) * random.uniform(0.8, 1.2)
    return spoken


def played(random, spoken, rays=(), longest_delay=5.0):
    """Each transcript is late by its own amount, and the detector changes its ids at some time."""
    renamed = [each._replace(id=each.id + "_2") for each in TABLE]
    change = random.uniform(0, 15)
    arrivals = [(at / 2, scene(at / 2, renamed if at / 2 > change else TABLE)) for at in range(90)]
    arrivals += [(each.end + random.uniform(0.1, longest_delay), each) for each in spoken]
    arrivals += [(each.time, each) for each in rays]
    run = Run(**HOUSEHOLD)
    for now, event in sorted(arrivals, key=lambda pair: pair[0]):
        run.offer(replace(event), now)
        if rays and random.random() < 0.01:
            run.engine.trigger(run.now)
    return run.wait(70)


def standing(run):
    return sorted(each.replace("_2", "") for each in run.standing)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_request_ends_exactly_once(seed):
    random = Random(seed)
    spoken = conversation(random, REQUESTS + OBJECTIONS + OTHERS * 2 + ["stop"])
    rays = [
        ray
        for each in spoken
        for ray in stare(
            random.choice(TABLE),
            each.time,
            each.time + 2,
            4,
            source=random.choice(["gaze", "pointing"]),
            person=random.choice(["", "ann", "ann_2"]),
        )
    ]
    run = played(random, spoken, rays)
    ends = Counter(
        each.request_id for each in run.decisions if each.kind.name != "CLARIFY" and not each.step
    )
    assert all(ends[each.request_id] == 1 for each in run.results if each.request_id)
    assert not run.engine.busy


@pytest.mark.parametrize("seed", SEEDS)
def test_after_an_objection_or_a_stop_nothing_is_left_committed(seed):
    random = Random(seed)
    spoken = conversation(random, REQUESTS * 2 + OTHERS)[:4]
    askers = {each.person for each in spoken} - {""}
    text = random.choice([*OBJECTIONS, "stop"])
    person = random.choice(["", "bob"] if text == "stop" else ["", *askers][: 3 - len(askers)])
    last = say(text, spoken[-1].end + random.choice([0.1, 0.8, 3]), 0.4, person)
    assert played(random, [*spoken, last]).standing == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_end_result_does_not_depend_on_the_order_of_arrival(seed):
    """A STOP that a late word forces also ends other tasks, so only one task is asked for."""
    random = Random(seed)
    spoken = conversation(random, [*OBJECTIONS, "thank you", "it is warm in here"], ("", "ann"))
    at = random.randrange(len(spoken))
    spoken[at] = replace(spoken[at], transcripts=[random.choice(REQUESTS)])
    in_order = standing(played(random, spoken, longest_delay=0.1))
    assert all(standing(played(random, spoken)) == in_order for _ in range(3))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_late_word_may_stop_a_task_but_never_adds_one(seed):
    random = Random(seed)
    spoken = conversation(random, REQUESTS * 2 + OBJECTIONS + ["stop"])
    said = {deed(ask(say(text), **HOUSEHOLD)[1]) for text in REQUESTS}
    last_stop = max((each.end for each in spoken if each.transcripts == ["stop"]), default=0)
    allowed = Counter(
        deed(ask(each, **HOUSEHOLD)[1])
        for at, each in enumerate(spoken)
        if each.transcripts[0] in REQUESTS
        and each.time > last_stop
        and not any(
            later.transcripts[0] in OBJECTIONS and later.person in ("", each.person)
            for later in spoken[at + 1 :]
        )
    )
    left = Counter(standing(played(random, spoken)))
    assert set(left) <= said and left <= allowed


@pytest.mark.parametrize("text", [*REQUESTS, *OBJECTIONS, *OTHERS, "stop"])
def test_a_trial_and_a_live_engine_decide_alike(text):
    live = Run(scene(0), say(text), until=3.5, **HOUSEHOLD).decisions[:1]
    trial = ask(say(text), **HOUSEHOLD)[1]
    assert [(deed(each), each.reason) for each in live] == [
        (deed(each), each.reason) for each in filter(None, [trial])
    ]


def test_every_state_can_end_and_nothing_follows_the_end():
    assert {state for (state, _), then in TRANSITIONS.items() if then is State.ENDED} == (
        set(State) - {State.ENDED}
    )
