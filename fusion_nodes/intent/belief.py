"""The evidence about one slot of a request, and the posterior that it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np

from fusion_nodes.arrays import Array, Mask, normalise
from fusion_nodes.cues.evidence import Evidence
from fusion_nodes.cues.model import StreamModel
from fusion_nodes.cues.rays import RayModel
from fusion_nodes.cues.scores import ScoresModel
from fusion_nodes.cues.speech import Heard, SpeechModel
from fusion_nodes.events import Ray
from fusion_nodes.intent.candidates import Candidates
from fusion_nodes.intent.fusion import fuse, in_order
from fusion_nodes.intent.results import Posterior
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.utterance import Alternative, Utterance
from fusion_nodes.language.command import Description
from fusion_nodes.language.matcher import Match
from fusion_nodes.settings.sources import SpeechSource

QUESTION = "(question)"  # the source of the evidence that a question carries over

_QUESTION_WEIGHT = 0.98
_PLAUSIBLE = 0.149  # share of an n-best list that keeps a reading in play
_UNNAMED = 1e-3  # prior of furniture that neither the words nor a ray can mean
_LEAD = 0.1  # s by which a ray is ahead of its words, beyond the lopsidedness of its window
_BLUR = 0.25  # s over which a ray that is beside a slot's words stops counting for it


class Window(NamedTuple):
    """When a slot's words were said, and the times halfway to the words of its neighbours."""

    start: float
    end: float
    earliest: float = -inf
    latest: float = inf

    def emphasis(self, samples: list[Any], source: Any) -> Array:
        times = np.array([each.time for each in samples]) + (source.before - source.after + _LEAD)
        outside = np.maximum(np.maximum(self.start - times, times - self.end), 0.0)
        is_nearest = (times >= self.earliest) & (times < self.latest)
        return is_nearest * (np.exp(-0.5 * (outside / _BLUR) ** 2) + 1e-3)


def _nothing(_utterance: Utterance, _alternative: Alternative) -> Match:
    return Match()


@dataclass(eq=False)
class Belief:
    situation: Situation
    candidates: Candidates
    match: Callable[[Utterance, Alternative], Match] = _nothing
    slot: str = "target"
    focus: Mask | None = None  # what a question was about
    window: Window | None = None  # set if the request has other slots, which share the rays
    # Things that the rest of the request accounts for a ray on. -1 stands for a ray on nothing.
    explained: set[int] = field(default_factory=set)
    is_first: bool = True  # it is the first step's target, which word tables are fitted for
    description: Description | None = None  # by the likeliest transcript

    def settle(self) -> None:
        """Lets go of the context that the words were matched in, which holds earlier beliefs."""
        _ = self.heard
        self.match = _nothing

    def posterior(self, now: float, actions: dict[str, float] | None = None) -> Posterior:
        situation, candidates, actions = self.situation, self.candidates, actions or {}
        cues = in_order(self.speech_cues + self.other_cues) if candidates.ids else []
        prior = self.existence * candidates.prior
        fused = fuse(situation.settings, cues, prior, candidates.ids)
        return Posterior(
            now,
            candidates.frame,
            situation.turn.person,
            situation.settings.rule,
            candidates.ids,
            fused.probabilities,
            fused.unknown,
            situation.turn,
            cues,
            fused.conflict,
            fused.ignorance,
            0,
            list(actions),
            list(actions.values()),
            self.slot,
            candidates.objects,
            [own[-1] for own in situation.samples.values() if isinstance(own[-1], Ray)],
            situation.people,
            situation.things.by_key,
        )

    @cached_property
    def prominence(self) -> Array | float:
        is_described = self.heard and self.slot == "target" and self.candidates.in_scene
        hidden = self.candidates.hidden
        prominence = self.situation.prominence(len(self.candidates.ids)) if is_described else 1.0
        if hidden is None:
            return prominence
        return prominence * np.where(hidden & ~self.described, _UNNAMED, 1.0)

    @property
    def existence(self) -> Array:
        """The part of the prior that is not fitted."""
        return self.candidates.existence * self.prominence

    @property
    def is_alone(self) -> bool:
        """Whether it is a request's only slot. Timing is fitted for those."""
        return self.window is None and self.slot == "target"

    @cached_property
    def plain_confidences(self) -> Array:
        """Each candidate's confidence without the detector's scores, stray rays or rotation."""
        settings = self.situation.settings
        cues = [self._speech_cue(name, plain=True) for name in self.heard]
        for cue in self.other_cues:
            model = self.situation.models.get(cue.source)
            if isinstance(model, RayModel) and model.source.strays:
                strict = replace(model, source=replace(model.source, strays=0.0))
                cue = self.cue_by(strict) or cue
            cues.append(cue)
        unturned = [replace(cue, theta=0.0) if cue.theta else cue for cue in cues]
        fused = fuse(
            settings, unturned, self.prominence * self.candidates.prior, self.candidates.ids
        )
        return fused.probabilities * (1 - fused.unknown)

    @cached_property
    def heard(self) -> dict[str, Heard]:
        """By speech source."""
        return {
            each.source: Heard(
                each.start,
                each.end,
                [alternative.text for alternative in each.alternatives],
                [alternative.weight for alternative in each.alternatives],
                [self.match(each, alternative) for alternative in each.alternatives],
            )
            for each in (self.situation.utterances if self.situation.turn.segments else ())
        }

    @cached_property
    def speech_cues(self) -> list[Evidence]:
        return [self._speech_cue(name) for name in self.heard] if self.candidates.ids else []

    @cached_property
    def stream_cues(self) -> list[Evidence]:
        models = self.situation.models
        names = self.situation.samples if self.candidates.ids else ()
        return [cue for name in names if (cue := self.cue_by(models[name]))]

    @cached_property
    def other_cues(self) -> list[Evidence]:
        """The streams, and what a question is about unless the answer names another thing."""
        if self.focus is None:
            return self.stream_cues
        focus, time = self.focus[: len(self.candidates.ids)], self.situation.turn.start - 1e-3
        if any(cue.shape[~focus].sum() * cue.weight > 0.5 for cue in self.speech_cues):
            return self.stream_cues
        carried = Evidence(
            QUESTION, time, time, normalise(focus.astype(float) + 1e-12), _QUESTION_WEIGHT
        )
        return [*self.stream_cues, carried]

    @cached_property
    def described(self) -> Mask:
        """The candidates that a plausible part of what was heard describes."""
        return self._plausibly(Match.fitting)

    @cached_property
    def named(self) -> Mask:
        """Those, and any that fit the name but not the place."""
        return self.described | self._plausibly(Match.naming)

    @property
    def best_named(self) -> Mask:
        return self.described | self._plausibly(Match.naming_best)

    @property
    def landmarks(self) -> set[int]:
        return {at for own in self.heard.values() for it in own.matches for at in it.landmarks}

    @property
    def attention(self) -> Array:
        """How much of the rays rested on each candidate during the window."""
        attention = np.zeros(len(self.candidates.ids))
        for name, samples in self.situation.samples.items():
            model = self.situation.models[name]
            if isinstance(model, RayModel) and self.window and self.candidates.has_positions:
                weights = self.window.emphasis(samples, model.source) / len(samples)
                attention += weights @ model.shares(samples, self.candidates)[0]
        return attention

    def _plausibly(self, test: Callable[[Match, int], Mask]) -> Mask:
        count = len(self.candidates.ids)
        found = np.zeros(count, bool)
        for heard in self.heard.values():
            pairs = zip(heard.weights, heard.matches, strict=True)
            shares = sum(weight * test(match, count) for weight, match in pairs)
            found |= shares > _PLAUSIBLE * sum(heard.weights)
        return found

    def _speech_cue(self, name: str, plain: bool = False) -> Evidence:
        settings, heard = self.situation.settings, self.heard[name]
        model = SpeechModel(name, settings.of_kind(SpeechSource)[name], settings.fitted)
        cue, extra = model.evidence(heard, len(self.candidates.ids), plain), None
        if self.is_first:
            extra = model.word_logits(heard, self.candidates, self.situation.viewpoint)
        return cue.reweighed(model.source.weight, extra=extra)

    def cue_by(self, model: StreamModel[Any]) -> Evidence | None:
        situation, candidates, emphasis = self.situation, self.candidates, None
        samples = situation.samples[model.name]
        if model.name in situation.timing and not self.is_alone:
            samples = situation.samples_of(model.name)
        if isinstance(model, ScoresModel):
            samples = [each for each in samples if not model.is_about_actions(each, candidates)]
        elif not candidates.has_positions:
            return None
        if self.window and samples:
            emphasis = self.window.emphasis(samples, model.source)
        if not samples or (emphasis is not None and not emphasis.any()):
            return None
        shares = model.shares(samples, candidates)
        if self.explained:
            shares = self._unexplained(*shares)
        if model.name in situation.timing and self.is_alone:
            cue = model.timed_evidence(samples, shares, situation.turn.start)
        else:
            cue = model.evidence(samples, candidates, shares, emphasis)
        # People who name a thing often look at the listener, so a miss then says less.
        cue.miss_odds **= 1 - max((each.weight for each in self.speech_cues), default=0) / 2
        return cue

    def _unexplained(self, named: Array, misses: Array) -> tuple[Array, Array]:
        """A sample says nothing of this slot as far as it is on something that another names."""
        others = [
            at for at in self.explained if 0 <= at < named.shape[1] and not self.described[at]
        ]
        best = named.argmax(axis=1)
        kept = ~np.isin(best, others)
        return named * kept[:, None], misses * kept * (-1 not in self.explained)
