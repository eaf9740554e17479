"""Starts the intent node on real inputs, or with the simulator."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from fusion_nodes.sim import CONFIGS
from launch import LaunchDescription

ARGUMENTS = {
    "sim": ("false", "Add a simulated tabletop and person."),
    "rule": ("", "The fusion rule. Empty keeps the parameter file's."),
    "speech": ("false", "Add the recogniser. With sim:=true you speak to the simulated table."),
    "robot": ("false", "Add a simulated arm that does what is asked. It brings sim and rps."),
    "rps": ("false", "Add the RPS node. With sim:=true it turns the simulated head."),
    "identity": ("false", "Add the identity node. With sim:=true only the owner may command."),
    "rqt": ("false", "Open rqt, to watch the belief and tune the settings."),
    "params_file": ("", "A ROS parameter file. Empty uses the defaults."),
    "namespace": ("", "The namespace of every node and topic."),
    "use_sim_time": ("", "Whether to follow /clock. Empty keeps the parameter file's."),
}


def nodes(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    wanted = {name: IfCondition(given[name]).evaluate(context) for name in ("sim", *CONFIGS)}
    if wanted["robot"]:
        wanted |= {"sim": True, "rps": True}
    # What was trained on the simulation is used only with it, and never over the user's own.
    config = Path(get_package_share_directory("fusion_nodes")) / "config"
    shared = [
        str(config / file) for name, file in CONFIGS.items() if wanted["sim"] and wanted[name]
    ]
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
        *(node(name, shared) for name, on in wanted.items() if on),
        Node(
            package="rqt_gui",
            executable="rqt_gui",
            namespace=given["namespace"],
            arguments=["--force-discover", "--perspective-file", str(config / "hri.perspective")],
            condition=IfCondition(given["rqt"]),
        ),
    ]


def generate_launch_description():
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])
