# An embedding, or one sample of a sensor stream.

std_msgs/Header header  # When it was measured. The frame is unused.
string person           # Whom it is about. Empty if not known.
float32[] values        # The vector, in the extractor's units.
float32 log_variance    # Natural log of the vector's noise variance. 0 if not known.
string extractor        # Name and version of what made the vector. Only equal extractors are comparable.
