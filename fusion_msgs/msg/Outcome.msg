# How a committed step is going. It goes on intent/outcome, from the robot or as the result of Perform.

uint8 STARTED=1  # From now on an objection counts until the task ends.
uint8 DONE=2     # After the last step, the task has ended.
uint8 FAILED=3   # The task has ended, and its later steps are dropped.
uint8 WRONG=4    # The same, because the target was not the thing that was meant.

uint64 request_id  # Of the COMMIT.
uint32 step        # Of the COMMIT.
uint8 status       # One of the constants above.
string meant       # Id of the thing that was meant, if the robot has found out. "It" then refers to that.
string holding     # Id of what the robot holds now. Empty for nothing.
string reason      # Why it failed, as a sentence for people.
