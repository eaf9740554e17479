"""Fusion rules. Each takes likelihoods of shape (..., cues, hypotheses)."""

from fusion_nodes.rules import bayes, dempster_shafer, povm, quantum
from fusion_nodes.rules.common import Rule

RULES: dict[str, Rule] = {
    "bayes": bayes.rule,
    "dempster_shafer": dempster_shafer.rule,
    "quantum": quantum.rule,
    "povm": povm.rule,
}
