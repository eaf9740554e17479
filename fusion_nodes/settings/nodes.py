"""The settings that every node has."""

from dataclasses import dataclass
from typing import Any

from fusion_nodes.settings.declare import distinct, setting

VERSION = 2


def executor_setting() -> Any:
    return setting(
        "direct",
        "How messages are taken. 'direct' uses less CPU than rclpy's 'default' executor.",
        choices=("direct", "default"),
        live=False,
    )


def autostart_setting() -> Any:
    text = "Whether the node activates itself. False leaves that to a lifecycle manager."
    return setting(True, text, live=False)


def version_setting() -> Any:
    text = "The version of the parameter file. Older ones are migrated as they load."
    return setting(VERSION, text, (1, VERSION), live=False)


def check_names(names: tuple[str, ...]) -> None:
    distinct(names)
    for name in names:
        if not (name.isidentifier() and name.isascii()):
            raise ValueError(f"'{name}' must be letters, digits and _, starting with a letter")


@dataclass(frozen=True)
class Publishing:
    rate: float = setting(30.0, "The most posteriors per person.", (1, 1000), unit="Hz")
    heartbeat: float = setting(1.0, "The longest time between posteriors.", (0.1, 10), unit="s")
