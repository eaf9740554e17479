"""Gathering one person's cues over one span of time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, Mask, normalise
from fusion_nodes.cues.grounding import Grounder
from fusion_nodes.cues.lexicon import lexicon_of
from fusion_nodes.cues.places import Viewpoint, up_in
from fusion_nodes.cues.vocabulary import vocabulary_of
from fusion_nodes.events import Ray, Scores
from fusion_nodes.intent import learned, streams
from fusion_nodes.intent.fusion import fuse, in_order
from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import Question, Request
from fusion_nodes.intent.results import Evidence, Posterior
from fusion_nodes.intent.stage import stage_of
from fusion_nodes.intent.utterance import Utterance
from fusion_nodes.settings.declare import point
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.model import Timing
from fusion_nodes.settings.sources import RaySource, ScoresSource, SpeechSource, StreamSource

QUESTION = "(question)"  # the source of the evidence that a question carries over
_QUESTION_WEIGHT = 0.98


class Belief:
    def __init__(
        self,
        settings: Settings,
        history: History,
        request: Request,
        people: Sequence[str],
        question: Question | None = None,
    ) -> None:
        """`people` are those whose cues count as the requester's."""
        self.settings, self.request, self.question = settings, request, question
        self._history, self._people = history, people
        self.stage = stage_of(history, settings, request.start, request.end)
        # Timing is learnt around requests, and says nothing about other moments.
        self._timing = settings.fitted.timing if request.parts else {}

    def posterior(self, now: float, request_id: int = 0) -> Posterior:
        stage, actions = self.stage, self.action_probabilities
        cues = in_order(self.speech_cues + self.other_cues) if stage.ids else []
        fused = fuse(self.settings, cues, stage.existence * stage.prior, stage.ids)
        return Posterior(
            now,
            stage.frame,
            self.request.person,
            self.settings.rule,
            stage.ids,
            fused.probabilities,
            fused.unknown,
            self.request,
            cues,
            fused.conflict,
            fused.ignorance,
            request_id,
            list(actions),
            list(actions.values()),
            stage.objects,
            [samples[-1] for _, samples in self.samples.values() if isinstance(samples[-1], Ray)],
            self._people,
        )

    @property
    def in_a_crowd(self) -> bool:
        """Whether the request is anonymous although people are tracked."""
        request, timeout = self.request, self.settings.people.timeout
        return not request.person and any(
            self._history.seen(request.start - timeout, request.end + timeout)
        )

    @cached_property
    def plain_confidences(self) -> Array:
        """Each hypothesis's confidence without the detector's scores, stray rays or rotation."""
        cues = [self._speech_cue(each, each.plain_evidence) for each in self.utterances]
        for cue in self.other_cues:
            source, samples = self.samples.get(cue.source, (None, []))
            strict = getattr(source, "strays", 0) and self._stream_cue(
                cue.source, replace(source, strays=0.0), samples
            )
            cues.append(strict or cue)
        unturned = [replace(cue, theta=0.0) if cue.theta else cue for cue in cues]
        fused = fuse(self.settings, unturned, self.stage.prior, self.stage.ids)
        return fused.probabilities * (1 - fused.unknown)

    @cached_property
    def utterances(self) -> list[Utterance]:
        if not self.request.segments:
            return []
        sources, labels = self.settings.of_kind(SpeechSource), self.stage.labels
        offered = self.stage.index.get(self.question.offered) if self.question else None
        lexicon = lexicon_of(self.settings.words, self.settings.verbs)
        vocabulary = vocabulary_of(
            labels, self.settings.synonyms, self.stage.ids, self.settings.words.numbers
        )
        grounder = Grounder(
            labels, vocabulary, self.settings.words, self.viewpoint, focus=self._focus
        )
        return [
            Utterance(
                segments,
                source,
                lexicon,
                replace(grounder, any_word=source.match == "any"),
                offered,
            )
            for name, segments in self.request.segments.items()
            if (source := sources[name]).reliability
        ]

    @cached_property
    def speech_cues(self) -> list[Evidence]:
        return [self._speech_cue(each, each.evidence) for each in self.utterances]

    @cached_property
    def stream_cues(self) -> list[Evidence]:
        found = self.samples.items() if self.stage.ids else ()
        return [
            cue
            for name, (source, samples) in found
            if (cue := self._stream_cue(name, source, samples))
        ]

    @cached_property
    def other_cues(self) -> list[Evidence]:
        """The streams, and what a question is about unless the answer names another thing."""
        focus = self._focus
        if focus is None or not self.question:
            return self.stream_cues
        if any(cue.shape[~focus].sum() * cue.weight > 0.5 for cue in self.speech_cues):
            return self.stream_cues
        asked = self.question.asked
        carried = Evidence(QUESTION, asked, asked, normalise(focus.astype(float)), _QUESTION_WEIGHT)
        return [*self.stream_cues, carried]

    @cached_property
    def action_probabilities(self) -> dict[str, float]:
        """Empty if no cue says anything about the action."""
        names = self.settings.action_names
        if not (self.request.parts or self.settings.of_kind(ScoresSource)):
            return {}
        cues = [each.action_evidence(names) for each in self.utterances]
        for source, samples in self.samples.values():
            if isinstance(source, ScoresSource) and (
                gestures := list(filter(self._is_about_actions, samples))
            ):
                shares = streams.score_shares(gestures, source, self.settings.action_index)
                cues.append(streams.pooled(gestures, source, shares))
        # A gesture that is mostly "none" is no reason to doubt the words.
        cues = [replace(cue, theta=0.0) for cue in cues if cue.weight > 0.25]
        if not cues:
            return {}
        return dict(
            zip(
                names,
                fuse(self.settings, cues, np.ones(len(names)), names).probabilities.tolist(),
                strict=True,
            )
        )

    @cached_property
    def samples(self) -> dict[str, tuple[Any, list[Any]]]:
        """Each stream source that has any, with its samples around the request."""
        return {
            name: (source, samples)
            for name, source in self.settings.of_kind(StreamSource).items()
            if source.reliability and (samples := self.samples_of(name, self._timing.get(name)))
        }

    def samples_of(self, name: str, timing: Timing | None) -> list[Any]:
        source: Any = self.settings.source[name]
        request, frame, own = (
            self.request,
            self.stage.frame,
            self._history.streams(self._people, name),
        )
        if timing:
            samples = streams.between(own, *(request.start + lag for lag in timing.span))
        else:
            samples = streams.window(own, source, request.start, request.end)
        if isinstance(source, RaySource):
            rays = [ray for ray in samples if ray.frame in (frame, "")] if frame else samples
            return streams.without_resting(rays, self.stage, source)
        return samples

    @cached_property
    def viewpoint(self) -> Viewpoint | None:
        """The origin of the speaker's recent ray nearest in time, or else the configured place."""
        start, frame = self.request.start, self.stage.frame
        rays = [
            stream.at(start)
            for name in self.settings.of_kind(RaySource)
            for stream in self._history.streams(self._people, name)
        ]
        timeout = self.settings.people.timeout
        rays = [
            ray
            for ray in rays
            if (not frame or ray.frame in (frame, ""))
            and start - timeout <= ray.time <= self.request.end + timeout
        ]
        nearest = min(rays, key=lambda ray: abs(ray.time - start), default=None)
        speaker = nearest.origin if nearest else point(self.settings.viewpoint)
        if speaker is None:
            return None
        return Viewpoint(np.array(speaker), self.stage.positions, up_in(frame))

    def _speech_cue(self, utterance: Utterance, cue: Evidence) -> Evidence:
        table = self.settings.fitted.words.get(utterance.name)
        extra = learned.word_logits(table, utterance, self.stage, self.viewpoint) if table else None
        return learned.reweigh(replace(cue), utterance.source.weight, extra=extra)

    def _stream_cue(self, name: str, source: Any, samples: list[Any]) -> Evidence | None:
        if cue := self._weighed(name, source, samples):
            # People who name a thing often look at the listener, so a miss then says less.
            cue.miss_odds **= (
                1 - max((each.evidence.weight for each in self.utterances), default=0) / 2
            )
        return cue

    def _weighed(self, name: str, source: Any, samples: list[Any]) -> Evidence | None:
        stage, fitted = self.stage, self.settings.fitted
        if isinstance(source, RaySource):
            if not stage.has_positions:
                return None
            shares = streams.shares_of_rays(samples, stage, source)
        elif samples := [each for each in samples if not self._is_about_actions(each)]:
            shares = streams.score_shares(samples, source, stage.index, self.settings.action_index)
        else:
            return None
        if name in self._timing:
            cue, logits = learned.timed(
                samples, source, shares, self._timing[name], self.request.start
            )
            return learned.reweigh(cue, source.weight, logits)
        cue, extra = streams.pooled(samples, source, shares), None
        if isinstance(source, ScoresSource) and (
            name in fitted.confusions or name in fitted.observables
        ):
            as_sent = streams.score_shares(samples, source.untempered, stage.index)
            cue.reported = streams.pooled(samples, source, as_sent).shape
            if name in fitted.confusions:
                extra = learned.confusion_logits(fitted.confusions[name], cue.reported, stage.ids)
        return learned.reweigh(cue, source.weight, extra=extra)

    def _is_about_actions(self, sample: Scores) -> bool:
        names_an_action = not self.settings.action_index.keys().isdisjoint(sample.ids)
        return names_an_action and self.stage.index.keys().isdisjoint(sample.ids)

    @cached_property
    def _focus(self) -> Mask | None:
        if not self.question:
            return None
        pool = set(self.question.pool)
        focus = np.array([name in pool for name in self.stage.ids], bool)
        return focus if focus.any() else None
