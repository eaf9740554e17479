"""One recogniser's segments of a turn, joined and read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import accumulate

import numpy as np

from fusion_nodes.arrays import TINY
from fusion_nodes.events import Speech
from fusion_nodes.language.command import Act, Command, Description, Reference, Step
from fusion_nodes.language.readers import Reads
from fusion_nodes.language.steps import merged

PLAUSIBLE = 0.2  # share of a list; a needless stop costs less than a missed one

_MOST_READ = 10  # alternatives; the rest of a list is taken to be like them
_MOST_CHARACTERS = 1200  # over all the alternatives read, beyond the first


@dataclass(frozen=True)
class Alternative:
    text: str
    weight: float
    commands: Sequence[Command]

    @cached_property
    def command(self) -> Command:
        """The likeliest reading that is more than talk."""
        telling = (each for each in self.commands if each.act is not Act.TALK)
        return next(telling, Command(Act.TALK))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return merged(self.command.steps) if self.command.act in _WANTING else ()


_WANTING = (Act.REQUEST, Act.ANSWER)


class Utterance:
    """The likeliest ways to hear the segments in a row, each with its commands."""

    def __init__(self, segments: Sequence[tuple[Speech, list[float]]], read: Reads) -> None:
        """Each segment comes with the weights of its transcripts."""
        self._segments = [speech for speech, _ in segments]
        self.source = self._segments[0].source
        self.start, self.end = min(each.time for each in self._segments), self._segments[-1].end
        self.confidence = min(sum(weights) for _, weights in segments)
        joined = _joined(segments)
        lengths = accumulate(len(text) for _, text in joined)
        joined = joined[: max(sum(length <= _MOST_CHARACTERS for length in lengths), 1)]
        scale = self.confidence / (sum(weight for weight, _ in joined) + TINY)
        self.alternatives = [
            Alternative(text, weight * scale, read(text)) for weight, text in joined
        ]

    @property
    def text(self) -> str:
        return self.alternatives[0].text

    def share(self, test: Callable[[Command], object]) -> float:
        """How much of what was heard passes the test, from 0 to 1."""
        passing = (
            each.weight * command.score
            for each in self.alternatives
            for command in each.commands
            if test(command)
        )
        return sum(passing) / (self.confidence + TINY)

    def time_at(self, share: float) -> float:
        """When that share of the words had been said. Without word times, long words take long."""
        bounds: list[float] = []
        for speech in self._segments:
            words = speech.transcripts[0].split()
            starts, ends = list(speech.word_starts), list(speech.word_ends)
            if len(starts) != len(words) or not words:
                letters = [0, *accumulate(len(word) + 2 for word in words)]
                starts = [speech.duration * each / (letters[-1] or 1) for each in letters[:-1]]
            bounds += [speech.time + start for start in starts]
            last = speech.time + (ends[-1] if ends else speech.duration)
        return float(np.interp(share * len(bounds), range(len(bounds) + 1), [*bounds, last]))


def takes_back(command: Command) -> bool:
    """Whether the words speak against what went before.

    "Not the red one", "the other one" and "get the bowl, not the knife" do, and "not that" may.
    "Get the cup, not the red one" only says which cup.
    """
    targets = [step.target for step in command.steps if step.target]
    if command.act is Act.ANSWER:
        is_other = any(each.reference is Reference.OTHER for each in targets)
        return command.objects or rules_out(command) or (is_other and not command.likewise)
    replaces = any(
        other.name not in ((), each.name) or not other.describes
        for each in targets
        for other in each.excluded
    )
    return command.act is Act.OBJECTION or command.objects or replaces


def only_rules_out(description: Description | None) -> bool:
    """ "Not the red one" wants nothing in its place."""
    if description is None or not description.excluded:
        return False
    return not replace(description, excluded=()).describes


def rules_out(command: Command) -> bool:
    return any(step.target and step.target.excluded for step in command.steps)


def _joined(segments: Sequence[tuple[Speech, list[float]]]) -> list[tuple[float, str]]:
    """The comma stands for the pause between segments."""
    joined = [(1.0, "")]
    for speech, weights in segments:
        own: dict[str, float] = {}
        for text, weight in zip(speech.transcripts, weights, strict=True):
            own[text] = own.get(text, 0.0) + weight
        likeliest = nlargest(_MOST_READ, own, key=own.__getitem__)
        longer = (
            (so_far * own[text], f"{start}, {text}" if start else text)
            for so_far, start in joined
            for text in likeliest
        )
        joined = nlargest(_MOST_READ, longer, key=lambda pair: pair[0])
        joined = [(weight / (joined[0][0] + TINY), text) for weight, text in joined]
    return joined
