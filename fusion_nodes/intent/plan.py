"""A request as slots, each with a verdict: settled, to be asked about, or refused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fusion_nodes.events import Vector
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.results import Kind, Posterior
from fusion_nodes.intent.things import Choice
from fusion_nodes.language import questions
from fusion_nodes.language.command import Description, Reference, Where
from fusion_nodes.language.names import Certainty, Names
from fusion_nodes.language.steps import CARRYING, HANDLING

TARGET, DESTINATION, ACTION = "target", "destination", "action"


class Slot(NamedTuple):
    step: int
    role: str


GO_AHEAD = Slot(0, "go ahead")  # whether the request as a whole is meant, for the robot, and now


@dataclass(frozen=True)
class Verdict:
    """COMMIT means that the slot is settled."""

    kind: Kind
    code: str = "confident"
    reason: str = ""
    confidence: float = 1.0
    level: float = 1.0  # the highest threshold at which it would still be settled
    actions: Sequence[str] = ()  # the one that is settled, or those to ask about
    indices: Sequence[int] = ()  # likewise, of the belief's candidates
    belief: Belief | None = None
    posterior: Posterior | None = None
    placing: Where = Where.TO
    shift: Vector = (0.0, 0.0, 0.0)  # from a destination's centre, for "next to"
    first: Belief | None = None  # about the request itself, if this is of an answer or a correction

    @property
    def choices(self) -> list[Choice]:
        return [self.belief.candidates.choice(at) for at in self.indices] if self.belief else []

    def may_be(self, choice: Choice) -> bool:
        """Whether it is open, and no word narrows it to other things. That one may be hidden."""
        if self.kind == Kind.COMMIT or not self.belief:
            return self.kind == Kind.CLARIFY
        said = self.belief.description
        is_narrowed = self.code == "unclear_words" or self.belief.named.any()
        is_anything = self.kind == Kind.CLARIFY and not is_narrowed
        is_another = said and said.reference is Reference.OTHER
        return is_anything or bool(said and not is_another and _fits(said, choice, self.belief))

    def rules_out(self, choice: Choice) -> bool:
        """As "the blue cup, not the red one" does the red cup."""
        if not (self.belief and (said := self.belief.description)):
            return False
        others = (replace(each, name=each.name or said.name) for each in said.excluded)
        return any(_fits(each, choice, self.belief) for each in others)

    @property
    def which(self) -> str:
        """The question that tells its candidates apart, if it has any."""
        if not (self.indices and self.belief and self.belief.candidates.in_scene):
            return ""
        return questions.which(self.belief.situation.matcher(), self.indices)

    @property
    def spoken(self) -> list[str]:
        if not (self.belief and self.belief.candidates.in_scene):
            return [next(iter(each.thing.labels), "it") for each in self.choices]
        return questions.told_apart(self.belief.situation.matcher(), self.indices)


class Deed(NamedTuple):
    """One COMMIT."""

    step: int  # of the plan; "both cups" is one step and two deeds
    action: str
    target: Choice | None
    destination: Choice | None
    confidence: float


@dataclass(frozen=True)
class Plan:
    verdicts: Mapping[Slot, Verdict]  # in the order in which they are asked about
    transcript: str = ""
    # "It" in one step may be the target of an earlier one.
    same: Mapping[Slot, Slot] = field(default_factory=dict)

    def __getitem__(self, slot: Slot) -> Verdict:
        return self.verdicts.get(self.same.get(slot, slot), _NOTHING)

    def updated(self, verdicts: Mapping[Slot, Verdict], transcript: str) -> "Plan":
        same = {slot: other for slot, other in self.same.items() if slot not in verdicts}
        before = {slot: self[slot].first or self[slot].belief for slot in verdicts}
        verdicts = {slot: replace(each, first=before[slot]) for slot, each in verdicts.items()}
        return Plan({**self.verdicts, **verdicts}, transcript, same)

    def without(self, deeds: int) -> "Plan":
        """Less the steps that are done once that many deeds are, unless that is all of them."""
        first = next((each.step for each in self.deeds[deeds:]), 0)
        slots = [slot for slot in (*self.verdicts, *self.same) if slot.step >= first]
        verdicts = {slot._replace(step=slot.step - first): self[slot] for slot in slots}
        return Plan(verdicts, self.transcript) if first else self

    @property
    def steps(self) -> range:
        return range(max(slot.step for slot in self.verdicts) + 1)

    @property
    def unsettled(self) -> Slot | None:
        """The first that is refused or, failing that, the first that is open."""
        kinds = (Kind.REJECT, Kind.CLARIFY)
        slots = (slot for kind in kinds for slot, it in self.verdicts.items() if it.kind == kind)
        return next(slots, None)

    def action(self, step: int) -> str:
        verdict = self[Slot(step, ACTION)]
        return verdict.actions[0] if verdict.actions and verdict.kind != Kind.CLARIFY else ""

    @property
    def deeds(self) -> list[Deed]:
        deeds = []
        for step in self.steps:
            target, place = self[Slot(step, TARGET)], self[Slot(step, DESTINATION)]
            confidence = min(target.confidence, place.confidence)
            if not target.indices:
                confidence = min(confidence, self[Slot(step, ACTION)].confidence)
            targets: Sequence[Choice | None] = target.choices or [None]
            destination = next(iter(place.choices), None)
            deeds += [Deed(step, self.action(step), it, destination, confidence) for it in targets]
        return deeds

    def does_the_same_as(self, other: "Plan") -> bool:
        def ids(plan: Plan) -> list[tuple[str | None, ...]]:
            return [
                (each.action, *(it and it.thing.id for it in (each.target, each.destination)))
                for each in plan.deeds
            ]

        return self.unsettled is None and ids(self) == ids(other)

    def conflicts_with(self, other: "Plan", under_way: Deed, now: float) -> bool:
        """Whether it rules out the thing of the other's deed, or would take it somewhere else."""
        if not under_way.target:
            return False
        if any(self[Slot(step, TARGET)].rules_out(under_way.target) for step in self.steps):
            return True
        if under_way.action not in CARRYING:
            return False
        carried = under_way.target.id_at(now)
        for deed in self.deeds:
            if deed.action == "release":  # whatever it names, the gripper would open
                return True
            if deed.action not in HANDLING:
                continue
            verdict, target = self[Slot(deed.step, TARGET)], deed.target
            differs = self._end_of(deed, now) != other._end_of(under_way, now)
            if verdict.kind == Kind.COMMIT and target and target.id_at(now) == carried:
                return differs
            if differs and verdict.may_be(under_way.target):
                return True
        return False

    def _end_of(self, deed: Deed, now: float) -> object:
        """Equal for two deeds that leave a thing in the same place."""
        place, to = self[Slot(deed.step, DESTINATION)], deed.destination
        where = to and (to.id_at(now) if to.key else to.thing.position)
        return deed.action, place.kind, place.placing, where

    def question(self, slot: Slot) -> str:
        """What the robot says to ask about an open slot."""
        verdict, step = self[slot], slot.step
        if slot == GO_AHEAD:
            asking = f"Shall I {', then '.join(map(self.said, self.steps))}"
            asking += " now?" if verdict.code == "deferred" else "?"
        elif slot.role == ACTION:
            deeds = [self.said(step, action, "it") for action in verdict.actions]
            asking = f"Shall I {questions.listed(deeds[: questions.MOST_NAMES])}?"
        elif slot.role == DESTINATION:
            action = self.action(step).replace("bring", "take") or "put"
            deed = questions.deed(action, self._targets(step) or "it")
            asking = f"Where shall I {deed}? {verdict.which}"
        else:
            asking = verdict.which or "Which one do you mean?"
        return f"{verdict.reason} {asking}".strip()

    def said(self, step: int, action: str = "", unnamed: str = "") -> str:
        place = self[Slot(step, DESTINATION)]
        destination = place.spoken[0] if place.indices else ""
        action = action or self.action(step)
        placing = Where.ON if action == "put" and place.placing is Where.TO else place.placing
        return questions.deed(action, self._targets(step) or unnamed, placing, destination)

    def _targets(self, step: int) -> str:
        verdict = self[Slot(step, TARGET)]
        names, is_hidden = verdict.spoken, verdict.belief and not verdict.belief.candidates.in_scene
        if is_hidden and self.action(step) in HANDLING:  # in the gripper
            names = [name if name == "it" else f"the {name}" for name in names]
        return questions.listed(names, "and") if names else ""


def _fits(said: Description, choice: Choice, belief: Belief) -> bool:
    """By its labels alone, since a gripper may hide it."""
    names = Names([choice.thing], belief.situation.settings.synonyms)
    return bool(names.fit(said).certainty[0] == Certainty.SURE)


_NOTHING = Verdict(Kind.COMMIT)
