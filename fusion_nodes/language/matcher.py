"""Which things of a scene a description fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import dist, hypot, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.arrays import TINY, Array, Mask
from fusion_nodes.events import Vector
from fusion_nodes.language import relations
from fusion_nodes.language.command import Description, Reference, Relation, Side, Where
from fusion_nodes.language.layout import Layout, View
from fusion_nodes.language.names import Certainty, Kind, Names, kind_of
from fusion_nodes.language.relations import Geometry, Landmark

FITS = 0.2  # of the best fit, for a thing to count as described
NOT_CLEAR = "Part of that was not clear."

_SLIP = 0.01  # how well a thing fits a relation that does not hold: people and readers err
_CONTRADICTED = 0.025  # a relation that fits no better than this does not hold
_LISTENERS_SIDE = 0.7  # how often a bare "left" is the listener's
_TO_LANDMARK = 0.5  # odds that a relation is about the landmark before it, and not the thing
_WELL_READ = 0.8  # sureness of the relations, for them to choose among things
_SAME_PLACE = 0.01  # m
_MOST_RELATIONS = 5
_MOST_PAIRS = 400_000  # so that no description holds up a stop
_VIEWERS = {Reference.SPEAKER: Side.SPEAKER, Reference.ROBOT: Side.ROBOT}
_UPRIGHT = (Where.ABOVE, Where.BELOW)
_SEVERAL = (Reference.ANY, Reference.ALL)
_SIZES = (Where.BIG, Where.SMALL)


class Viewers(NamedTuple):
    speaker: Vector | None = None
    robot: Vector | None = None
    sides: str = "ask"  # whose view a bare "left" is from

    @property
    def heading(self) -> Vector | None:
        """A robot at the origin is in its own frame, where it faces along x (REP 103)."""
        return (1.0, 0.0, 0.0) if self.robot and hypot(*self.robot[:2]) < _SAME_PLACE else None

    @property
    def share_a_view(self) -> bool:
        """Whether the speaker sees through the robot's eyes, as a remote operator does."""
        return bool(self.speaker and self.robot and dist(self.speaker, self.robot) < _SAME_PLACE)


@dataclass(frozen=True)
class Match:
    """Arrays have an entry for each thing in the scene."""

    weights: Array | None = None  # None if the words single out nothing
    plain: Array | None = None  # blind to the detector's scores, and to habits about sides
    certainty: NDArray[np.int8] | None = None  # of the name; see Certainty
    missing: str = ""  # what was asked for, if the scene has no such thing
    doubt: str = ""  # why these words cannot justify acting
    needs_ray: str = ""  # why they can justify it only together with a ray
    landmarks: frozenset[int] = frozenset()

    @property
    def is_sure(self) -> bool:
        """Whether anything has the name, and not just one that is like it."""
        if self.plain is None or self.certainty is None:
            return True
        return bool(self.certainty[self.plain.argmax()] == Certainty.SURE)

    def fitting(self, count: int) -> Mask:
        """Which of the first things the words describe."""
        return np.zeros(count, bool) if self.plain is None else self.plain[:count] >= FITS

    def naming(self, count: int) -> Mask:
        """Which of them have the name and the qualities, wherever they are."""
        return np.zeros(count, bool) if self.certainty is None else self.certainty[:count] > 0

    def naming_best(self, count: int) -> Mask:
        """Not a cup for "bowl", if there is a bowl."""
        own = np.zeros(count, np.int8) if self.certainty is None else self.certainty[:count]
        return own >= own.max(initial=1)


@dataclass
class _Notes:
    """What came up while the relations of one description were judged."""

    unusable: set[Relation] = field(default_factory=set)
    landmarks: set[int] = field(default_factory=set)
    used_a_bare_side: bool = False
    pairs: int = 0  # of things, compared so far
    found: dict[tuple[Description, Side], Landmark | None] = field(default_factory=dict)


class Matcher:
    """Turns a description into a likelihood over the things of one scene."""

    def __init__(self, names: Names, layout: Layout, viewers: Viewers) -> None:
        self.names, self.layout, self.viewers = names, layout, viewers

    def match(self, description: Description, among: Mask, focus: Mask | None = None) -> Match:
        """`focus` is what a question was about. It is preferred where the words fit any of it."""
        if not description.describes:
            return Match()
        options = [description, *description.alternatives]
        matches = [self._one(each, among, focus) for each in options]
        found = [each for each in matches if each.plain is not None]
        if len(found) < 2:
            only = (found or matches)[0]
            missing = next((each.missing for each in matches if each.missing), "")
            return replace(only, doubt=f"There is no {missing}.") if found and missing else only
        weights, plain, certainty = (
            np.max([getattr(each, name) for each in found], axis=0)
            for name in ("weights", "plain", "certainty")
        )
        return replace(found[0], weights=weights, plain=plain, certainty=certainty)

    def _one(self, description: Description, among: Mask, focus: Mask | None) -> Match:
        plain, weights, certainty = self.names.fit(description)
        plain = plain * among
        if description.qualities and kind_of(description.name) is Kind.THING:
            plain[[kind is Kind.PERSON for kind in self.names.kinds]] = 0  # a red cap is no redcap
        if description.fallback and plain.max(initial=0) < 1:
            whole = self._one(description.fallback, among, focus)
            if not (whole.missing and plain.any()):
                return whole
        if not plain.any():
            return Match(missing=spoken(description))
        in_focus = focus is not None and plain[focus].max(initial=0) >= FITS * plain.max()
        if in_focus and focus is not None:
            plain = plain * focus
        weights = weights * (plain > 0)

        doubt = needs_ray = ""
        if strange := self.names.unknown(description):
            doubt = f"I do not know '{strange}'."  # it may be another language's "not"
        for unwanted in description.excluded:
            ruled_out = self._ruled_out(unwanted, plain > 0)
            if ruled_out is None or _sureness(unwanted) < _WELL_READ:
                doubt = "It is not clear which thing is not wanted."
            else:
                plain, weights = plain * (1 - ruled_out), weights * (1 - ruled_out)
        if not plain.max() > _SLIP * 2:
            return Match(missing="such thing")
        plain = plain / plain.max()

        notes, fitting = _Notes(), np.count_nonzero(plain >= FITS)
        if description.relations:
            likely, even = self._in_each_view(plain, description.relations, notes)
            usable = len(description.relations) - len(notes.unusable)
            best = int((plain * even).argmax())
            if usable > 0 and likely[best] ** (1 / usable) < _CONTRADICTED:
                doubt = doubt or "Nothing is quite where it was said to be."
            weights, plain = weights * likely, plain * even / (plain[best] * even[best] + TINY)
        if any(
            it.reference is Reference.THAT and not it.describes
            for each in description.relations
            for it in each.landmarks
        ):
            doubt = "It is not clear which thing was shown."  # a ray may be on the landmark
        if fitting > 1 and _sureness(description) < _WELL_READ:
            doubt = doubt or NOT_CLEAR
        if notes.pairs > _MOST_PAIRS:
            doubt = "There are too many things to compare."
        if notes.unusable and fitting > 1 and description.reference in _SEVERAL:
            needs_ray = "Part of the description cannot be checked."
        if description.excluded and not (in_focus or description.name or description.qualities):
            needs_ray = "The words say only what is not wanted."
        landmarks = frozenset(notes.landmarks)
        return Match(weights, plain, certainty, "", doubt, needs_ray, landmarks)

    def _ruled_out(self, unwanted: Description, among: Mask) -> Array | None:
        """How surely each is the thing that is not wanted. None if the words do not say."""
        match = self.match(unwanted, among)
        if match.missing:
            return np.zeros(len(among))
        if match.plain is None or match.certainty is None or match.needs_ray:
            return None
        ruled_out = np.where(match.plain > 0.5, 1.0, match.plain)
        # A quality that the detector cannot see fits everything, and so rules out nothing.
        return ruled_out if (ruled_out[among] < 1).any() or unwanted.name else None

    def _in_each_view(
        self, plain: Array, said: Sequence[Relation], notes: _Notes
    ) -> tuple[Array, Array]:
        """The fit as people usually mean sides, and with both views counted alike."""
        said, sides = _joined(said[:_MOST_RELATIONS]), self.viewers.sides
        first = self._placed(plain, said, Side.SPEAKER if sides == "speaker" else Side.ROBOT, notes)
        if sides != "ask" or self.viewers.share_a_view or not notes.used_a_bare_side:
            return first, first
        second = self._placed(plain, said, Side.SPEAKER, notes)
        return _LISTENERS_SIDE * first + (1 - _LISTENERS_SIDE) * second, (first + second) / 2

    def _placed(self, plain: Array, said: Sequence[Relation], side: Side, notes: _Notes) -> Array:
        """The fit to the relations, over the ways that they may attach."""
        odds, ways = zip(*_attachments(tuple(said)), strict=True)
        return np.array(odds) @ [self._applied(plain, it, side, notes) for it in ways] / sum(odds)

    def _applied(self, plain: Array, said: Sequence[Relation], side: Side, notes: _Notes) -> Array:
        layout, fit = self.layout, np.ones(len(plain))
        subjects = np.flatnonzero((plain > 0) & layout.placed)
        ordered = sorted(said, key=_turn)
        for relation in ordered:
            rivals = (plain * fit)[subjects]
            rivals = rivals / (rivals.max(initial=0) + TINY)
            own = (
                self._judged(relation, subjects, rivals, side, notes, relation is ordered[-1])
                if len(subjects)
                else None
            )
            if own is not None:
                fit[subjects] *= _SLIP + own
                fit[~layout.placed] *= _SLIP + own.max()  # it may be anywhere
            elif relation.where not in _SIZES:  # those are qualities too
                notes.unusable.add(relation)
        return fit

    def _judged(
        self,
        relation: Relation,
        subjects: NDArray[np.intp],
        rivals: Array,
        side: Side,
        notes: _Notes,
        chooses: bool,
    ) -> Array | None:
        things = [each for each in relation.landmarks if each.reference not in _VIEWERS]
        viewers = [_VIEWERS[each.reference] for each in relation.landmarks if each not in things]
        if viewers and relation.where is Where.BETWEEN and not things:
            relation = replace(relation, where=Where.MIDDLE)
        landmarks = [found for each in things if (found := self._landmark(each, side, notes))]
        if len(landmarks) < len(things) and not relation.inside:
            return None
        notes.pairs += sum(len(each.things) for each in landmarks) * len(subjects)
        if notes.pairs > _MOST_PAIRS or any(
            len(each.things) * len(self.layout.points) > _MOST_PAIRS for each in landmarks
        ):
            notes.pairs += _MOST_PAIRS
            return None
        view, stated = None, relation.side or next(iter(viewers), None)
        if relations.needs_view(relation, bool(landmarks)) or relation.where in _UPRIGHT:
            notes.used_a_bare_side |= stated is None
            view = self.views[stated or side]
        return Geometry(self.layout, subjects, view).fit(relation, landmarks, rivals, chooses)

    def _landmark(self, description: Description, side: Side, notes: _Notes) -> Landmark | None:
        if (description, side) not in notes.found:
            notes.found[description, side] = self._find(description, side, notes)
        return notes.found[description, side]

    def _find(self, description: Description, side: Side, notes: _Notes) -> Landmark | None:
        if not description.describes:
            return None
        plain, _, certainty = self.names.fit(description)
        plain = plain * self.layout.placed * (certainty > Certainty.ASK)
        if not plain.any():
            return None
        plain = plain / plain.max()
        if description.relations:
            plain = plain * self._placed(plain, _joined(description.relations), side, notes)
        things = np.flatnonzero(plain > _SLIP * plain.max())
        notes.landmarks.update(things[plain[things] >= FITS * plain.max()].tolist())
        return Landmark(things, np.minimum(plain[things], 1.0), description.count)

    @cached_property
    def views(self) -> dict[Side, View | None]:
        speaker, robot, _ = self.viewers
        if not self.layout.placed.any():
            return dict.fromkeys(Side)
        own = View(self.layout, robot, self.viewers.heading) if robot else None
        theirs = View(self.layout, speaker) if speaker else None
        return {Side.ROBOT: own, Side.SPEAKER: own if self.viewers.share_a_view else theirs}


def spoken(description: Description) -> str:
    number = () if description.number is None else (str(description.number),)
    return " ".join((*description.qualities, *(description.name or ("thing",)), *number))


def _sureness(description: Description) -> float:
    """That its relations were read rightly, and those of its landmarks."""
    return prod(it.sureness * prod(map(_sureness, it.landmarks)) for it in description.relations)


def _turn(relation: Relation) -> tuple[bool, bool, bool]:
    """What narrows the things comes before what compares those that are left."""
    ranks = relations.ranks(relation, bool(relation.landmarks))
    return ranks, relations.is_sharp(relation), relation.where is Where.MIDDLE


def _joined(said: Sequence[Relation]) -> list[Relation]:
    """An ordinal counts along the direction that is said with it: "the second on the left"."""
    order = next((each for each in said if each.where is Where.ORDER), None)
    along = next(
        (each for each in said if each is not order and relations.needs_view(each, False)), None
    )
    if not (order and along):
        return list(said)
    counted = replace(along, rank=order.rank if order.rank > 0 else 1)
    return [counted if each is along else each for each in said if each is not order]


def _attachments(said: tuple[Relation, ...]) -> list[tuple[float, tuple[Relation, ...]]]:
    """In "the cup by the bowl on the left", either the cup or the bowl may be on the left."""
    if len(said) < 2:
        return [(1.0, said)]
    first, rest = said[0], said[1:]
    ways = [(odds, (first, *others)) for odds, others in _attachments(rest)]
    if first.landmarks and first.landmarks[-1].describes and not first.inside:
        *before, last = first.landmarks
        qualified = replace(last, relations=(*last.relations, rest[0]))
        low = replace(first, landmarks=(*before, qualified))
        ways += [(odds * _TO_LANDMARK, (low, *others)) for odds, others in _attachments(rest[1:])]
    return ways
