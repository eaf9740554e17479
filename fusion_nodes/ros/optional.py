"""ROS packages that only some settings need. This module itself imports without ROS."""

from importlib import import_module
from types import ModuleType

from fusion_nodes.errors import BadInput

_FROM_SOURCE = {
    "yolo_msgs": "github.com/mgonzs13/yolo_ros",
    "whisper_msgs": "github.com/mgonzs13/whisper_ros",
}


def require(module: str, package: str) -> ModuleType:
    """Imports a module that needs a ROS package, or says how to get that package."""
    try:
        return import_module(module)
    except ImportError:
        fix = f"Run 'sudo apt install ros-$ROS_DISTRO-{package.replace('_', '-')}'"
        if package in _FROM_SOURCE:
            fix = f"Build it from {_FROM_SOURCE[package]}"
        raise BadInput(f"This needs the ROS package {package}. {fix}, and source ROS 2.") from None
