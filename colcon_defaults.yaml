# colcon does not look inside a package, so a build from this folder needs both paths.
build:
  paths: [., fusion_msgs]
