"""Starts the intent node on real inputs, or with the simulator."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription

ARGUMENTS = {
    "sim": ("false", "Add a simulated tabletop and person."),
    "rule": ("", "The fusion rule. Empty keeps the parameter file's."),
    "params_file": ("", "A ROS parameter file. Empty uses the defaults."),
    "namespace": ("", "The namespace of every node and topic."),
    "use_sim_time": ("", "Whether to follow /clock. Empty keeps the parameter file's."),
}


def nodes(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    shared = []
    if given["params_file"]:
        path = Path(given["params_file"]).expanduser()
        if not path.is_file():  # launch_ros would only warn, and run on the defaults
            raise FileNotFoundError(f"params_file: there is no file {path}")
        shared.append(str(path))
    if given["use_sim_time"]:
        shared.append({"use_sim_time": IfCondition(given["use_sim_time"]).evaluate(context)})
    rule = [{"rule": given["rule"]}] if given["rule"] else []

    def node(name, parameters, **more):
        return Node(
            package="fusion_nodes",
            executable=f"{name}_node",
            name=name,
            namespace=given["namespace"],
            parameters=parameters,
            output="screen",
            **more,
        )

    return [
        node("intent", shared + rule, on_exit=Shutdown()),
        node("sim", shared, condition=IfCondition(given["sim"])),
    ]


def generate_launch_description():
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])
