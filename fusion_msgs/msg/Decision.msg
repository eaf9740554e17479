# The answer to a request. Only COMMIT permits the robot to act.

uint8 COMMIT=1   # Do `action` with `target`.
uint8 CLARIFY=2  # Ask which of `candidates` is meant. Another decision with the same request_id follows.
uint8 REJECT=3   # The request cannot be met.
uint8 STOP=4     # Stop now.
uint8 LAPSED=5   # The question went unanswered, or the request was overtaken.

std_msgs/Header header                 # When it was decided, and the frame of target_pose.
string person                          # Who asked. Empty for the anonymous user.
uint64 request_id                      # Counts up from 1 while the node runs.
builtin_interfaces/Time request_stamp  # When the request, or the answer to a question, began.
uint8 kind                             # One of the constants above.
string action                          # What to do. Empty if the request did not say.
string target                          # Id of the object. Set only for COMMIT of an action that needs one.
geometry_msgs/Pose target_pose         # The target's newest position [m], with identity orientation.
bool has_pose                          # False if there is no target or its position is not known.
string[] candidates                    # For CLARIFY: ids or actions, most probable first.
float64 confidence                     # Probability of the best reading of the request, 0 to 1.
string identity                        # The enrolled person who asked. Empty if not established.
float64 identity_confidence            # Probability of `identity`, 0 to 1.
builtin_interfaces/Time valid_until    # Do not start to act, or to ask, after this time.
string reason_code                     # A fixed word for programs, such as "ambiguous".
string reason                          # The same as a sentence for people.
string transcript                      # The best transcript of the request. Empty if nothing was said.
