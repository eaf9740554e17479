"""A small tabletop, and ways to play events to the engine."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from fusion_nodes import BadInput, Engine, load_settings, resolve
from fusion_nodes.cli.main import main
from fusion_nodes.events import Ray, Scene, SceneObject, Speech
from fusion_nodes.intent.resolve import Recording
from fusion_nodes.intent.results import Decision, Posterior
from fusion_nodes.language.command import ACTIONS

ROOT = Path(__file__).parent.parent
SOAK = int(os.environ.get("FUSION_SOAK", 1))  # how many times longer the endurance tests run
UNSURE = pytest.mark.xfail(reason="the shipped weights misread it; see the model card")

# The speaker faces -x, so their left is -y.
EYES = (1.6, 0.0, 1.2)
RED_CUP = SceneObject("red_cup", {"cup": 0.9, "red": 0.9}, (0.6, -0.4, 0.8))
BLUE_CUP = SceneObject("blue_cup", {"cup": 0.9, "blue": 0.9}, (0.8, 0.4, 0.8))
BOWL = SceneObject("bowl", {"bowl": 0.9, "white": 0.9}, (0.6, 0.0, 0.8))
TABLE = [RED_CUP, BLUE_CUP, BOWL]
HOUSEHOLD = {"actions": ACTIONS}
CEILING = (1.0, 0.0, 3.0)


def scene(time=0.0, objects=TABLE, frame=""):
    return Scene("objects", time, objects, frame)


def say(text, time=0.0, duration=1.0, person="", score=0.95):
    nbest = text if isinstance(text, dict) else {text: score}
    return Speech("speech", time, list(nbest), list(nbest.values()), duration, person)


def look(at, time=0.5, source="gaze", person="", origin=EYES, frame=""):
    place = at.position if isinstance(at, SceneObject) else at
    return Ray(source, time, tuple(np.subtract(place, origin).tolist()), origin, person, frame)


def point(at, time=0.5, **more):
    return look(at, time, "pointing", **more)


def stare(at, start, end, rate=30, **more):
    return [look(at, float(time), **more) for time in np.arange(start, end, 1 / rate)]


def arm(start, end, pointing_at, during):
    """A tracked arm, which hangs whenever it does not point."""
    spans = ((start, during[0]), during, (during[1], end))
    places = ((1.55, 0.2, 0.0), pointing_at, (1.55, 0.2, 0.0))
    return [
        ray
        for at, span in zip(places, spans, strict=True)
        for ray in stare(at, *span, source="pointing")
    ]


def scenes(start, end, objects=TABLE):
    return [scene(float(time), objects) for time in np.arange(start, end, 0.1)]


def ask(*cues, objects=TABLE, at=None, **settings):
    """Resolves one trial. Write dots in settings as __."""
    return resolve(settings_with(**settings), [scene(0.0, objects), *cues], at)


def steps(*cues, objects=TABLE, **settings):
    """Every decision on one trial, for a robot that can do everything."""
    settings = settings_with(**HOUSEHOLD | settings)
    return Recording(settings, [scene(0.0, objects), *cues]).resolution().decisions


def deed(decision):
    if decision.kind.name != "COMMIT":
        return decision.kind.name
    return " ".join(filter(None, (decision.action, decision.target, decision.destination)))


def thing(name, x, y, z=0.8, size=0.0, label=None):
    return SceneObject(name, {label or name.rstrip("_0123456789"): 0.9}, (x, y, z), size)


KNIFE = thing("knife", 0.6, 0.8)
KITCHEN = [*TABLE, KNIFE]


def settings_with(**settings):
    return load_settings(None, {name.replace("__", "."): value for name, value in settings.items()})


def outcome(decision):
    return (decision.kind.name, decision.target) if decision else None


def chance(posterior, name):
    return posterior.probabilities[posterior.ids.index(name)]


class Run:
    """Plays events in arrival order. Speech arrives `delay` after it ends."""

    def __init__(self, *events, until=None, delay=1.0, **settings):
        self.engine, self.results, self.now = Engine(settings_with(**settings)), [], 0.0
        self.play(*events, until=until, delay=delay)

    def play(self, *events, until=None, delay=1.0):
        def arrival(event):
            return event.end + delay if isinstance(event, Speech) else event.time

        for event in sorted(events, key=arrival):
            self.add(event, arrival(event))
        if until is not None:
            self.wait(until)
        return self

    def add(self, event, now):
        self.wait(now)
        self.engine.add(event, self.now)
        self.wait(self.now)

    def offer(self, event, now):
        """As a node does: what the engine refuses is dropped."""
        with suppress(BadInput):
            self.add(event, now)
        self.wait(self.now)

    def wait(self, until):
        while self.engine.due <= until:
            self.now = max(self.now, self.engine.due)
            self.results += self.engine.advance(self.now)
        self.now = max(self.now, until)
        return self

    @property
    def decisions(self):
        return [each for each in self.results if isinstance(each, Decision)]

    @property
    def outcomes(self):
        return [outcome(each) for each in self.decisions]

    @property
    def deeds(self):
        return [deed(each) for each in self.decisions]

    @property
    def standing(self):
        """What is committed, and has not been stopped since."""
        stops = [at for at, each in enumerate(self.deeds) if each == "STOP"]
        later = self.decisions[stops[-1] if stops else 0 :]
        return [deed(each) for each in later if each.kind.name == "COMMIT"]

    @property
    def posteriors(self):
        return [each for each in self.results if isinstance(each, Posterior)]

    @property
    def decided(self):
        """The posterior behind the last decision."""
        return self.results[self.results.index(self.decisions[-1]) - 1]


def real_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data set {name} is not beside the repository")
    return path


def fusion(capsys, *arguments):
    """Runs the command. Gives its exit status, output and errors, less any progress."""
    status = main([str(each) for each in arguments])
    output, errors = capsys.readouterr()
    return status, output, re.sub(r"(?m)^\d+( of \d+)? \w+\n", "", errors)


def fusion_json(capsys, *arguments):
    status, output, errors = fusion(capsys, *arguments, "--json")
    assert status == 0, errors
    return [json.loads(line) for line in output.splitlines()]


def write_head_table(capsys, path, duration, seed):
    options = ["--sequences", 1, "--duration", duration, "--seed", seed]
    fusion(capsys, "rps", "generate", "head", "-o", path, *options)


def exchange(*events, until=40, **settings):
    return Run(*scenes(0, until, KITCHEN)[::3], *events, **settings)


def committed(**settings):
    """The COMMIT comes at 3 s."""
    run = Run(scene(0, KITCHEN), say("give me the knife"), objects__max_age=600, **settings)
    assert run.wait(3.0).deeds == ["bring knife"]
    return run
