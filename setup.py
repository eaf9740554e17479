from glob import glob
from xml.etree import ElementTree

from setuptools import find_packages, setup

manifest = ElementTree.parse("package.xml")

setup(
    name="fusion_nodes",
    version=manifest.findtext("version"),
    description=manifest.findtext("description"),
    license=manifest.findtext("license"),
    python_requires=">=3.12",
    packages=find_packages(include=["fusion_nodes*"]),
    package_data={
        "fusion_nodes": ["py.typed"],
        "fusion_nodes.bags": ["msg/*.msg"],
        "fusion_nodes.body": ["*.xml"],
        "fusion_nodes.language": ["model/*"],
        "fusion_nodes.settings": ["*.json"],
        "fusion_nodes.training.language": ["grammar/*"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/fusion_nodes"]),
        ("share/fusion_nodes", ["package.xml", "plugin.xml"]),
        ("share/fusion_nodes/launch", glob("launch/*.py")),
        ("share/fusion_nodes/config", glob("config/*")),
    ],
    install_requires=[
        "numpy>=1.26",
        "PyYAML>=5.4",
        "regex>=2022.1",
        "rich>=11",
        "rosbags>=0.11.11",
        "scipy>=1.11",
        "scikit-learn>=1.3",
        "matplotlib>=3.6",
        "onnxruntime>=1.17",
    ],
    extras_require={
        "train": ["torch>=2.5", "onnx"],
        # requirements/speech.txt says why httpcore2 is held back.
        "speech": ["faster-whisper>=1.2.1,<2", "safetensors", "sounddevice", "httpcore2<2.19"],
        "robot": ["mujoco>=3.3.5"],
        "test": ["pytest"],
    },
    entry_points={
        "console_scripts": [
            "fusion = fusion_nodes.cli.main:command",
            "intent_node = fusion_nodes.ros.executables:intent_node",
            "identity_node = fusion_nodes.ros.executables:identity_node",
            "rps_node = fusion_nodes.ros.executables:rps_node",
            "speech_node = fusion_nodes.ros.executables:speech_node",
            "robot_node = fusion_nodes.ros.executables:robot_node",
            "sim_node = fusion_nodes.ros.executables:sim_node",
        ],
    },
)
