"""A verdict on each slot that the words ask for, with each destination held to its thing."""

from collections.abc import Mapping
from dataclasses import replace

from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.context import Context
from fusion_nodes.intent.plan import DESTINATION, TARGET, Slot, Verdict
from fusion_nodes.intent.policy import Case, verdict_on
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.slots import Wanted, beliefs_about
from fusion_nodes.intent.soundness import goes_nowhere, lies_there
from fusion_nodes.intent.spots import shift_for

_IS_THERE = "It is there already."


def judged(
    wanted: Mapping[Slot, Wanted],
    situation: Situation,
    context: Context,
    now: float,
    actions: list[dict[str, float]] | None = None,
) -> dict[Slot, Verdict]:
    verdicts: dict[Slot, Verdict] = {}
    for slot, belief in beliefs_about(wanted, situation, context).items():
        posterior = belief.posterior(now, actions[slot.step] if actions else None)
        is_an_answer = context.question is not None and context.question.slot == slot
        verdict = verdict_on(Case(belief, posterior, wanted[slot].description, is_an_answer), now)
        if slot.role == DESTINATION:
            target = _latest(Slot(slot.step, TARGET), verdicts, context)
            verdict = _placed(verdict, wanted[slot], target, belief)
        belief.settle()
        verdicts[slot] = verdict
    return verdicts | _needless_moves(wanted, verdicts, context)


def _needless_moves(
    wanted: Mapping[Slot, Wanted], verdicts: Mapping[Slot, Verdict], context: Context
) -> dict[Slot, Verdict]:
    """Opens each destination at which its thing already is, unless that was just said."""
    opened, question = {}, context.question
    for step in {slot.step for slot in verdicts}:
        taken, slot = Slot(step, TARGET), Slot(step, DESTINATION)
        target, place = _latest(taken, verdicts, context), _latest(slot, verdicts, context)
        said = wanted[taken].description if {taken, slot} <= wanted.keys() else None
        was_said = question and question.plan[slot].reason == _IS_THERE
        may_have_moved = question and taken in question.plan.same
        if not (target and place) or was_said or may_have_moved:
            continue
        if goes_nowhere(said, target, place) or lies_there(target, place):
            opened[slot] = replace(place, kind=Kind.CLARIFY, code="ambiguous", reason=_IS_THERE)
    return opened


def _latest(slot: Slot, verdicts: Mapping[Slot, Verdict], context: Context) -> Verdict | None:
    """The new verdict, or else that of the plan which is being answered."""
    return verdicts.get(slot, context.question.plan[slot] if context.question else None)


def _placed(verdict: Verdict, wanted: Wanted, target: Verdict | None, belief: Belief) -> Verdict:
    """A destination is settled only if it was said, and gives a place. It is never the target."""
    verdict = replace(verdict, placing=wanted.placing)
    carried = target.choices if target and target.kind == Kind.COMMIT else []
    is_unsaid = wanted.description is None and not belief.described.any()
    if verdict.kind == Kind.COMMIT and not is_unsaid:
        place = verdict.choices[0]
        shift = shift_for(belief.situation, wanted.placing, place, next(iter(carried), None))
        if shift is not None:
            return replace(verdict, shift=shift)
    elif not is_unsaid:
        itself = {each.index_in(belief.candidates.things) for each in carried}
        others = [at for at in verdict.indices if at not in itself]
        if others or not verdict.indices:
            return replace(verdict, indices=others)
    return replace(verdict, kind=Kind.CLARIFY, code="no_destination", reason="", indices=())
