"""Whether a belief justifies acting, asking back or refusing."""

from functools import partial

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.cues.vocabulary import FIRM_SHARE
from fusion_nodes.intent.belief import QUESTION, Belief
from fusion_nodes.intent.results import Decision, Kind, Posterior
from fusion_nodes.intent.utterance import Alternative, Utterance
from fusion_nodes.intent.wording import question, spoken
from fusion_nodes.settings.intent import STOP

_MAJORITY = 0.5 - 1e-9
_PLAUSIBLE = 0.15  # share of an n-best list that keeps a reading in play
_FITS = 0.2  # of the best fit, for an object to count as described
_RIVAL = 0.25  # share that lets a ray choose a reading over a likelier one


def is_request(belief: Belief) -> bool:
    """Whether there is anything to decide."""
    if belief.request.triggered:
        return True
    if belief.question:
        return any(
            each.share(lambda heard: heard.reading.answers) >= _RIVAL for each in belief.utterances
        )
    return any(each.share(lambda heard: heard.reading.asks) > 0.5 for each in belief.utterances)


def decide(belief: Belief, posterior: Posterior, now: float) -> Decision:
    decision = _Policy(belief, posterior, now).decide()
    decision.transcript = " / ".join(each.text for each in belief.utterances)
    return decision


def described(belief: Belief) -> list[str]:
    """The hypotheses that the words plausibly name."""
    return [
        name
        for index, name in enumerate(belief.stage.ids)
        for each in belief.utterances
        if each.share(partial(_names, index=index)) >= _PLAUSIBLE
    ]


def _say(belief: Belief, what: str) -> bool:
    """Whether most of what was heard has that flag of a reading."""
    return any(
        each.share(lambda heard: getattr(heard.reading, what)) >= _MAJORITY
        for each in belief.utterances
    )


def _names(heard: Alternative, index: int) -> bool:
    plain = heard.fit.plain
    return plain is not None and bool(plain[index] >= _FITS)


class _Policy:
    def __init__(self, belief: Belief, posterior: Posterior, now: float) -> None:
        self.belief, self.posterior, self.settings = belief, posterior, belief.settings
        self.present = belief.stage.present(now)
        self.action, self.action_confidence = self._action()

    def decide(self) -> Decision:
        belief, posterior = self.belief, self.posterior
        if belief.question and _say(belief, "declines"):
            return self._reject("declined", "The answer was no.")
        action = self.settings.action.get(self.action)
        if action and not action.needs_target:
            return (
                self._unsure_of_action()
                or self._unheard()
                or self._commit("", self.action_confidence)
            )
        for each in belief.utterances:
            if missing := self._missing(each):
                return self._reject("not_in_scene", f"There is no {missing} in the scene.")
        if not posterior.ids:
            return self._reject("no_objects", "No objects are in view.")

        best = int(posterior.probabilities.argmax())
        if posterior.unknown > 0.5 and not any(cue.supports(best) for cue in posterior.cues):
            return self._reject("none_of_these", "The cues point at nothing in the scene.")
        plain = belief.plain_confidences
        doubt = self._doubt(best, float(plain[best]))
        if doubt:
            return self._clarify(*doubt, plain)
        if posterior.best not in self.present or self._is_something_else_now(best):
            return self._reject("gone", f"{posterior.best} is no longer in view.")
        return (
            self._unsure_of_action()
            or self._unheard()
            or self._commit(posterior.best, posterior.confidence)
        )

    def _action(self) -> tuple[str, float]:
        belief, probabilities = self.belief, self.belief.action_probabilities
        asked = belief.question
        if asked and asked.about_action and asked.offered and _say(belief, "agrees"):
            return asked.offered, 1.0
        if probabilities:
            best = max(probabilities, key=probabilities.__getitem__)
            return best, probabilities[best]
        if asked and not _say(belief, "request"):
            return asked.action, 0.0 if asked.about_action else 1.0
        default = self.settings.default_action
        return default if belief.utterances and default in self.settings.action else "", 1.0

    def _missing(self, utterance: Utterance) -> str:
        if utterance.share(lambda heard: heard.fit.missing) < _MAJORITY:
            return ""
        if utterance.share(lambda heard: heard.fit.weights is not None) >= _PLAUSIBLE:
            return ""
        return next(heard.fit.missing for heard in utterance.alternatives if heard.fit.missing)

    def _doubt(self, best: int, plain_confidence: float) -> tuple[str, str] | None:
        """Why the best hypothesis must not be acted on yet."""
        belief = self.belief
        shown = any(cue.supports(best) for cue in belief.stream_cues)
        settled = belief.question is not None and belief.question.about_action
        for each in belief.utterances:
            says_only_the_action = settled and not each.share(lambda heard: heard.reading.wanted)
            if not says_only_the_action and (doubt := _doubt_in_words(each, best, shown)):
                return doubt
        if not (settled or any(cue.supports(best) for cue in belief.speech_cues)):
            if not shown:
                return "unspecified", "Nothing shows which thing is meant."
            if belief.question and not self._shows_an_answer(best):
                return "ambiguous", ""
        if min(self.posterior.confidence, plain_confidence) < self.settings.commit.threshold:
            return "ambiguous", ""
        return None

    def _is_something_else_now(self, best: int) -> bool:
        """A tracker may give the id of the thing that was named to another in its place."""
        then, colours = self.belief.stage.objects[best], self.settings.words.colours
        was, now = (
            {label: score for label, score in each.labels.items() if label not in colours}
            for each in (then, self.present[then.id])
        )
        if not (was and now and then.id in described(self.belief)):
            return False
        return now.get(max(was, key=was.__getitem__), 0.0) < FIRM_SHARE * max(now.values())

    def _shows_an_answer(self, best: int) -> bool:
        """A ray must be on it, not on its neighbour, and "okay" with a glance chooses nothing."""
        belief = self.belief
        refers = not belief.utterances or belief.request.triggered or _say(belief, "refers")
        return refers and any(
            cue.supports(best) and cue.likelihood.argmax() == best for cue in belief.stream_cues
        )

    def _unsure_of_action(self) -> Decision | None:
        if self.action_confidence >= self.settings.commit.threshold and self.action != STOP:
            return None
        probabilities = self.belief.action_probabilities or dict.fromkeys(self.settings.action, 1.0)
        least = self.settings.clarify.ratio * max(probabilities.values())
        ranked = sorted(probabilities, key=lambda name: -probabilities[name])
        candidates = [name for name in ranked if probabilities[name] >= least]
        return Decision(
            Kind.CLARIFY,
            "ambiguous_action",
            question([name.replace("_", " ") for name in candidates]),
            candidates=candidates,
            confidence=self.action_confidence,
        )

    def _unheard(self) -> Decision | None:
        if all(each.confidence >= each.source.min_confidence for each in self.belief.utterances):
            return None
        action = self.settings.action.get(self.action)
        meant = [self.action if action and not action.needs_target else self.posterior.best]
        names = meant if meant == [self.action] else spoken(self.belief, meant)
        reason = f"The words were hard to hear. {question(names)}"
        return Decision(Kind.CLARIFY, "unheard", reason, self.action, candidates=meant)

    def _clarify(self, code: str, why: str, plain: Array) -> Decision:
        posterior, ratio = self.posterior, self.settings.clarify.ratio
        probabilities = posterior.probabilities
        likely = (probabilities >= ratio * probabilities.max()) | (plain >= ratio * plain.max())
        # Where the words name things, the candidates are those and whatever a ray shows.
        named, cues = set(described(self.belief)), self.belief.stream_cues
        candidates = [
            name
            for index in np.argsort(-probabilities, kind="stable").tolist()
            if (name := posterior.ids[index]) in self.present
            and (
                (likely[index] or (code != "ambiguous" and posterior.best not in named))
                if name in named
                else likely[index] and (not named or any(cue.supports(index) for cue in cues))
            )
        ]
        if not candidates:
            return self._reject("gone", f"{posterior.best} is no longer in view.")
        reason = f"{why} {question(spoken(self.belief, candidates))}".strip()
        return Decision(
            Kind.CLARIFY,
            code,
            reason,
            self.action,
            candidates=candidates,
            confidence=posterior.confidence,
        )

    def _commit(self, target: str, confidence: float) -> Decision:
        by = [
            cue.source
            for cue in self.posterior.cues
            if target and cue.source != QUESTION and cue.supports(self.belief.stage.index[target])
        ]
        return Decision(
            Kind.COMMIT,
            "confident",
            f"{target} is shown by {' and '.join(by)}." if by else f"{self.action} was asked for.",
            self.action,
            target,
            self.present[target].position if target else None,
            confidence=confidence,
        )

    def _reject(self, code: str, reason: str) -> Decision:
        return Decision(
            Kind.REJECT, code, reason, self.action, confidence=self.posterior.confidence
        )


def _doubt_in_words(utterance: Utterance, best: int, shown: bool) -> tuple[str, str] | None:
    """A ray may choose among the alternatives that were heard. It never overrules them."""

    def trouble(heard: Alternative) -> str:
        fit = heard.fit
        if fit.missing:
            return f"There may be no {fit.missing} in the scene."
        return fit.doubt or ("" if shown else fit.needs_ray)

    naming = utterance.share(lambda heard: not trouble(heard) and _names(heard, best))
    neutral = utterance.share(lambda heard: not trouble(heard) and heard.fit.plain is None)
    unclear = utterance.share(trouble)
    if naming < _RIVAL and 1 - naming - neutral - unclear > naming + neutral:
        return "conflict", "The words and the other cues disagree."
    if naming + neutral / 2 < unclear:
        return "unclear_words", next(filter(None, map(trouble, utterance.alternatives)))
    return None
