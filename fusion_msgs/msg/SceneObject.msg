# One thing that a person might mean.

string id                     # Unique in the scene, and the same from frame to frame.
string[] labels               # Words that fit the object, such as "cup" and "red".
float64[] scores              # Confidence in each label, 0 to 1. One per label, or none if all are certain.
geometry_msgs/Point position  # Centre in the scene's frame [m].
bool has_position             # False if the position is not known.
float64 size                  # Diameter [m]. A ray anywhere within it is on target. 0 for a point.
geometry_msgs/Quaternion orientation  # In the scene's frame. Leave it as it is if not known.
