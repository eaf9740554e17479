# What one person probably means, or who they probably are. Act on a Decision, never on this.

std_msgs/Header header          # When it was computed, and the frame of the fusion.
string person                   # Whose cues were fused. Empty for the anonymous user.
string[] ids                    # The hypotheses.
float64[] probabilities         # One per id, given that one of them is meant. Sums to 1.
string best                     # The most probable id. Empty if there are no ids.
float64 confidence              # Probability of `best` after allowing for `unknown`, 0 to 1.
float64 unknown                 # Probability that none of the ids is meant, 0 to 1.
float64 entropy                 # Of `probabilities` [bit].
float64 conflict                # Dempster's conflict: 0 if the cues agree, 1 if they exclude each other.
float64 ignorance               # Mass that the Dempster-Shafer rule leaves undecided, 0 to 1. Other rules give 0.
string rule                     # The fusion rule.
uint64 request_id               # The request that this explains. 0 between requests.
CueEvidence[] cues              # The evidence, in the order that it happened.
string[] actions                # The actions. Empty while no cue says anything about them.
float64[] action_probabilities  # One per action. Sums to 1.
string slot                     # What the ids are candidates for: "target" or "destination". Empty for identity.
