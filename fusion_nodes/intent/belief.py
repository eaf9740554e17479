"""Fusing one person's cues over one span of time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import exp, log
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array, Mask, normalise, peak, total
from fusion_nodes.cues.grounding import Grounder
from fusion_nodes.cues.lexicon import lexicon_of
from fusion_nodes.cues.places import Viewpoint, up_in
from fusion_nodes.cues.vocabulary import vocabulary_of
from fusion_nodes.events import Scores
from fusion_nodes.intent.history import History
from fusion_nodes.intent.requests import Question, Request
from fusion_nodes.intent.results import Evidence, Posterior
from fusion_nodes.intent.stage import Stage
from fusion_nodes.intent.streams import ray_evidence, score_evidence, window
from fusion_nodes.intent.utterance import Utterance
from fusion_nodes.rules import RULES
from fusion_nodes.rules.bayes import log_product
from fusion_nodes.rules.common import Cues
from fusion_nodes.rules.dempster_shafer import conflict
from fusion_nodes.settings.declare import point
from fusion_nodes.settings.intent import STOP, Settings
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
        self.stage = Stage(history, settings, request.start, request.end)

    def posterior(self, now: float, request_id: int = 0) -> Posterior:
        stage, cues = self.stage, [each.evidence for each in self.utterances] + self.other_cues
        fused = self.fuse(cues, stage.existence) if stage.ids else (np.empty(0), 1.0, 0.0, 0.0)
        probabilities, unknown, ignorance, disagreement = fused
        actions = self.action_probabilities
        return Posterior(
            now,
            stage.frame,
            self.request.person,
            self.settings.rule,
            stage.ids,
            probabilities,
            unknown,
            self.request,
            _in_order(cues) if stage.ids else (),
            disagreement,
            ignorance,
            request_id,
            list(actions),
            list(actions.values()),
            stage.objects,
            [
                samples[-1]
                for source, samples in self.samples.values()
                if isinstance(source, RaySource)
            ],
            self._people,
        )

    def plain_confidences(self) -> Array:
        """Each hypothesis's confidence without the detector's scores or any rotation."""
        cues = [each.plain_evidence for each in self.utterances] + self.other_cues
        unturned = [replace(cue, theta=0.0) for cue in cues]
        probabilities, unknown, _, _ = self.fuse(unturned, np.ones(len(self.stage.ids)))
        return probabilities * (1 - unknown)

    def fuse(self, cues: list[Evidence], existence: Array) -> tuple[Array, float, float, float]:
        """Probabilities, unknown, ignorance and conflict.

        The rule says which hypothesis. Whether it is any of them is always Bayes' question.
        """
        settings, count = self.settings, len(existence)
        cues = _in_order(cues)
        prior = normalise(existence)
        log_unknown = log(settings.unknown_prior / (1 - settings.unknown_prior) * count)
        logs = np.log(existence)
        probabilities, ignorance, disagreement = prior, 0.0, 0.0
        if cues:
            ceiling = 1 - max(settings.floor, 1e-12)
            stacked = Cues(
                np.array([cue.shape for cue in cues]),
                np.array([min(cue.weight, ceiling) for cue in cues]),
                np.array([cue.theta for cue in cues]),
                prior,
            )
            logs = logs + log_product(stacked.discounted())
            log_unknown += sum(log(max(cue.unknown, (1 - ceiling) / count)) for cue in cues)
            telling = stacked.favouring()
            if len(telling.thetas):
                probabilities, ignorance = RULES[settings.rule](telling)
                disagreement = conflict(telling) if len(telling.thetas) > 1 else 0.0
        top = peak(logs)
        log_listed = top + log(total(np.exp(logs - top)))
        unknown = 1 / (1 + exp(min(log_listed - log_unknown, 700)))
        return probabilities, unknown, float(ignorance), disagreement

    @cached_property
    def utterances(self) -> list[Utterance]:
        sources = self.settings.of_kind(SpeechSource) if self.request.segments else {}
        offered = self.stage.index.get(self.question.offered) if self.question else None
        return [
            Utterance(segments, source, self._lexicon, self._grounder(source), offered)
            for name, segments in self.request.segments.items()
            if (source := sources[name]).reliability
        ]

    @cached_property
    def stream_cues(self) -> list[Evidence]:
        if not self.stage.ids:
            return []
        cues = []
        for source, samples in self.samples.values():
            if isinstance(source, RaySource):
                cue = ray_evidence(samples, source, self.stage)
            else:
                about_targets = [each for each in samples if not self._is_about_actions(each)]
                cue = score_evidence(about_targets, source, self.stage.index, self._actions)
            if cue:
                # People who name a thing often look at the listener, so a miss then says less.
                cue.miss_odds **= 1 - self._named / 2
                cues.append(cue)
        return cues

    @cached_property
    def other_cues(self) -> list[Evidence]:
        """The streams, and what a question is about unless the answer names another thing."""
        focus = self._focus
        if focus is None or not self.question:
            return self.stream_cues
        if any(
            each.evidence.shape[~focus].sum() * each.evidence.weight > 0.5
            for each in self.utterances
        ):
            return self.stream_cues
        asked = self.question.asked
        carried = Evidence(QUESTION, asked, asked, normalise(focus.astype(float)), _QUESTION_WEIGHT)
        return [*self.stream_cues, carried]

    @cached_property
    def action_probabilities(self) -> dict[str, float]:
        """Empty if no cue says anything about the action."""
        cues = [each.action_evidence([*self.settings.action, STOP]) for each in self.utterances]
        for source, samples in self.samples.values():
            if isinstance(source, ScoresSource):
                gestures = list(filter(self._is_about_actions, samples))
                if cue := score_evidence(gestures, source, self._actions):
                    cues.append(cue)
        # A gesture that is mostly "none" is no reason to doubt the words.
        cues = [replace(cue, theta=0.0) for cue in cues if cue.weight > 0.25]
        if not cues:
            return {}
        names = [*self.settings.action, STOP]
        return dict(zip(names, self.fuse(cues, np.ones(len(names)))[0].tolist(), strict=True))

    @cached_property
    def samples(self) -> dict[str, tuple[Any, list[Any]]]:
        """Each stream source that has any, with its samples around the request."""
        found = {}
        request, frame = self.request, self.stage.frame
        for name, source in self.settings.of_kind(StreamSource).items():
            streams = self._history.streams(self._people, name) if source.reliability else ()
            samples = window(streams, source, request.start, request.end)
            if frame and isinstance(source, RaySource):
                samples = [ray for ray in samples if ray.frame in (frame, "")]
            if samples:
                found[name] = source, samples
        return found

    @cached_property
    def _actions(self) -> dict[str, int]:
        """Each action's index, under the ways that a classifier may spell it."""
        names = enumerate([*self.settings.action, STOP])
        return {spelt: at for at, name in names for spelt in (name, name.replace("_", " "))}

    def _is_about_actions(self, sample: Scores) -> bool:
        names_an_action = not self._actions.keys().isdisjoint(sample.ids)
        return names_an_action and self.stage.index.keys().isdisjoint(sample.ids)

    @cached_property
    def _named(self) -> float:
        return max((each.evidence.weight for each in self.utterances), default=0.0)

    @cached_property
    def _lexicon(self) -> Any:
        return lexicon_of(self.settings.words, self.settings.verbs)

    @cached_property
    def _focus(self) -> Mask | None:
        if not self.question:
            return None
        pool = set(self.question.pool)
        focus = np.array([name in pool for name in self.stage.ids], bool)
        return focus if focus.any() else None

    def _grounder(self, source: SpeechSource) -> Grounder:
        labels = self.stage.labels
        return Grounder(
            labels,
            vocabulary_of(labels, self.settings.synonyms),
            self.settings.words.colours,
            self._viewpoint(),
            source.match == "any",
            self._focus,
        )

    def _viewpoint(self) -> Viewpoint | None:
        """The origin of the speaker's ray nearest in time, or else the configured place."""
        start, frame = self.request.start, self.stage.frame
        rays = [
            stream.at(start)
            for name in self.settings.of_kind(RaySource)
            for stream in self._history.streams(self._people, name)
        ]
        rays = [ray for ray in rays if not frame or ray.frame in (frame, "")]
        nearest = min(rays, key=lambda ray: abs(ray.time - start), default=None)
        speaker = nearest.origin if nearest else point(self.settings.viewpoint)
        if speaker is None:
            return None
        return Viewpoint(np.array(speaker), self.stage.positions, up_in(frame))


def _in_order(cues: list[Evidence]) -> list[Evidence]:
    return sorted(cues, key=lambda cue: (cue.onset, cue.source))
