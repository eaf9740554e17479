"""What has been learnt of one person. It changes how cues are read, and nothing else."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import degrees, exp
from typing import Any

from fusion_nodes.cues.habits import Habits, adapted, keys_for
from fusion_nodes.cues.model import StreamModel
from fusion_nodes.cues.rays import RayModel
from fusion_nodes.intent.settings import Settings

MOST_VOTES = 4  # that one meaning of a word can have, so that a few answers undo it

_SETTLED = 2  # answers, net, that show whose "left" a person means


@dataclass(frozen=True, eq=False)
class Profile:
    habits: Habits = field(default_factory=Habits)
    sides: int = 0  # answers that took the speaker's view, less those that took the robot's
    names: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # words, thing, votes
    lessons: int = 0
    _models: list[Any] = field(default_factory=lambda: [None, None], init=False, repr=False)

    @property
    def side(self) -> str:
        return "ask" if abs(self.sides) < _SETTLED else "speaker" if self.sides > 0 else "robot"

    def habits_under(self, settings: Settings) -> Habits:
        """What was learnt about other sources, or beside another fit, does not carry over."""
        models = settings.stream_models.items()
        keys = keys_for({name: each for name, each in models if isinstance(each, RayModel)})
        return self.habits if self.habits.keys == keys else Habits.unknown(keys)

    def models(self, settings: Settings) -> Mapping[str, StreamModel[Any]]:
        if not self.habits.keys:
            return settings.stream_models
        if self._models[0] is not settings:
            changes = self.habits_under(settings).changes
            models = {
                name: adapted(each, changes[name]) if isinstance(each, RayModel) else each
                for name, each in settings.stream_models.items()
            }
            self._models[:] = settings, models
        return self._models[1]

    def __str__(self) -> str:
        parts = [f"{self.lessons} {'lesson' if self.lessons == 1 else 'lessons'}"]
        parts += [
            f"{name} {round(degrees(own['bias'])):+} degrees, gain x{exp(own['gain']):.2f}, "
            f"sharpness x{exp(own['kappa']):.2f}"
            for name, own in self.habits.changes.items()
            if any(own.values())
        ]
        parts += [f"'left' is the {self.side}'s"] * (self.side != "ask")
        parts += [
            f"'{words}' is {thing}"
            for words, votes in self.names.items()
            for thing, _ in Counter(votes).most_common(1)
        ]
        return "; ".join(parts)


UNKNOWN = Profile()
