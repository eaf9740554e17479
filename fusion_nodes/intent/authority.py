"""Who asked, and whether they may command, judged by the samples from the request's own span."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import median_low
from typing import Any, NamedTuple

from fusion_nodes.events import seconds
from fusion_nodes.settings.declare import distinct, setting

_TRUSTED_RULES = ("calibrated", "themis")
_MAX_LEAD = 0.5  # s that a stamp may be ahead of the clock
_MAX_CLAIMS = 20_000
_MAX_MODALITIES = 64
_REMEMBERED = 120.0  # s


@dataclass(frozen=True)
class Authorise:
    people: tuple[str, ...] = setting(
        (), "Who may command. None listed means anyone. Stop always passes.", live=False
    )
    modalities: tuple[str, ...] = setting(
        (),
        "A spoken request needs a sample of each. None listed means all of the identity node's.",
        live=False,
        check=distinct,
    )
    threshold: float = setting(0.95, "The confidence needed in an identity.", (0.5, 1), live=False)
    margin: float = setting(
        0.25,
        "A sample stamped this close to a request counts as taken during it.",
        (0, 5),
        unit="s",
        live=False,
    )
    max_age: float = setting(
        1.5, "The identity node is down once silent for this long.", (0.1, 60), unit="s", live=False
    )
    topic: str = setting("identity/posterior", "Where identities come from.", live=False)


class Asker(NamedTuple):
    """Whose request it is, and when it was made."""

    person: str
    start: float
    end: float
    spoken: bool
    attributed: bool  # every segment named this person
    in_a_crowd: bool  # anonymous, though people are tracked


class Witness(NamedTuple):
    """One modality's sample behind a claim."""

    modality: str
    time: float  # -inf if the modality has no sample
    agrees: bool = True  # taken alone, it favours the claimed identity


class Claim(NamedTuple):
    """What an identity posterior says."""

    person: str
    time: float
    identity: str
    confidence: float
    conflict: float = 0.0
    rule: str = "calibrated"
    witnesses: tuple[Witness, ...] = ()

    @classmethod
    def of(cls, posterior: Any, now: float) -> "Claim":
        """A posterior that names someone and lists no cues is one sample, taken at its stamp."""
        stamp = seconds(posterior.header.stamp)
        is_sound = (
            0 <= posterior.confidence <= 1
            and stamp <= now + _MAX_LEAD
            and len(posterior.cues) <= _MAX_MODALITIES
        )
        witnesses = tuple(
            # Rounded, so that a sample has one time in all the posteriors that it is behind.
            Witness(cue.source, round(stamp - cue.age, 4), cue.unknown <= 0.5)
            if cue.age >= 0
            else Witness(cue.source, -inf)
            for cue in posterior.cues[:_MAX_MODALITIES]
        )
        return cls(
            posterior.person,
            min(stamp, now),
            posterior.best,
            posterior.confidence if is_sound else 0.0,
            posterior.conflict,
            posterior.rule,
            witnesses or ((Witness("", stamp),) if posterior.best else ()),
        )


class Standing(NamedTuple):
    identity: str = ""
    confidence: float = 0.0
    refusal: tuple[str, str] | None = None  # a code and a reason


class Authority:
    """Remembers identity claims. Anything short of a sure identity over a request is a no."""

    def __init__(self) -> None:
        self._claims: deque[Claim] = deque()
        self._forgotten = -inf  # the time of the newest claim that was let go

    def add(self, claim: Claim) -> None:
        claims = self._claims
        claims.append(claim)
        while len(claims) > _MAX_CLAIMS or claims[0].time < claim.time - _REMEMBERED:
            self._forgotten = max(self._forgotten, claims.popleft().time)

    def clear(self) -> None:
        self._claims.clear()
        self._forgotten = -inf

    def standing(self, rules: Authorise, asker: Asker, now: float) -> Standing:
        standing = self._established(rules, asker, now)
        if not rules.people:
            return standing._replace(refusal=None)
        if not standing.refusal and standing.identity not in rules.people:
            return standing._replace(
                refusal=("not_authorised", f"{standing.identity} may not give commands.")
            )
        return standing

    def _established(self, rules: Authorise, asker: Asker, now: float) -> Standing:
        if not self._claims or not 0 <= now - self._claims[-1].time <= rules.max_age:
            return _no("identity_down", "Nobody can be identified: the identity node is silent.")
        span = _Span(asker.start - rules.margin, asker.end + rules.margin)
        if self._forgotten >= span.start:
            return _no("identity_stale", "The request is too old to tell who made it.")
        since = [claim for claim in self._claims if claim.time >= span.start]
        is_a_guess = not (asker.person and asker.attributed)
        others = (claim for claim in since if claim.person not in ("", asker.person))
        if asker.in_a_crowd or (is_a_guess and any(others)):
            return _no("identity_unknown", "It is not known which person asked.")
        own = [claim for claim in since if claim.person == asker.person]
        configured = {witness.modality for claim in own for witness in claim.witnesses}
        needed = set(rules.modalities or configured) if asker.spoken else set()
        return _judged([claim for claim in own if span.within(claim)], span, needed, rules)


class _Span(NamedTuple):
    start: float
    end: float

    def holds(self, witness: Witness) -> bool:
        return self.start <= witness.time <= self.end

    def within(self, claim: Claim) -> list[Witness]:
        return [witness for witness in claim.witnesses if self.holds(witness)]


def _judged(claims: Sequence[Claim], span: _Span, needed: set[str], rules: Authorise) -> Standing:
    """`claims` are all those about the asker that rest on a sample from the span."""
    if any(claim.rule not in _TRUSTED_RULES for claim in claims):
        return _no("identity_uncalibrated", "Uncalibrated scores identify nobody.")
    sampled = {witness.modality for claim in claims for witness in span.within(claim)}
    if any(_conflicts(claim, span, sampled) for claim in claims):
        return _no("identity_conflict", "The modalities disagree about who is asking.")
    doubted = not all(witness.agrees for claim in claims for witness in span.within(claim))
    if doubted or len({claim.identity for claim in claims}) > 1:
        return _no("identity_unknown", "The person who asked is not recognised.")
    if not claims or needed - sampled:
        missing = " or ".join(sorted(needed - sampled))
        what = f"{missing} sample" if missing else "sample"
        return _no("identity_stale", f"There is no {what} from when the request was made.")
    confidence = _confidence(claims, span)
    if not claims[0].identity or confidence < rules.threshold:
        return _no("identity_unknown", "The person who asked is not recognised.")
    return Standing(claims[0].identity, confidence)


def _conflicts(claim: Claim, span: _Span, sampled: set[str]) -> bool:
    """A sample from another time is excused if its modality has a sample from the span too."""
    if claim.conflict <= 0:
        return False
    against = [witness for witness in claim.witnesses if not witness.agrees]
    return not against or any(span.holds(each) or each.modality not in sampled for each in against)


def _confidence(claims: Sequence[Claim], span: _Span) -> float:
    """The median of the claims that rest most on the span, each taken before its samples aged."""
    most = max(len(span.within(claim)) for claim in claims)
    first: dict[tuple[Witness, ...], float] = {}
    for claim in claims:
        if len(within := span.within(claim)) == most:
            first.setdefault(tuple(within), claim.confidence)
    return median_low(first.values())


def _no(code: str, reason: str) -> Standing:
    return Standing(refusal=(code, reason))
