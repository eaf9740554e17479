# A classifier's or matcher's output.

std_msgs/Header header  # When the input was measured. The frame is unused.
string person           # Whom it is about. Empty if not known.
string[] ids            # What is scored: objects, fixed hypotheses, actions or enrolled people.
float64[] scores        # One per id, on the source's `scale`.
