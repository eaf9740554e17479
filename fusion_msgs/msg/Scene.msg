# Every object that a detector sees at one moment.

std_msgs/Header header  # When the scene was seen, and the frame of its positions.
SceneObject[] objects   # The whole scene: an object that is left out has gone.
