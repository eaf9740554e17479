"""A person who gives the simulated arm one task after another, watches it, and tidies up."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, inf
from random import Random
from typing import Any

from fusion_nodes.events import Scene, SceneObject, Status, Vector
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.sim import phrases
from fusion_nodes.sim.errands import errand
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import Simulator
from fusion_nodes.sim.table import FRAME, GRIPPER, SPOTS, Thing

_ACTIONS = {"bring": 4, "put": 4, "pick_up": 1, "point_at": 1}  # and how often each is asked for
_STOPS, _CHANGES = 0.15, 0.15  # shares of tasks that the person interrupts, or thinks better of
_TRIES = 3  # of one task
_REACTION, _PATIENCE, _LONGEST_STEP = 0.3, 4.0, 30.0  # s
_IN_REACH = 0.12  # m inside the usual spots
_HOVERING, _LIFTED = 0.06, 1.0  # m; the gripper is over a thing, and a thing is off the table


class Partner(Simulator):
    """Its truths carry the task's number as their request_id. A Scene from it ends the task."""

    def __init__(self, settings: SimSettings, start: float) -> None:
        super().__init__(settings, start)
        self._plots = Random(settings.seed + 3)  # so that each task is the same whatever happens
        self._world: dict[str, Vector] = {}
        self._task: Decision | None = None
        self._tries, self._is_done, self._robot_works = 0, False, False
        self._twist, self._twist_delay, self._twist_at = "", 0.0, inf
        self._held = ""
        self._next_turn = inf  # until they can see the table, and the robot listens

    def see(self, objects: Sequence[SceneObject], now: float) -> None:
        before, self._world = self._world, {it.id: it.position for it in objects if it.position}
        if not before:
            self._tidy(now)
            self._next_turn = now + _PATIENCE / 2
        elif self._robot_works and self._goes_for_another(before[GRIPPER][2]):
            self._interrupt("no, not that one", now)

    def hear(self, decision: Any, now: float) -> None:
        if decision.kind == Kind.COMMIT:
            self._next_turn = now + _LONGEST_STEP
        else:
            super().hear(decision, now)

    def watch(self, outcome: Any, now: float) -> None:
        was_at_work, self._robot_works = self._robot_works, outcome.status == Status.STARTED
        if self._robot_works:
            self._held = outcome.holding  # which it first puts back
            self._twist_at = now + self._twist_delay if self._twist else inf
        elif was_at_work:  # unless they have spoken, and are waiting for the answer to that
            self._is_done, self._next_turn = outcome.status == Status.DONE, now + 0.5

    def _detect(self, now: float) -> None:
        """The robot has a detector of its own."""

    def _behave(self, now: float) -> None:
        if self._robot_works and self._task and now >= self._twist_at:
            twist, self._twist = self._twist, ""
            if twist == "change":
                self._change_mind(self._task, now)
            elif twist:
                self._interrupt(twist, now)
        if self._robot_works and GRIPPER in self._world:
            self._looking = self._world[GRIPPER], now + 0.2
        super()._behave(now)

    def _take_turn(self, now: float) -> None:
        if self._task and (self._is_done or self._tries == _TRIES):
            self._task, self._next_turn = None, now + 1.0
            self._tidy(now)
        elif self._task:
            self._tries += 1
            self._ask_plainly(self._task, now + 0.4)
        else:
            self._begin(now + 0.4)

    def _begin(self, start: float) -> None:
        plots, self._turns = self._plots, self._turns + 1
        self._story = story = Random(plots.random())
        self._tries, self._is_done, self._errand = 1, False, None
        action = plots.choices(list(_ACTIONS), list(_ACTIONS.values()))[0]
        twists = ["change", story.choice(["stop", "wait", "no, wait"]), ""]
        self._twist = plots.choices(twists, [_CHANGES, _STOPS, 1 - _CHANGES - _STOPS])[0]
        self._twist_delay = plots.uniform(0.0, 1.5)
        things = self._on_the_table()
        bowls = [each for each in things if each.noun == "bowl"]
        if action == "put":
            wanted = story.choice([each for each in things if each not in bowls])
            place = bowls[0] if bowls and story.random() < 0.6 else None
            spot = self._table.free_spot(story, _IN_REACH)
            job = errand(self._table, start + 0.6, story, (wanted, place), spot)
            text = self._put(job, start + 0.6)
        else:
            wanted = self._wanted = story.choice(things)
            opening = story.choice(phrases.OPENINGS[action])
            text = f"{opening} {phrases.describe(wanted, things, story)}"
            self._show(wanted, start, self._say(text, start))
        self._task = self._truth(action, wanted)
        self._announce(text, start)

    def _announce(self, text: str, start: float) -> None:
        assert self._task
        self._tell(replace(self._task, request_id=self._turns), text, start)

    def _ask_plainly(self, task: Decision, start: float) -> None:
        assert self._wanted
        name, job = f"the {self._wanted.colour} {self._wanted.noun}", self._errand
        if job and not job.destination:
            job = errand(self._table, start + 0.6, self._story, (self._wanted, None), job.place)
            text = self._put(job, start + 0.6)
        else:
            text = (
                f"put {name} in the bowl" if job else f"{phrases.OPENINGS[task.action][0]} {name}"
            )
            self._show(self._wanted, start, self._say(text, start))
        self._announce(text, start)

    def _change_mind(self, task: Decision, now: float) -> None:
        spared = (task.target, "white_bowl" if self._errand else "")
        other = self._wanted = self._story.choice(
            [it for it in self._on_the_table() if it.id not in spared]
        )
        text = f"no, the {other.colour} {other.noun}"
        self._looking = other.position, self._interrupt(text, now)
        self._task = self._truth(task.action, other)
        self._announce(text, now)

    def _interrupt(self, text: str, now: float) -> float:
        self._robot_works = False
        return self._say(text, now + _REACTION)

    def _goes_for_another(self, was: float) -> bool:
        """Whether the gripper is coming down on a thing that has no part in the task."""
        (*above, height), task = self._world[GRIPPER], self._task
        meant = (task.target, task.destination, GRIPPER) if task else ()
        others = (place for name, place in self._world.items() if name not in (*meant, self._held))
        return height < min(was - 0.005, _LIFTED) and any(
            dist(above, it[:2]) < _HOVERING for it in others
        )

    def _on_the_table(self) -> list[Thing]:
        """What the gripper holds cannot be tidied, and is not asked for."""
        things, world = self._table.things, self._world
        return [
            it
            for it in things
            if not (world[it.id][2] > _LIFTED and dist(world[it.id], world[GRIPPER]) < _HOVERING)
        ]

    def _tidy(self, now: float) -> None:
        loose = self._on_the_table()
        held = [each.spot for each in self._table.things if each not in loose]
        spots = Random(self._story.random()).sample(
            [it for it in SPOTS if it not in held], len(loose)
        )
        for thing, spot in zip(loose, spots, strict=True):
            thing.spot = spot
        self._send(
            now, Scene("arrange", now, [SceneObject(it.id, {}, it.position) for it in loose], FRAME)
        )
