import os

import pytest

from fusion_nodes.cli.main import main
from fusion_nodes.threads import use_one_maths_thread

use_one_maths_thread()  # as the commands do, which here run after numpy has loaded
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
# A domain of their own keeps the tests' decisions from a robot on this machine.
_worker = os.environ.get("PYTEST_XDIST_WORKER", "")
_number = os.getppid() + int(_worker[2:]) if _worker else os.getpid()
os.environ["ROS_DOMAIN_ID"] = str(20 + _number % 50)

pytest_plugins = ["ros_fixtures"]


@pytest.fixture(scope="session")
def bags(tmp_path_factory):
    """The same minute of simulation in both storage formats."""
    from rosbags.rosbag2 import Reader, Writer

    folder = tmp_path_factory.mktemp("bags")
    assert main(["simulate", "-o", str(folder / "mcap"), "--duration", "60", "--seed", "3"]) == 0
    with Reader(folder / "mcap") as reader, Writer(folder / "db3", version=8) as writer:
        copies = {
            each.id: writer.add_connection(
                each.topic, each.msgtype, msgdef=each.msgdef.data, rihs01="RIHS01_" + "0" * 64
            )
            for each in reader.connections
        }
        for connection, time, raw in reader.messages():
            writer.write(copies[connection.id], time, raw)
    return folder
