"""The `fusion` command. It needs no ROS."""
