# What one source contributed to a posterior.

string source          # The source's name in the parameters.
float64[] likelihood   # One per id of the posterior, after allowing for reliability. Sums to 1. Empty for identity.
float64 unknown        # Likelihood of "none of these", on the same scale. For identity: the probability, from this sample alone, that it is not `best`.
float64 age            # From the cue's newest sample to the posterior's stamp [s]. For identity: infinite if the modality has no usable sample.
string text            # The best transcript, for speech.
