"""Whose view people mean by a bare "left" or "closest"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fusion_nodes.files.trial import Trial
from fusion_nodes.intent.settings import Settings
from fusion_nodes.learn.intent.cases import belief_of

_ENOUGH = 10  # trials in which only one view gives the target
_AGREED = 0.9  # of those, for that view to be used without asking
_MOST_TRIED = 500


def learn_sides(trials: Sequence[Trial], settings: Settings) -> dict[str, str]:
    """A value for `sides`, if the trials agree on one and the user has not chosen."""
    if settings.sides != "ask":
        return {}
    views = {side: replace(settings, sides=side) for side in ("speaker", "robot")}
    votes: Counter[str] = Counter()
    spoken = [each for each in trials if any(cue.kind == "speech" for cue in each.cues)]
    for trial in spoken[:: len(spoken) // _MOST_TRIED + 1]:
        right = [side for side, own in views.items() if _picks_the_target(trial, own)]
        votes.update(right if len(right) == 1 else ())
    for side, count in votes.most_common(1):
        if count >= max(_ENOUGH, _AGREED * votes.total()):
            return {"sides": side}
    return {}


def _picks_the_target(trial: Trial, settings: Settings) -> bool:
    belief = belief_of(trial, settings)
    meant = belief.candidates.index.get(trial.target)
    return any(meant is not None and cue.shape[meant] > 0.5 for cue in belief.speech_cues)
