"""Reading a turn as the answer to a question, or as a correction."""

from dataclasses import replace
from functools import partial

from fusion_nodes.intent import doubts
from fusion_nodes.intent.actions import action_probabilities, action_verdict
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.plan import ACTION, DESTINATION, GO_AHEAD, TARGET, Plan, Slot, Verdict
from fusion_nodes.intent.planner import Planner, judged, transcript_of, with_doubt
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.slots import Wanted
from fusion_nodes.intent.utterance import PLAUSIBLE, Alternative, only_rules_out, takes_back
from fusion_nodes.language.command import Act, Command, Description, Reference, Relation, Where
from fusion_nodes.language.steps import is_it, place_of

_ANSWERING = 0.4  # share of what was heard, for the turn to be taken as an answer at all
_SURE = 0.6  # and for it to settle anything
_SETTLED = Verdict(Kind.COMMIT)
_THERE = Description(reference=Reference.THERE)


def plan_for(situation: Situation, context: Context, now: float) -> Plan | None:
    """None if the turn neither asks nor answers anything."""
    question, lead = context.question, doubts.leading(situation)
    if question is None:
        return Planner(situation, context, now).plan()
    said = transcript_of(situation)
    if not question.is_a_correction and _share(situation, Act.OBJECTION) >= PLAUSIBLE:
        declined = Verdict(Kind.REJECT, "declined", "The answer was no.")
        return question.plan.updated({GO_AHEAD: declined}, said)
    if lead and _share(situation, Act.REQUEST) > 0.5 and not _is_about_it(lead):
        is_alike = question.slot == Slot(0, TARGET)
        return Planner(situation, context if is_alike else _unasked(context), now).plan()
    sureness = doubts.share(situation, _answers)
    if not situation.utterances or situation.turn.triggered:
        sureness = 1.0
    if sureness < _ANSWERING:
        return None
    if sureness < _SURE:
        return question.plan.updated({}, said)
    return _answered(situation, context, question, lead, now)


def correction_of(plan: Plan, situation: Situation) -> Question | None:
    """The slot that "no, the blue one" or "the other one" opens again."""
    lead = doubts.leading(situation)
    if not lead or _share(situation, Act.ANSWER) <= 0.5:
        return None
    step, last = lead.steps[0], plan.steps[-1]
    is_other = step.target is not None and step.target.reference is Reference.OTHER
    if only_rules_out(step.target) or not (takes_back(lead.command) or is_other):
        return None
    role, place = TARGET, plan[Slot(last, DESTINATION)]
    if step.target is None or (place.indices and _fits(place, step.target)):
        role = DESTINATION
    slot = Slot(last, role)
    return Question(plan, plan.same.get(slot, slot), is_a_correction=True)


def _answered(
    situation: Situation, context: Context, question: Question, lead: Alternative | None, now: float
) -> Plan:
    plan, slot = question.plan, question.slot
    step, verdicts = lead.steps[0] if lead else None, {}
    is_a_deed = step is not None and bool(step.actions) and _share(situation, Act.REQUEST) > 0.5
    agrees = _share(situation, Act.AGREEMENT) >= _SURE
    action = Slot(slot.step, ACTION)
    if is_a_deed and slot.role != DESTINATION:
        verdicts[action] = action_verdict(situation, 0, action_probabilities(situation), "")
    elif slot == action and agrees and len(plan[action].actions) == 1:
        verdicts[action] = Verdict(Kind.COMMIT, actions=plan[action].actions)
    plan = plan.updated(verdicts, transcript_of(situation))

    roles = {slot.role} & {TARGET, DESTINATION}
    if step and is_a_deed and (place_of(step) or plan.action(slot.step) == "put"):
        is_settled = plan[Slot(slot.step, DESTINATION)].indices and not place_of(step)
        roles |= set() if is_settled else {DESTINATION}
    elif step and not (roles or is_a_deed) and len(plan.steps) == 1:
        roles = {TARGET if step.target else DESTINATION}  # "Shall I ...?" "No, the blue one."
        slot = Slot(0, *roles)
        context = replace(context, question=replace(question, slot=slot))
    wanted = {}
    for role in sorted(roles, reverse=True):
        describe = partial(_description, role)
        said = describe(lead) if lead else _THERE if not situation.utterances else None
        placing = step.placing if step and step.destination else plan[Slot(slot.step, role)].placing
        wanted[Slot(slot.step, role)] = Wanted(plan.action(slot.step), said, describe, placing)
    plan = plan.updated(judged(wanted, situation, context, now), plan.transcript)
    return _confirmed(plan, question, situation, agrees or is_a_deed)


def _confirmed(plan: Plan, question: Question, situation: Situation, agrees: bool) -> Plan:
    """An answer shows that the robot was meant. Only "yes" settles when, and what went unread."""
    doubt, asked = doubts.Doubt(plan[GO_AHEAD].code, plan[GO_AHEAD].reason), question.slot
    is_kept = doubt == doubts.DEFERRED or (
        doubt == doubts.UNREAD and question.plan[asked].code in ("ambiguous", "confident")
    )
    if asked == GO_AHEAD and not question.is_a_correction:
        is_kept = not agrees and (is_kept or plan.deeds == question.plan.deeds)
    if not is_kept:
        plan = plan.updated({GO_AHEAD: _SETTLED}, plan.transcript)
    new = doubts.doubt_in(situation)
    if new == doubts.MAYBE_TALK and not doubts.share(situation, lambda it: it.for_another) > 0.5:
        new = None
    return with_doubt(plan, doubts.UNREAD if _is_open_ended(question, situation) else new)


def _is_open_ended(question: Question, situation: Situation) -> bool:
    """After "put the banana in the bowl", "no, the plate" may be about either."""
    plan, lead = question.plan, doubts.leading(situation)
    if not (question.is_a_correction and lead):
        return False
    said, has_place = lead.steps[0].target, plan[Slot(question.slot.step, DESTINATION)].indices
    is_either = has_place and said and said.name and not _fits(plan[question.slot], said)
    return len(plan.steps) > 1 or bool(is_either)


def _description(role: str, alternative: Alternative) -> Description | None:
    if not alternative.steps:
        return None
    step = alternative.steps[0]
    if role == DESTINATION:
        return place_of(step) or (None if is_it(step.target) else step.target)
    if step.target is None and step.destination and step.destination.describes:
        where = Where.NEXT_TO if step.placing is Where.TO else step.placing
        return Description(relations=(Relation(where, (step.destination,)),))  # "on the shelf"
    return None if step.actions and is_it(step.target) else step.target


def _fits(verdict: Verdict, description: Description) -> bool:
    """Whether the name that was said is that of what the slot holds."""
    if not (description.name and verdict.belief and verdict.belief.candidates.in_scene):
        return False
    fit = verdict.belief.situation.things.names.fit(Description(description.name))
    return bool(fit.plain[list(verdict.indices)].any())


def _is_about_it(alternative: Alternative) -> bool:
    """ "Point at it" and "put it in the bowl" answer. "Give me the bowl" asks anew."""
    return len(alternative.steps) == 1 and is_it(alternative.steps[0].target)


def _answers(command: Command) -> bool:
    return command.act is Act.AGREEMENT or doubts.wants(command)


def _share(situation: Situation, act: Act) -> float:
    return doubts.share(situation, lambda command: command.act is act)


def _unasked(context: Context) -> Context:
    return replace(context, question=None)
