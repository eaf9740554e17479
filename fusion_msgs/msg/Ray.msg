# Where a person looks or points at one moment.

std_msgs/Header header           # When it was measured, and the frame of origin and direction.
string person                    # Whose ray it is. Empty if not known.
geometry_msgs/Point origin       # The eye or the hand [m].
geometry_msgs/Vector3 direction  # Any length but zero.
