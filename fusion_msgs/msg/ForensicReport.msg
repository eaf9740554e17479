# Why an identity posterior came out as it did. Scores are against its best identity.

std_msgs/Header header          # The same as the posterior's.
string person                   # The tracked person.
string identity                 # The enrolled person compared with.
float64 match_probability       # Of the fused evidence, at even prior odds, 0 to 1.
string[] modalities             # Those with a fresh sample.
float64[] modality_scores       # Each one's own match probability, 0 to 1.
float64[] modality_weights      # Each one's share of the fusion. Sums to 1.
float64[] reliabilities         # Each one's moving average of feedback, 0 to 1.
float64 modality_agreement      # 1 minus the mean gap between two modalities' scores.
float64 cross_consistency       # 1 minus the largest gap among the conflicts.
string dominant_modality        # The one with the most weight.
string weakest_modality         # The one with the least weight.
uint32[] contributing_dims      # The dimensions of Themis's identity that add most to the match.
float64[] contributions         # What each of those adds to the log odds.
string[] conflicts_for          # For each conflict: the modality that says "this person".
string[] conflicts_against      # For each conflict: the modality that says "someone else".
float64[] conflict_gaps         # For each conflict: the gap between their scores, over 0.3.
string suspect                  # Given a conflict: the modality that claims the identity most, and may be faked.
