"""Tells a robot what a person means, from detections, speech, gaze and pointing."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that nodes can limit numpy's threads before it is imported.
_HOMES = {
    "BadInput": "errors",
    "BayesIntentResolver": "rules.resolvers",
    "Engine": "intent.engine",
    "Keywords": "language.keywords",
    "QuantumIntentResolver": "rules.resolvers",
    "asr_likelihood": "cues.nbest",
    "bayes_fusion": "rules.bayes",
    "compare_fusion": "learn.intent.compare",
    "fit_incompatibility": "learn.intent.angles",
    "povm_fusion": "rules.povm",
    "dempster_shafer_fusion": "rules.dempster_shafer",
    "detector_likelihood": "cues.detector",
    "direction_likelihood": "cues.direction",
    "load_settings": "loading",
    "quantum_fusion": "rules.quantum",
    "resolve": "intent.resolve",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
