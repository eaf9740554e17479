"""Fusion rules. Each takes likelihoods of shape (..., cues, hypotheses)."""

from fusion_nodes.plugins import Registry
from fusion_nodes.rules import bayes, dempster_shafer, povm, quantum
from fusion_nodes.rules.common import Rule

RULES: Registry[Rule] = Registry(
    "fusion_nodes.rules",
    {
        "bayes": bayes.rule,
        "dempster_shafer": dempster_shafer.rule,
        "quantum": quantum.rule,
        "povm": povm.rule,
    },
)
