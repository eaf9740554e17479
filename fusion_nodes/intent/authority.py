"""Who asked, and whether they may command. Anything short of a fresh, sure identity is a no."""

from collections import deque
from typing import Any, NamedTuple

from fusion_nodes.inputs.base import seconds
from fusion_nodes.intent.requests import Request
from fusion_nodes.settings.intent import Authorise

_TRUSTED_RULES = ("calibrated", "themis")
_MAX_LEAD = 0.5  # s that a stamp may be ahead of the clock
_MAX_LAG = 0.3  # s after a request within which a sample, such as of its voice, is of the asker


class Claim(NamedTuple):
    """What an identity posterior says."""

    person: str
    time: float
    identity: str
    confidence: float
    conflict: float = 0.0
    rule: str = "calibrated"
    age: float = 0.0  # of the oldest sample behind it

    @classmethod
    def of(cls, posterior: Any, now: float) -> "Claim":
        stamp = seconds(posterior.header.stamp)
        confidence = (
            posterior.confidence
            if 0 <= posterior.confidence <= 1 and stamp <= now + _MAX_LEAD
            else 0.0
        )
        return cls(
            posterior.person,
            min(stamp, now),
            posterior.best,
            confidence,
            posterior.conflict,
            posterior.rule,
            max((cue.age for cue in posterior.cues), default=0.0),
        )


class Standing(NamedTuple):
    identity: str = ""
    confidence: float = 0.0
    refusal: tuple[str, str] | None = None  # a code and a reason


class Authority:
    def __init__(self) -> None:
        self.claims: deque[Claim] = deque(maxlen=2000)

    def standing(
        self, rules: Authorise, request: Request, in_a_crowd: bool, now: float
    ) -> Standing:
        """`in_a_crowd` says that the request is anonymous although people are tracked."""
        standing = self._established(rules, request, in_a_crowd, now)
        if not rules.people:
            return standing._replace(refusal=None)
        if not standing.refusal and standing.identity not in rules.people:
            return standing._replace(
                refusal=("not_authorised", f"{standing.identity} may not give commands.")
            )
        return standing

    def _established(
        self, rules: Authorise, request: Request, in_a_crowd: bool, now: float
    ) -> Standing:
        def no(code: str, reason: str) -> Standing:
            return Standing(refusal=(code, reason))

        if not self.claims or not 0 <= now - self.claims[-1].time <= rules.max_age:
            return no("identity_down", "Nobody can be identified: the identity node is silent.")
        person, began = request.person, request.start
        recent = [each for each in self.claims if each.time >= min(began, now - rules.max_age)]
        is_a_guess = not (person and all(part.person for part in request.parts))
        if in_a_crowd or (is_a_guess and any(each.person not in ("", person) for each in recent)):
            return no("identity_unknown", "It is not known which person asked.")
        own = [each for each in recent if each.person == person]
        if not own or not own[-1].identity or now - own[-1].time > rules.max_age:
            return no("identity_stale", "There is no recent sample of the person who asked.")
        last = own[-1]
        if last.rule not in _TRUSTED_RULES:
            return no("identity_uncalibrated", "Uncalibrated scores identify nobody.")
        if not last.conflict <= 0:
            return no("identity_conflict", "The modalities disagree about who is asking.")
        # Someone who steps in after the words were said does not lend them their name.
        since = [
            each.confidence * (each.identity == last.identity)
            for each in own
            if each.identity and each.time >= began
        ]
        was_there = any(
            each.identity == last.identity and each.time - each.age <= request.end + _MAX_LAG
            for each in own
        )
        if last.confidence < rules.threshold or sum(since) < len(since) / 2 or not was_there:
            return no("identity_unknown", "The person who asked is not recognised.")
        return Standing(last.identity, last.confidence)
