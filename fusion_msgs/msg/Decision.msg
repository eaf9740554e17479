# The answer to a request. Only COMMIT permits the robot to act.

uint8 COMMIT=1   # Do `action` with `target`, and take it to the destination if there is one.
uint8 CLARIFY=2  # Ask the question in `reason`. Another decision with the same request_id follows.
uint8 REJECT=3   # The request cannot be met.
uint8 STOP=4     # Stop now, and drop every step that was committed.
uint8 LAPSED=5   # The question went unanswered, or the request was overtaken.

std_msgs/Header header                 # When it was decided, and the frame of target_pose.
string person                          # Who asked. Empty for the anonymous user.
uint64 request_id                      # Counts up from 1 while the node runs.
builtin_interfaces/Time request_stamp  # When the request, or the answer to a question, began.
uint8 kind                             # One of the constants above.
string action                          # What to do. Empty if the request did not say.
string target                          # Id of the object. Set only for COMMIT of an action that needs one.
geometry_msgs/Pose target_pose         # The target's newest position [m] and, if the scene gives it, orientation.
bool has_pose                          # False if there is no target or its position is not known.
string[] candidates                    # For CLARIFY: ids or actions, most probable first.
float64 confidence                     # Probability of the best reading of the request, 0 to 1.
string identity                        # The enrolled person who asked. Empty if not established.
float64 identity_confidence            # Probability of `identity`, 0 to 1.
builtin_interfaces/Time valid_until    # Do not start to act, or to ask, after this time.
string reason_code                     # A fixed word for programs, such as "ambiguous".
string reason                          # The same as a sentence for people.
string transcript                      # The best transcript of the request. Empty if nothing was said.
string destination                     # Id of where the target is to go. Empty for none, the asker, or a bare spot.
geometry_msgs/Pose destination_pose    # Where it is to go [m]: the destination's centre, a place beside it, or the spot.
bool has_destination_pose              # False if there is no destination or its position is not known.
string target_label                    # The detector's best label for the target, colours aside.
float64 target_size                    # The target's diameter [m]. 0 if not known.
uint32 step                            # For COMMIT: which step of the request this is, from 0. Do them in order.
uint32 steps                           # For COMMIT: how many steps the request has. Each gets its own COMMIT.
