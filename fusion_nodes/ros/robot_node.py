"""The simulated robot: an ordinary Perform server, with a detector and a head."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf, isfinite
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future
from std_srvs.srv import SetBool

from fusion_msgs.action import Perform
from fusion_nodes.body.arm import TICK, Arm, Failure, Motion
from fusion_nodes.body.window import Window
from fusion_nodes.body.world import HEAD, JOINTS, World
from fusion_nodes.events import Scene, Vector, seconds
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, message_type, ros
from fusion_nodes.sim.messages import decision_in, objects_in
from fusion_nodes.sim.settings import RobotSettings
from fusion_nodes.sim.table import FRAME

_SEES_EVERY, _DRAWS_EVERY = 5, 2  # ticks
_MOST_BEHIND = 0.2  # s of physics that it catches up on
_RAY_LASTS = 0.2  # s


class RobotNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("robot")
        self.settings = LiveSettings(
            self, lambda given, _: RobotSettings(**given.declare("", RobotSettings))
        )
        self._world = World(self.settings.current.seed)
        self._arm, self._window = (
            Arm(self._world),
            Window(self._world, self.settings.current.viewer),
        )
        self._goal: Any = None
        self._motion: Motion = iter(())
        self._ended = Future()
        self._next_tick, self._ticks, self._heard = self.now(), 0, -inf
        self._rays: dict[str, tuple[float, tuple[Vector, Vector]]] = {}
        self._belief: dict[str, float] = {}
        self._detections = self.publisher("fusion_msgs/Scene", "cues/objects", 10)
        self._truth = self.publisher("fusion_msgs/Scene", "sim/world", 10)
        self._joints = self.publisher("sensor_msgs/JointState", "joint_states", 10)
        bus = NodeBus(self)
        bus.subscribe("intent/posterior", "fusion_msgs/Posterior", self._on_posterior, depth=1)
        bus.subscribe("joint_trajectory", "trajectory_msgs/JointTrajectory", self._on_head, depth=1)
        bus.subscribe("sim/arrange", "fusion_msgs/Scene", self._on_arrange, lossless=True)
        for source in ("gaze", "pointing") if self._window.is_open else ():
            bus.subscribe(
                f"cues/{source}", "fusion_msgs/Ray", partial(self._on_ray, source), depth=1
            )
        self._head_switch = self.create_client(SetBool, "rps/enable")
        self._server = ActionServer(
            self,
            Perform,
            "perform",
            self._perform,
            goal_callback=self._consider,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def work(self, now: float) -> float:
        if self._goal and self._goal.is_cancel_requested:
            self._end(self._goal.canceled, "I have stopped.")
        elif self._goal and now - self._heard > self.settings.current.intent_timeout:
            self._end(self._goal.abort, "I have stopped, since nobody could tell me to.")
        self._next_tick = min(max(self._next_tick, now - _MOST_BEHIND), now + TICK)
        while self._next_tick <= now:
            self._tick(now)
            self._next_tick += TICK
        return self._next_tick

    def pause(self, now: float) -> None:
        self._world.drive(HEAD, self._world.angles(HEAD))
        if self._goal:
            self._end(self._goal.abort, "I was switched off.")

    def finish(self) -> None:
        self._window.close()

    def _tick(self, now: float) -> None:
        world, self._ticks = self._world, self._ticks + 1
        try:
            if self._goal:
                next(self._motion)
        except StopIteration:
            self._end(self._goal.succeed)
        except Failure as failure:
            self._end(self._goal.abort, str(failure))
        world.step(TICK)
        header, kind = MESSAGES.header(now), self._joints.msg_type
        self._joints.publish(
            kind(
                header=header,
                name=JOINTS,
                position=world.angles(JOINTS),
                velocity=world.speeds(JOINTS),
            )
        )
        if self._ticks % _SEES_EVERY == 0:
            self._truth.publish(MESSAGES.event(Scene("world", now, world.truth(), FRAME)))
            if self.is_active:
                self._detections.publish(
                    MESSAGES.event(Scene("objects", now, world.detect(), FRAME))
                )
        if self._ticks % _DRAWS_EVERY == 0 and self._window.is_open:
            rays = {
                name: ray for name, (time, ray) in self._rays.items() if now - time < _RAY_LASTS
            }
            self._window.show(rays, self._belief)

    def _consider(self, goal: Any) -> Any:
        is_in_time = self.now() <= seconds(goal.decision.valid_until)
        is_free = self.is_active and not self._goal
        return GoalResponse.ACCEPT if is_free and is_in_time else GoalResponse.REJECT

    async def _perform(self, goal: Any) -> Any:
        if self._goal or not self.is_active:  # two were accepted at once
            goal.abort()
            return self._result("I am busy.")
        self._goal, self._ended = goal, Future()
        self._motion = self._arm.perform(decision_in(goal.request.decision))
        if self._head_switch.service_is_ready():  # a STOP stills the head until the next task
            self._head_switch.call_async(SetBool.Request(data=True))
        return await self._ended

    def _end(self, conclude: Callable[[], None], reason: str = "") -> None:
        self._arm.halt()
        conclude()
        self._goal = None
        self._ended.set_result(self._result(reason))

    def _result(self, reason: str) -> Any:
        outcome = message_type("fusion_msgs/Outcome")(holding=self._arm.holding, reason=reason)
        return Perform.Result(outcome=outcome)

    def _on_posterior(self, message: Any, now: float) -> None:
        self._heard = now
        chances = (each * (1 - message.unknown) for each in message.probabilities)
        self._belief = dict(zip(message.ids, chances, strict=False))

    def _on_ray(self, source: str, message: Any, now: float) -> None:
        self._rays[source] = now, (xyz(message.origin), xyz(message.direction))

    def _on_head(self, message: Any, _now: float) -> None:
        for point in message.points[-1:] if self.is_active else ():
            for joint, angle in zip(message.joint_names, point.positions, strict=False):
                if joint in HEAD and isfinite(angle):
                    self._world.drive([joint], [angle])

    def _on_arrange(self, message: Any, _now: float) -> None:
        with suppress(ValueError):
            self._world.arrange(Scene("arrange", 0.0, objects_in(message)).objects)


def main(running: Callable[[], bool]) -> None:
    with ros():
        spin(RobotNode(), running)
