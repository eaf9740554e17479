# A recogniser's n-best list for one finished utterance.

std_msgs/Header header  # The stamp is the start of the utterance. The frame is unused.
string person           # Who spoke. Empty if not known.
string[] transcripts    # Alternatives, best first.
float64[] scores        # One per transcript, on the source's `scale`. None means that only the order is known.
float64 duration        # Length of the utterance [s].
float64[] word_starts   # When each word of the best transcript starts, from the stamp [s]. Optional.
float64[] word_ends     # When each ends [s]. Optional.
