"""From a turn and its context to a plan."""

from dataclasses import replace
from functools import cached_property, partial
from math import dist

from fusion_nodes.events import Vector
from fusion_nodes.intent import doubts
from fusion_nodes.intent.actions import action_probabilities, action_verdict
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.context import Context
from fusion_nodes.intent.judging import judged
from fusion_nodes.intent.plan import ACTION, DESTINATION, GO_AHEAD, TARGET, Plan, Slot, Verdict
from fusion_nodes.intent.policy import MOST_DEEDS
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.slots import Wanted, beliefs_about
from fusion_nodes.intent.utterance import Alternative, only_rules_out
from fusion_nodes.language.command import OTHER_ACTION, Description, Reference, Step
from fusion_nodes.language.names import Kind as NameKind
from fusion_nodes.language.names import kind_of
from fusion_nodes.language.steps import APPROACHING, antecedent, is_it, place_of
from fusion_nodes.language.stop_words import holds_any
from fusion_nodes.language.text import words_of

_SURELY = 0.9  # that words ask for something, for a garbled request to get a question
_IT = Description(reference=Reference.IT)


class Planner:
    """Reads one turn as a new request."""

    def __init__(self, situation: Situation, context: Context, now: float) -> None:
        self.situation, self.context, self.now = situation, context, now
        self.lead = doubts.leading(situation)
        self.steps = self.lead.steps[:MOST_DEEDS] if self.lead else (Step(),)
        self._likewise = context.last if self.lead and self.lead.command.likewise else None

    def plan(self) -> Plan | None:
        """None if nothing was asked of the robot."""
        situation = self.situation
        is_prompted = situation.turn.triggered or not situation.turn.segments
        is_wanted = doubts.share(situation, doubts.wants) > 0.5 or not self._is_bare
        if not (is_prompted or (is_wanted and self._is_woken)):
            return None
        plan = self.draft
        doubt = doubts.doubt_in(situation)
        if self.lead and len(self.lead.steps) > MOST_DEEDS:
            doubt = doubts.UNREAD
        if not is_prompted:
            if self._is_talk(plan, doubt):
                return None
            doubt = doubt or (doubts.MAYBE_TALK if self._is_only_a_mention(plan) else None)
        return with_doubt(plan, doubt)

    @cached_property
    def draft(self) -> Plan:
        """The verdicts on the slots, whether or not the words are a request."""
        situation, settled = self.situation, self._settled
        verdicts = judged(self._wanted, situation, self.context, self.now, self._actions)
        ordered = {}
        for at, action_settled in enumerate(settled):
            if action_settled.kind == Kind.REJECT:
                ordered[Slot(at, ACTION)] = action_settled
            ordered |= {slot: each for slot, each in verdicts.items() if slot.step == at}
            ordered[Slot(at, ACTION)] = action_settled
        if self._likewise and Slot(0, DESTINATION) not in ordered:
            last = self._likewise
            if last.deed.destination and ordered[Slot(0, ACTION)].actions[0] == last.deed.action:
                ordered[Slot(0, DESTINATION)] = last.plan[Slot(last.deed.step, DESTINATION)]
        return _approaching(Plan(ordered, transcript_of(situation), self._same))

    def belief_about(self, role: str) -> Belief:
        """For the first slot in that role whose candidates are in the scene."""
        wanted = self._wanted if self.situation.utterances else {}
        found = beliefs_about(wanted, self.situation, self.context).items()
        beliefs = (each for slot, each in found if slot.role == role and each.candidates.in_scene)
        return next(beliefs, None) or Belief(self.situation, self.situation.portable)

    @cached_property
    def _actions(self) -> list[dict[str, float]]:
        return [action_probabilities(self.situation, at) for at in range(len(self.steps))]

    @cached_property
    def _settled(self) -> list[Verdict]:
        """The verdict on each step's action."""
        usual = self._usual_action
        return [action_verdict(self.situation, *each, usual) for each in enumerate(self._actions)]

    @cached_property
    def _same(self) -> dict[Slot, Slot]:
        same: dict[Slot, Slot] = {}
        for at in range(len(self.steps)):
            if (named := antecedent(self.steps, at)) is not None:
                same[Slot(at, TARGET)] = same.get(Slot(named, TARGET), Slot(named, TARGET))
            elif at and _goes_to_it(self.steps[at]) and not self._is_either(at):
                same[Slot(at, DESTINATION)] = same.get(Slot(at - 1, TARGET), Slot(at - 1, TARGET))
        return same

    def _is_either(self, at: int) -> bool:
        """After "put the cup in the bowl", "in it" may be either of them."""
        step, before = self.steps[at], self.steps[at - 1] if at else Step()
        return _goes_to_it(step) and bool(place_of(before)) and before.placing is step.placing

    @property
    def _wanted(self) -> dict[Slot, Wanted]:
        wanted = {}
        for at, step in enumerate(self.steps):
            action, target = self._settled[at].actions[0], Slot(at, TARGET)
            if target not in self._same and self._needs_target(step, action):
                said = step.target or (_IT if action == "release" else None)
                wanted[target] = Wanted(action, said, partial(self._said, target, said))
            slot, place = Slot(at, DESTINATION), place_of(step)
            if self._is_either(at):
                wanted[slot] = Wanted(action, None, lambda _: None, step.placing)
            elif slot not in self._same and (place or (action == "put" and not self._likewise)):
                wanted[slot] = Wanted(action, place, partial(self._said, slot, None), step.placing)
        return wanted

    @property
    def _usual_action(self) -> str:
        settings = self.situation.settings
        if self._likewise:
            return self._likewise.deed.action
        is_usual = self.situation.utterances and settings.default_action in settings.action
        return settings.default_action if is_usual else ""

    def _needs_target(self, step: Step, action: str) -> bool:
        if action == "release" and is_it(step.target):
            return self.context.holding is not None  # else it is whatever the robot has
        listed = self.situation.settings.action.get(action)
        return listed.needs_target if listed else True

    def _said(
        self, slot: Slot, implied: Description | None, alternative: Alternative
    ) -> Description | None:
        if slot.step >= len(alternative.steps):
            return None
        step = alternative.steps[slot.step]
        if slot.role == DESTINATION:
            return place_of(step)
        return step.target or (implied if implied is _IT else None)

    @property
    def _is_woken(self) -> bool:
        wake, lead = self.situation.settings.words.wake, self.lead
        return not wake or bool(lead and holds_any(lead.text, wake))

    @cached_property
    def _is_bare(self) -> bool:
        return not doubts.may_be_a_request(self.situation)

    @property
    def _is_addressed(self) -> bool:
        woken = bool(self.situation.settings.words.wake)
        return woken or doubts.share(self.situation, lambda command: command.addressed) > 0.5

    def _is_talk(self, plan: Plan, doubt: doubts.Doubt | None) -> bool:
        """Words that are not surely for the robot get no reaction unless they fit the scene."""
        beliefs = [each.belief for each in plan.verdicts.values() if each.belief]
        named = any(each.described.any() and each.candidates.in_scene for each in beliefs)
        target = self.steps[0].target
        named |= bool(self.context.holding and target and is_it(target))  # a gripper may hide it
        if self._is_bare:
            first, is_plain = plan[Slot(0, TARGET)], doubt in (None, doubts.UNHEARD)
            if target is None or only_rules_out(target):
                return True
            if _is_shown(first):
                return False
            is_named = named and first.code != "unclear_words" and not _is_refused(plan)
            is_named = is_named and bool(target.name or self._likewise)
            return not (is_plain and (is_named or (self._is_addressed and _is_concrete(target))))
        if named or any(map(_is_shown, plan.verdicts.values())):
            return doubt == doubts.MAYBE_TALK and _is_refused(plan)
        if self._is_addressed and doubt != doubts.MAYBE_TALK:
            return False
        is_unknown_deed = plan[Slot(0, ACTION)].actions[0] == OTHER_ACTION
        is_unsure = doubt is not None and doubts.share(self.situation, doubts.wants) < _SURELY
        return is_unsure or is_unknown_deed or bool(target and not _is_concrete(target))

    def _is_only_a_mention(self, plan: Plan) -> bool:
        """A bare noun phrase needs an address, "please", a ray, or a task to carry on from."""
        if not self._is_bare or self._is_addressed or not self.lead:
            return False
        target = self.steps[0].target
        is_a_lone_pronoun = target and not target.describes and len(words_of(self.lead.text)) < 2
        return bool(is_a_lone_pronoun) or not (self._likewise or _is_shown(plan[Slot(0, TARGET)]))


def with_doubt(plan: Plan, doubt: doubts.Doubt | None) -> Plan:
    if doubt is None:
        return plan
    return plan.updated({GO_AHEAD: Verdict(Kind.CLARIFY, *doubt, level=0.0)}, plan.transcript)


def transcript_of(situation: Situation) -> str:
    return " / ".join(each.text for each in situation.utterances)


def _approaching(plan: Plan) -> Plan:
    """In "go to the table and get the cup", the table is the one that the cup is at."""
    for step in plan.steps[:-1]:
        place, after = plan[Slot(step, TARGET)], plan[Slot(step + 1, TARGET)]
        is_open = plan.action(step) in APPROACHING and place.code == "ambiguous" and place.belief
        at = (
            after.choices[0].thing.position if after.kind == Kind.COMMIT and after.choices else None
        )
        if is_open and (nearest := _clearly_nearest(place, at)) is not None:
            found = replace(place, kind=Kind.COMMIT, code="confident", indices=[nearest])
            found = replace(found, confidence=after.confidence, level=after.level)
            plan = plan.updated({Slot(step, TARGET): found}, plan.transcript)
    return plan


def _clearly_nearest(verdict: Verdict, position: Vector | None) -> int | None:
    places = [each.thing.position for each in verdict.choices]
    if position is None or None in places or len(places) < 2:
        return None
    apart = sorted(zip(map(partial(dist, position), places), verdict.indices, strict=True))
    return apart[0][1] if apart[1][0] > 1.5 * apart[0][0] else None


def _is_shown(verdict: Verdict) -> bool:
    """Whether a ray, or a gesture, is on what the slot holds."""
    belief = verdict.belief
    cues = belief.stream_cues if belief else []
    return any(cue.supports(index) for cue in cues for index in verdict.indices[:1])


def _goes_to_it(step: Step) -> bool:
    return (place := place_of(step)) is not None and is_it(place)


def _is_refused(plan: Plan) -> bool:
    return any(each.kind == Kind.REJECT for each in plan.verdicts.values())


def _is_concrete(description: Description) -> bool:
    return not description.name or kind_of(description.name) is not NameKind.OTHER
