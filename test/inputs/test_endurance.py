"""Long runs and generated faults, without ROS. FUSION_SOAK makes them longer."""

import gc
import sys
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from math import inf, nan
from random import Random

import numpy as np
import pytest
from helpers import BOWL, ROOT, SOAK, TABLE, Run, fusion, look, say, scene, scenes, settings_with
from wire import MESSAGES, Wire

from fusion_nodes import BadInput, Engine
from fusion_nodes.events import (
    MAX_OBJECTS,
    MAX_TEXT,
    MAX_TRANSCRIPTS,
    Scene,
    SceneObject,
    Scores,
    Speech,
)
from fusion_nodes.intent.history import MAX_PEOPLE
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.sim.offline import converse
from fusion_nodes.sim.settings import SimSettings

ODD_NUMBERS = [nan, inf, -inf, 0.0, -1.0, 1e308, 1e-320, 2.0]
ODD_TEXTS = [
    "",
    " ",
    "\x1b[2J",
    "no, not the",
    "x" * 5000,
    "bowl",
    "stop" * 9,
    "٣ ß İ",
    "give me give me and or the",
]


def test_an_hour_of_people_and_objects_coming_and_going():
    engine = Engine(settings_with(posterior__rate=2))
    asked, finals, questions, blocks = 0, Counter(), set(), []
    for now, role, item in converse(engine, SimSettings(seed=11, identity=True), 3600 * SOAK, 0.0):
        asked += role == "truth"
        if role == "result" and isinstance(item, Decision):
            (questions.add if item.kind == Kind.CLARIFY else lambda each: finals.update([each]))(
                item.request_id
            )
        if now > 300 * SOAK * (len(blocks) + 1):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    while engine.busy:  # what is still open when the traffic ends must end too
        ended = [
            each for each in engine.advance(max(engine.due, now)) if isinstance(each, Decision)
        ]
        finals.update(each.request_id for each in ended if each.kind != Kind.CLARIFY)
    assert set(finals.values()) == {1} and questions <= finals.keys()
    assert sorted(finals)[:400] == list(range(1, 401)) and asked - 2 <= len(finals) <= asked * 1.02
    assert max(blocks[1:]) - blocks[1] < 5000 * SOAK


def spoil(message, random):
    """Changes one field, at any depth."""
    name = random.choice([name for name in vars(message) if not name.startswith("_")])
    value = getattr(message, name)
    if isinstance(value, np.ndarray):
        setattr(
            message,
            name,
            np.array(random.choices(ODD_NUMBERS, k=len(value) + random.choice([0, 0, 1]))),
        )
    elif isinstance(value, list) and value and random.random() < 0.7:
        if isinstance(value[0], str):
            value[random.randrange(len(value))] = random.choice(ODD_TEXTS)
        else:
            spoil(random.choice(value), random)
    elif isinstance(value, list | str | float | int):
        odd = {
            list: [[], value * 2],
            str: ODD_TEXTS,
            float: ODD_NUMBERS,
            int: [0, 2**31 - 1],
            bool: [not value],
        }
        setattr(message, name, random.choice(odd[type(value)]))
    else:
        spoil(value, random)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", ["bayes", "dempster_shafer", "quantum"])
def test_generated_bad_messages_never_crash_or_publish_nan(rule):
    sources = ["objects", "speech", "gaze", "pointing", "gesture"]
    wire, random, decisions = (
        Wire(rule=rule, sources=sources, gesture__type="scores", gaze__theta=0.4),
        Random(rule),
        0,
    )
    for tick in range(4000 * SOAK):
        now = 100 + tick / 10
        words = " ".join(
            random.choices(
                [
                    "give me",
                    "the",
                    "left",
                    "cup",
                    "bowl",
                    "not",
                    "that",
                    "one",
                    "yes",
                    "and",
                    ",",
                    "it",
                ],
                k=random.randint(1, 6),
            )
        )
        events = [
            scene(now),
            look(BOWL, now),
            look(BOWL, now, "pointing"),
            Scores("gesture", now, ["bowl", "bring"], [0.5, 0.2]),
            say(words, now - 1, 0.3),
        ]
        (event,) = random.choices(events, [4, 4, 2, 2, 1])
        message = deepcopy(MESSAGES.event(event))
        for _ in range(random.choice([0, 1, 1, 2])):
            spoil(message, random)
        wire.publish(f"cues/{event.source}", message, now)
        for result in wire.intake.advance(now):
            decisions += isinstance(result, Decision)
            sent = (
                MESSAGES.posterior(result)
                if isinstance(result, Posterior)
                else MESSAGES.decision(result)
            )
            assert (
                "=nan" not in repr(sent) and "[nan" not in repr(sent) and "=inf" not in repr(sent)
            )
    assert decisions > 10 and all(wire.health(name).dropped for name in sources)


def test_generated_bad_files_get_an_error_and_never_a_traceback(capsys, tmp_path):
    def made(name, *command):
        assert fusion(capsys, *command, "-o", tmp_path / name)[0] == 0
        return tmp_path / name

    trials, head = ROOT / "docs" / "examples" / "trials.jsonl", ROOT / "config" / "sim_head.onnx"
    (tmp_path / "scores.csv").write_text("target,a.x,a.y\n" + "x,0.9,0.1\ny,0.2,0.8\n" * 5)
    streams = made("h.csv", "rps", "generate", "head", "--sequences", 1, "--duration", 1)
    pairs = made("p.csv", "identity", "generate", "pairs", "--people", 20)
    embeddings = made("e.npz", "identity", "generate", "embeddings", "--people", 2)
    fusion(
        capsys,
        "identity",
        "enrol",
        tmp_path / "gallery",
        "simulated 0.1",
        embeddings,
        "--consent",
        "yes",
    )
    calibration = ROOT / "config" / "sim_calibration.json"
    readers = [
        (trials, ["resolve", None]),
        (tmp_path / "scores.csv", ["resolve", None]),
        (ROOT / "config" / "ros4hri.yaml", ["resolve", trials, "--params", None]),
        (streams, ["rps", "run", head, None]),
        (head, ["rps", "run", None, streams]),
        (pairs, ["identity", "score", calibration, None]),
        (calibration, ["identity", "score", None, pairs]),
        (embeddings, ["identity", "enrol", tmp_path / "other", "x", None, "--consent", "yes"]),
        (tmp_path / "gallery", ["identity", "list", None]),
        (next(made("bag", "simulate", "--duration", 1).glob("*.mcap")), ["replay", None]),
    ]
    random = Random(0)
    for good, command in readers:
        bad, statuses = tmp_path / f"bad{good.suffix}", set()
        bad.touch(0o600)
        for _ in range(25 * SOAK):
            data = bytearray(good.read_bytes())
            at = random.randrange(len(data))
            data[at : at + random.choice([0, 1, 1, 5, len(data)])] = random.choice(
                [b"", b"\x00", b"\xff", b"-", b"9e999", b'"', b",", b"\n", b"[", b"7"]
            )
            bad.write_bytes(data)
            status, output, _ = fusion(capsys, *(bad if each is None else each for each in command))
            statuses.add(status)
            assert "nan" not in output.lower()
        assert 2 in statuses or good.suffix == ".mcap"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Scene("objects", 0, [SceneObject(str(at), {}) for at in range(MAX_OBJECTS + 1)]),
        lambda: Run(scene(0, [SceneObject(str(at), {}) for at in range(2001)])),
        lambda: Run(Speech("speech", 0, ["a"] * (MAX_TRANSCRIPTS + 1))),
        lambda: Run(Speech("speech", 0, ["a" * (MAX_TEXT + 1)])),
        lambda: Run(*(say(f"the bowl {at}", at / 1000, 0.1) for at in range(101))),
    ],
)
def test_input_past_a_limit_is_refused(make):
    with pytest.raises(BadInput, match=r"100|2000"):
        make()


def test_too_many_people_at_once_are_refused():
    run = Run(scene(0))
    for at in range(MAX_PEOPLE):
        run.engine.add(look(BOWL, 0, person=str(at)), 0)
    with pytest.raises(BadInput, match="people"):
        run.engine.add(look(BOWL, 0, person="one more"), 0)
    run.engine.add(look(BOWL, 5, person="later"), 5)


@pytest.mark.parametrize("seed", range(10 * SOAK))
def test_clock_jumps_resets_and_changed_settings_give_no_stale_or_repeated_commit(seed):
    random, engine, now, decisions = Random(seed), Engine(settings_with()), 100.0, []
    changes = [
        settings_with(),
        settings_with(rule="quantum", request__wait=0.1),
        settings_with(hypotheses=["bowl", "door"], commit__dwell=1),
    ]
    for _ in range(1500):
        now += random.choices([0.1, -30, 30], [300, 1, 1])[0]
        happening = random.choices(
            ["scene", "look", "say", "settings", "reset"], [30, 30, 3, 1, 0.2]
        )[0]
        with suppress(BadInput):
            if happening == "settings":
                engine.settings = random.choice(changes)
            elif happening == "reset":
                engine.reset(now)
            else:
                words = random.choice(["the bowl", "the cup", "the red one", "that one"])
                engine.add(
                    {
                        "scene": scenes(now, now + 0.1)[0],
                        "look": look(random.choice(TABLE), now),
                        "say": say(words, now - 1.5),
                    }[happening],
                    now,
                )
        decisions += [each for each in engine.advance(now) if isinstance(each, Decision)]
    finals = [each for each in decisions if each.kind != Kind.CLARIFY and not each.step]
    assert len({each.request_id for each in finals}) == len(finals) > 5
    assert all(
        0 <= each.time - each.request_time < 25 for each in finals if each.kind == Kind.COMMIT
    )
