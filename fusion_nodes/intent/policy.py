"""Whether a slot's belief justifies acting, asking back or refusing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_nodes.arrays import TINY, Mask
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.plan import DESTINATION, Verdict
from fusion_nodes.intent.results import Kind, Posterior
from fusion_nodes.language.command import Description, Reference
from fusion_nodes.language.matcher import Match
from fusion_nodes.language.names import Certainty

MOST_DEEDS = 12  # in one request

_MAJORITY = 0.5 - 1e-9
_PLAUSIBLE = 0.15  # share of an n-best list that keeps a reading in play
_RIVAL = 0.25  # share that lets a ray choose a reading over a likelier one
_AS_GOOD = 0.5  # of the best fit, for a thing to be one of "a cup" or "the cups"

type Finding = tuple[Kind, str, str] | None  # a kind, a code and a reason


@dataclass
class Case:
    """One slot, as the checks see it."""

    belief: Belief
    posterior: Posterior
    description: Description | None
    is_an_answer: bool

    @cached_property
    def best(self) -> int:
        return int(self.posterior.probabilities.argmax())

    @cached_property
    def shown(self) -> bool:
        return any(cue.supports(self.best) for cue in self.belief.stream_cues)

    @cached_property
    def group(self) -> Mask:
        """The things of which any will do, or all are wanted. Otherwise only the best."""
        group = np.arange(len(self.posterior.ids)) == self.best
        said, heard = self.description, next(iter(self.belief.heard.values()), None)
        if said and heard and (said.reference is Reference.ANY or _is_all(said) or said.count > 1):
            fits = (each.plain for each in heard.matches if each.plain is not None)
            if (plain := next(fits, None)) is not None and plain[self.best] >= _AS_GOOD:
                group = plain[: len(group)] >= _AS_GOOD
            if not _is_all(said) and said.name:  # "a towel" is no hand towel
                names = self.belief.candidates.things.names
                for at in np.flatnonzero(group).tolist():
                    group[at] = names.spoken(at)[1] == names.spoken(self.best)[1]
        return group

    @cached_property
    def chosen(self) -> list[int]:
        said, ranked = self.description, np.argsort(-self.posterior.probabilities, kind="stable")
        ranked = ranked[self.group[ranked]].tolist()
        if said and _is_all(said):
            return ranked
        return ranked[: max(said.count, 1) if said else 1]

    @cached_property
    def confidence(self) -> float:
        return float(self.posterior.probabilities @ self.group) * (1 - self.posterior.unknown)

    @property
    def level(self) -> float:
        if not self.belief.candidates.in_scene:
            return 1.0
        return min(self.confidence, float(self.belief.plain_confidences @ self.group))

    def shares(self, test: Callable[[Match], object]) -> list[float]:
        """For each recogniser, how much of what it heard passes the test."""
        return [
            sum(weight for weight, it in zip(own.weights, own.matches, strict=True) if test(it))
            / (sum(own.weights) + TINY)
            for own in self.belief.heard.values()
        ]

    def first(self, say: Callable[[Match], str]) -> str:
        said = (say(each) for own in self.belief.heard.values() for each in own.matches)
        return next(filter(None, said), "")


def _is_all(said: Description) -> bool:
    return said.reference is Reference.ALL or (said.reference is Reference.IT and not said.count)


def not_in_scene(case: Case) -> Finding:
    absent = case.shares(lambda match: match.missing)
    found = case.shares(lambda match: match.weights is not None)
    if any(no >= _MAJORITY and yes < _PLAUSIBLE for no, yes in zip(absent, found, strict=True)):
        missing = case.first(lambda match: match.missing)
        return Kind.REJECT, "not_in_scene", f"There is no {missing} in the scene."
    return None


def no_objects(case: Case) -> Finding:
    return None if case.posterior.ids else (Kind.REJECT, "no_objects", "No objects are in view.")


def none_of_these(case: Case) -> Finding:
    """A thing that a plausible transcript names is worth a question."""
    is_supported = any(it.supports(case.best) for it in case.posterior.cues)
    if case.posterior.unknown > 0.5 and not (is_supported or case.belief.described[case.best]):
        return Kind.REJECT, "none_of_these", "The cues point at nothing in the scene."
    return None


def words_disagree(case: Case) -> Finding:
    """A ray may choose among the alternatives that were heard. It never overrules them."""

    def is_a_guess(match: Match) -> bool:
        sure = Certainty.SURE if match.certainty is None else match.certainty[case.best]
        is_backed = case.shown or case.belief.focus is not None
        return bool(sure == Certainty.ASK or (sure == Certainty.WITH_RAY and not is_backed))

    def trouble(match: Match) -> str:
        if match.missing:
            return f"There may be no {match.missing} in the scene."
        return match.doubt or ("" if case.shown else match.needs_ray)

    def names(match: Match) -> bool:
        fits = match.fitting(case.best + 1)[case.best]
        return bool(fits) and not (trouble(match) or is_a_guess(match))

    neutral = case.shares(lambda match: not trouble(match) and match.plain is None)
    guesses = case.shares(lambda match: not trouble(match) and is_a_guess(match))
    for naming, silent, guess, unclear in zip(
        case.shares(names), neutral, guesses, case.shares(trouble), strict=True
    ):
        # "Cap" is only a guess at the cup, unless "cup" was plausibly heard too.
        naming, unclear = (
            (naming + guess, unclear) if naming >= _RIVAL else (naming, unclear + guess)
        )
        if naming < _RIVAL and 1 - naming - silent - unclear > naming + silent:
            return Kind.CLARIFY, "conflict", "The words and the other cues disagree."
        if naming + silent / 2 < unclear:
            return Kind.CLARIFY, "unclear_words", case.first(trouble)
    return None


def unspecified(case: Case) -> Finding:
    """Some cue must show the thing. Being the only one there is not enough."""
    belief = case.belief
    if any(cue.supports(case.best) for cue in belief.speech_cues):
        return None
    if not case.shown:
        return Kind.CLARIFY, "unspecified", ""
    # An answer's ray must be on it, not on its neighbour, and "okay" with a glance is no choice.
    refers = case.description or not belief.heard or belief.situation.turn.triggered
    is_on_it = any(
        cue.supports(case.best) and cue.likelihood.argmax() == case.best
        for cue in belief.stream_cues
    )
    return (
        (Kind.CLARIFY, "ambiguous", "") if case.is_an_answer and not (refers and is_on_it) else None
    )


def miscounted(case: Case) -> Finding:
    """ "Both cups" needs two to choose from, and "the two cups" no more than two."""
    said, fitting = case.description, int(case.group.sum())
    count, is_any = (said.count, said.reference is Reference.ANY) if said else (1, False)
    if count > 1 and (fitting < count or (fitting > count and not is_any)):
        return Kind.CLARIFY, "ambiguous", f"I do not see just {count} of them."
    is_several = len(case.chosen) > (1 if case.belief.slot == DESTINATION else MOST_DEEDS)
    return (Kind.CLARIFY, "ambiguous", "") if is_several else None


def ambiguous(case: Case) -> Finding:
    is_sure = case.level >= case.belief.situation.settings.commit.threshold
    return None if is_sure else (Kind.CLARIFY, "ambiguous", "")


CHECKS = (
    not_in_scene,
    no_objects,
    none_of_these,
    words_disagree,
    unspecified,
    miscounted,
    ambiguous,
)


def verdict_on(case: Case, now: float) -> Verdict:
    """By the first check that finds anything. With none, the slot is settled."""
    belief, posterior = case.belief, case.posterior
    checks = CHECKS if belief.candidates.in_scene else ()
    finding = next(filter(None, (check(case) for check in checks)), None)
    if finding is None:
        return Verdict(
            Kind.COMMIT,
            "confident",
            "",
            case.confidence,
            case.level,
            (),
            case.chosen,
            belief,
            posterior,
        )
    kind, code, reason = finding
    indices = _worth_asking_about(case, code, now) if kind == Kind.CLARIFY else []
    if belief.slot == DESTINATION and (kind == Kind.REJECT or code == "unspecified"):
        # A destination that was said is never dropped, and pointing may yet supply it.
        kind, code, indices = Kind.CLARIFY, "no_destination", []
        reason = reason if finding[1] == "not_in_scene" else ""
    elif kind == Kind.CLARIFY and not indices:
        kind, code, reason = Kind.REJECT, "gone", "It is no longer in view."
    return Verdict(kind, code, reason, posterior.confidence, 0.0, (), indices, belief, posterior)


def _worth_asking_about(case: Case, code: str, now: float) -> list[int]:
    """Where the words name things, those and whatever a ray shows. Most probable first."""
    belief, probabilities = case.belief, case.posterior.probabilities
    ratio, plain = belief.situation.settings.clarify.ratio, belief.plain_confidences
    likely = (probabilities >= ratio * probabilities.max()) | (plain >= ratio * plain.max())
    named = belief.described
    if named.any():
        shown = np.zeros(len(named), bool)
        for cue in belief.stream_cues:
            shown |= cue.supported
        is_overruled = code != "ambiguous" and not named[case.best]
        likely = np.where(named, likely | is_overruled, likely & shown)
    present, ids = belief.candidates.things.followed(now), belief.candidates.ids
    order = np.argsort(-probabilities, kind="stable")
    return [index for index in order[likely[order]].tolist() if ids[index] in present]
