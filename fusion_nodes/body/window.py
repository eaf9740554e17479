"""MuJoCo's viewer, where there is a display."""

import os
from collections.abc import Mapping
from time import sleep
from typing import Any

from fusion_nodes.body.overlay import aim, draw
from fusion_nodes.body.world import World
from fusion_nodes.events import Vector


class Window:
    def __init__(self, world: World, wanted: bool) -> None:
        self._world = world
        self._viewer: Any = None
        if wanted and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            import glfw
            import mujoco.viewer

            if glfw.init():  # on a display that does not answer, the viewer would end the process
                self._viewer = mujoco.viewer.launch_passive(
                    world.model, world.data, show_left_ui=False, show_right_ui=False
                )
                aim(self._viewer.cam)

    @property
    def is_open(self) -> bool:
        return bool(self._viewer and self._viewer.is_running())

    def show(self, rays: Mapping[str, tuple[Vector, Vector]], belief: Mapping[str, float]) -> None:
        with self._viewer.lock():
            self._viewer.user_scn.ngeom = 0
            draw(self._viewer.user_scn, self._world, rays, belief)
        self._viewer.sync(state_only=True)

    def close(self) -> None:
        if self._viewer:
            self._viewer.close()
            sleep(0.3)  # its thread must end before GLFW does
