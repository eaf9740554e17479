"""Reading a turn as the answer to a question, or to a slot that a correction has opened."""

from dataclasses import replace
from functools import partial

from fusion_nodes.intent import doubts
from fusion_nodes.intent.actions import action_probabilities, action_verdict
from fusion_nodes.intent.context import Context, Question
from fusion_nodes.intent.corrections import against_the_offer, correction_of
from fusion_nodes.intent.judging import judged
from fusion_nodes.intent.plan import ACTION, DESTINATION, GO_AHEAD, TARGET, Plan, Slot, Verdict
from fusion_nodes.intent.planner import Planner, transcript_of, with_doubt
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.slots import Wanted
from fusion_nodes.intent.soundness import made_sound
from fusion_nodes.intent.utterance import PLAUSIBLE, Alternative, takes_back
from fusion_nodes.language.command import (
    Act,
    Command,
    Description,
    Reference,
    Relation,
    Where,
)
from fusion_nodes.language.matcher import FITS
from fusion_nodes.language.steps import HANDLING, WITH_A_DESTINATION, is_it, place_of

_ANSWERING = 0.4  # share of what was heard, for the turn to be taken as an answer at all
_SURE = 0.6  # and for it to settle anything
_SETTLED = Verdict(Kind.COMMIT)
_PLACES = (Reference.SPEAKER, Reference.THERE)
_THERE = Description(reference=Reference.THERE)
_PART_OF = {"pick_up": ("bring", "put"), "bring": ("put",)}


def plan_for(situation: Situation, context: Context, now: float) -> Plan | None:
    """None if the turn neither asks nor answers anything."""
    question = context.question
    plan = (
        _as_an_answer(situation, context, question, now)
        if question
        else Planner(situation, context, now).plan()
    )
    if plan and _repeats_what_it_objects_to(plan, situation, context):
        plan = with_doubt(plan, doubts.MAYBE_TALK)
    return plan and made_sound(plan, situation.settings, now)


def _repeats_what_it_objects_to(plan: Plan, situation: Situation, context: Context) -> bool:
    """ "Wait, the knife!" may be a warning, though it reads as a wish for the knife."""
    is_an_answer = context.question and not context.question.is_a_correction
    if is_an_answer or not (context.last and plan.does_the_same_as(context.last.plan)):
        return False
    return doubts.share(situation, takes_back) >= PLAUSIBLE


def _as_an_answer(
    situation: Situation, context: Context, question: Question, now: float
) -> Plan | None:
    lead, said = doubts.leading(situation), transcript_of(situation)
    if not question.is_a_correction:
        if _share(situation, Act.OBJECTION) >= PLAUSIBLE:
            declined = Verdict(Kind.REJECT, "declined", "The answer was no.")
            return question.plan.updated({GO_AHEAD: declined}, said)
        # To "Where?", "no, the apple" is about what to put.
        correction = None if question.offered else correction_of(question.plan, situation)
        question = correction or against_the_offer(question, situation)
        context = replace(context, question=question)
    if lead and _share(situation, Act.REQUEST) > 0.5 and not _stays_on(question, lead, situation):
        return Planner(situation, replace(context, question=None), now).plan()
    sureness = doubts.share(situation, _answers)
    if not situation.utterances or situation.turn.triggered:
        sureness = 1.0
    if sureness < _ANSWERING:
        return None
    if sureness < _SURE and not question.is_a_correction:
        return question.plan.updated({}, said)
    plan = _answered(situation, context, question, lead, now)
    return with_doubt(plan, doubts.MAYBE_TALK if sureness < _SURE else None)


def _answered(
    situation: Situation, context: Context, question: Question, lead: Alternative | None, now: float
) -> Plan:
    slot, step = question.slot, lead.steps[0] if lead else None
    is_a_deed = step is not None and bool(step.actions) and _share(situation, Act.REQUEST) > 0.5
    agrees = _share(situation, Act.AGREEMENT) >= _SURE
    if lead and is_a_deed:
        verdicts = _deed_verdicts(situation, question, lead)
    else:
        verdicts = _agreed_action(question) if agrees else {}
    plan = question.plan.updated(verdicts, transcript_of(situation))

    roles = set() if slot in verdicts else {slot.role} & {TARGET, DESTINATION}
    if step and place_of(step) and (is_a_deed or step.target):
        roles.add(DESTINATION)
    elif (
        step and place_of(step) and step.placing is Where.TO and plan.action(slot.step) in HANDLING
    ):
        roles = {DESTINATION}  # "to the tray" never says which
    elif step and not (roles or is_a_deed) and len(plan.steps) == 1:
        roles = {TARGET if step.target else DESTINATION}  # "Shall I ...?" "No, the blue one."
        slot = Slot(0, *roles)
        context = replace(context, question=replace(question, slot=slot))
    if DESTINATION in roles and (carrying := WITH_A_DESTINATION.get(plan.action(slot.step))):
        action = Slot(slot.step, ACTION)
        plan = plan.updated({action: replace(plan[action], actions=[carrying])}, plan.transcript)
    wanted = {}
    for role in sorted(roles, reverse=True):
        describe = partial(_description, role)
        said = describe(lead) if lead else _THERE if not situation.utterances else None
        placing = step.placing if step and step.destination else plan[Slot(slot.step, role)].placing
        wanted[Slot(slot.step, role)] = Wanted(plan.action(slot.step), said, describe, placing)
    plan = plan.updated(judged(wanted, situation, context, now), plan.transcript)
    plan = _confirmed(plan, question, situation, agrees or is_a_deed)
    is_a_guess = question.is_a_guess or (lead and _may_mean_otherwise(lead, plan, question))
    return with_doubt(plan, doubts.UNREAD if is_a_guess else None)


def _agreed_action(question: Question) -> dict[Slot, Verdict]:
    """What a "yes" settles."""
    actions = question.plan[question.slot].actions
    is_confirmed = question.slot.role == ACTION and len(actions) == 1
    return {question.slot: Verdict(Kind.COMMIT, actions=actions)} if is_confirmed else {}


def _deed_verdicts(
    situation: Situation, question: Question, lead: Alternative
) -> dict[Slot, Verdict]:
    """An answer's own verb replaces the old one, and only "put" keeps the old destination."""
    asked, step = question.slot, lead.steps[0]
    to_speaker = step.destination is not None and place_of(step) is None
    if _only_chooses(lead, question) or (asked.role == DESTINATION and not to_speaker):
        return {}
    verb = action_verdict(situation, 0, action_probabilities(situation), "")
    place = Slot(asked.step, DESTINATION)
    is_dropped = place in question.plan.verdicts and not place_of(step) and step.action != "put"
    return {Slot(asked.step, ACTION): verb} | ({place: _SETTLED} if is_dropped else {})


def _only_chooses(lead: Alternative, question: Question) -> bool:
    """In "take the red one", the verb is a part of a longer task, and only carries the choice."""
    step, asked, plan = lead.steps[0], question.slot, question.plan
    is_longer = len(plan.steps) > 1 or Slot(asked.step, DESTINATION) in plan.verdicts
    is_plain = not (is_it(step.target) or step.destination or lead.command.objects)
    wholes = (step.action, *_PART_OF.get(step.action, ()))
    return asked.role == TARGET and is_longer and is_plain and plan.action(asked.step) in wholes


def _may_mean_otherwise(lead: Alternative, plan: Plan, question: Question) -> bool:
    """A list must give one thing for each member. A whole request may replace the other steps."""
    if len(lead.steps) > 1:
        is_described = all(it.target and it.target.describes for it in lead.steps)
        is_matched = len(plan[question.slot].indices) == len(lead.steps)
        return not (_is_a_list(lead) and is_described and is_matched)
    is_a_deed = question.slot.role == TARGET and bool(lead.steps[0].actions)
    return is_a_deed and len(plan.steps) > 1 and not _only_chooses(lead, question)


def _confirmed(plan: Plan, question: Question, situation: Situation, agrees: bool) -> Plan:
    """An answer shows that the robot was meant. Only "yes" settles when, and what went unread."""
    doubt, asked = doubts.Doubt(plan[GO_AHEAD].code, plan[GO_AHEAD].reason), question.slot
    is_kept = doubt == doubts.DEFERRED or (
        doubt == doubts.UNREAD and question.plan[asked].code in ("ambiguous", "confident")
    )
    # With no "no", the words may carry on from the doubted ones: "but not ..." "the knife".
    may_carry_on = doubts.share(situation, takes_back) < _SURE
    if asked == GO_AHEAD and not question.is_a_correction:
        is_kept = not agrees and (is_kept or may_carry_on or plan.deeds == question.plan.deeds)
    elif doubt == doubts.UNREAD and may_carry_on and not agrees:
        is_kept |= _leaves_what_was_named(plan, question, situation)
    if question.is_a_correction and plan[GO_AHEAD].kind != Kind.COMMIT:
        plan = with_doubt(plan, doubt if is_kept else doubts.MAYBE_TALK)  # it never got a "yes"
    elif not is_kept:
        plan = plan.updated({GO_AHEAD: _SETTLED}, plan.transcript)
    new = doubts.doubt_in(situation)
    if new == doubts.MAYBE_TALK and not doubts.share(situation, lambda it: it.for_another) > 0.5:
        new = None
    return with_doubt(plan, new)


def _leaves_what_was_named(plan: Plan, question: Question, situation: Situation) -> bool:
    focus = question.focus(situation.things)
    chosen = (each.index_in(situation.things) for each in plan[question.slot].choices)
    return focus is not None and any(at is not None and not focus[at] for at in chosen)


def _description(role: str, alternative: Alternative) -> Description | None:
    if not alternative.steps:
        return None
    step = alternative.steps[0]
    if role == TARGET and step.target and _is_a_list(alternative):
        more = tuple(each.target for each in alternative.steps[1:] if each.target)
        return replace(step.target, reference=Reference.ALL, alternatives=more)
    if role == DESTINATION:
        return place_of(step) or (None if is_it(step.target) else step.target)
    if step.target is None and step.destination and step.destination.describes:
        there = Description(relations=(Relation(step.placing, (step.destination,)),))
        return step.destination if step.placing is Where.TO else there  # or "on the shelf"
    return None if step.actions and is_it(step.target) else step.target


def _is_a_list(alternative: Alternative) -> bool:
    """ "The red one and the blue one"."""
    steps = alternative.steps
    return len(steps) > 1 and all(it.target and not (it.actions or it.destination) for it in steps)


def _stays_on(question: Question, alternative: Alternative, situation: Situation) -> bool:
    """ "Point at it" and "take the red one" answer. "Give me the bowl" asks anew."""
    said = alternative.steps[0].target
    if len(alternative.steps) > 1 or said is None or is_it(said):
        return len(alternative.steps) == 1
    chooses = question.slot.role == TARGET and said.reference not in _PLACES
    focus = question.focus(situation.things) if chooses else None
    return focus is not None and bool((situation.things.names.fit(said).plain[focus] >= FITS).any())


def _answers(command: Command) -> bool:
    return command.act is Act.AGREEMENT or doubts.wants(command)


def _share(situation: Situation, act: Act) -> float:
    return doubts.share(situation, lambda command: command.act is act)
