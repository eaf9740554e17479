# Named control outputs at one moment.

std_msgs/Header header  # When they were computed. The frame is unused.
string[] names          # The controls.
float64[] values        # One per name, in that control's unit.
bool valid              # False if the inputs are stale, so that the values are only a safe fallback.
