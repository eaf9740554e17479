"""The arm in its physics, with no ROS."""

from itertools import islice
from math import dist

import pytest

pytest.importorskip("mujoco", reason="the robot extra is absent; use ./run test")

from fusion_nodes.body.arm import TICK, Arm, Failure
from fusion_nodes.body.world import ARM, World
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.sim.table import PALM


class Body:
    def __init__(self, seed=0):
        self.world = World(seed)
        self.arm = Arm(self.world)

    def where(self, name):
        return next(each for each in self.world.truth() if each.id == name)

    def do(self, action, name, there=None, ticks=None):
        thing = self.where(name)
        step = Decision(Kind.COMMIT, "", "", action, name, thing.position, target_size=thing.size)
        step.destination_position = there
        for _ in islice(self.arm.perform(step), ticks):
            self.world.step(TICK)
        self.arm.halt()
        self.world.step(0.3)
        return self.where(name).position


@pytest.mark.parametrize("name", ["red_cup", "white_bowl", "green_bottle", "yellow_ball"])
def test_it_hands_over_and_puts_each_kind_of_thing(name):
    assert dist(Body().do("bring", name)[:2], PALM[:2]) < 0.03
    assert dist(Body().do("put", name, (0.8, 0.55, 0.74))[:2], (0.8, 0.55)) < 0.03


def test_what_it_holds_goes_back_before_it_takes_another():
    body = Body()
    home = body.where("white_bowl").position
    body.do("pick_up", "white_bowl")
    assert body.arm.holding == "white_bowl"
    assert (
        dist(body.do("put", "green_bottle", home)[:2], body.where("white_bowl").position[:2]) < 0.04
    )


@pytest.mark.parametrize("ticks", range(10, 330, 40))
def test_it_stops_anywhere_and_can_go_on(ticks):
    body = Body()
    body.do("bring", "blue_cup", ticks=ticks)
    assert max(map(abs, body.world.speeds(ARM))) < 0.02
    assert dist(body.do("bring", "blue_cup")[:2], PALM[:2]) < 0.03


def test_it_does_not_start_what_it_cannot_finish():
    body = Body()
    before = body.world.angles(ARM)
    with pytest.raises(Failure, match="cannot reach that place"):
        body.do("put", "red_cup", (3.0, 0.0, 0.74))
    assert body.world.angles(ARM) == before


def test_the_arm_hides_things_but_not_while_it_rests():
    counts = set()
    for seed in range(3):
        body = Body(seed)
        assert len(body.world.detect()) == 7
        step = Decision(Kind.COMMIT, "", "", "bring", "red_cup", body.where("red_cup").position)
        for _ in body.arm.perform(step):
            body.world.step(TICK)
            counts.add(len(body.world.detect()))
    assert min(counts) < 7
