import os

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
# A domain of their own keeps the tests' decisions from a robot on this machine.
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 50)

pytest_plugins = ["ros_fixtures"]
