"""A plan as the posteriors and the decisions that are published."""

from dataclasses import replace

from fusion_nodes.events import SceneObject
from fusion_nodes.intent.belief import QUESTION
from fusion_nodes.intent.plan import ACTION, DESTINATION, GO_AHEAD, TARGET, Deed, Plan, Slot
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.intent.things import SPEAKER, SPOT, Choice


def decisions_on(plan: Plan, holding: Choice | None, now: float) -> list[Result]:
    """One CLARIFY or REJECT, or a COMMIT for each deed. Each follows its step's posteriors."""
    if slot := plan.unsettled:
        return [*_posteriors(plan, slot.step), _unsettled(plan, slot, now)]
    deeds, results = plan.deeds, list[Result]()
    for number, deed in enumerate(deeds):
        for choice in (deed.target, deed.destination):
            is_held = (
                choice is deed.target and choice and holding and choice.thing.id == holding.thing.id
            )
            if choice and choice.at(now) is None and not is_held:
                reason = f"The {choice.name} is no longer in view."
                gone = Decision(Kind.REJECT, "gone", reason, deed.action)
                return [*_posteriors(plan, deed.step), gone]
        commit = replace(_commit(plan, deed, now), step=number, steps=len(deeds))
        results += [*_posteriors(plan, deed.step), commit]
    return results


def _posteriors(plan: Plan, step: int) -> list[Posterior]:
    """The target's comes last, straight before the decision."""
    found = (plan[Slot(step, role)].posterior for role in (DESTINATION, TARGET))
    return [replace(each, step=step) for each in found if each]


def _unsettled(plan: Plan, slot: Slot, now: float) -> Decision:
    verdict, action = plan[slot], plan.action(slot.step)
    if verdict.kind == Kind.REJECT:
        return Decision(
            Kind.REJECT, verdict.code, verdict.reason, action, confidence=_confidence(plan, slot)
        )
    choices = (plan[Slot(0, TARGET)] if slot == GO_AHEAD else verdict).choices
    ids = [each.id_at(now) for each in choices]
    return Decision(
        Kind.CLARIFY,
        verdict.code,
        plan.question(slot),
        action,
        candidates=list(verdict.actions)
        if slot.role == ACTION
        else ids or [action] * (slot == GO_AHEAD),
        confidence=_confidence(plan, slot),
    )


def _confidence(plan: Plan, slot: Slot) -> float:
    return min(plan[slot].confidence, plan[Slot(slot.step, TARGET)].confidence)


def _commit(plan: Plan, deed: Deed, now: float) -> Decision:
    decision = Decision(
        Kind.COMMIT, "confident", _reason(plan, deed, now), deed.action, confidence=deed.confidence
    )
    if deed.target:
        thing = deed.target.at(now) or deed.target.thing._replace(position=None)  # in the gripper
        decision.target, decision.position = _id_of(thing), thing.position
        decision.orientation, decision.target_size = thing.orientation, thing.size
        decision.target_label = deed.target.label
    if deed.destination and (place := deed.destination.at(now)):
        decision.destination = _id_of(place)
        decision.destination_shift = plan[Slot(deed.step, DESTINATION)].shift
        decision.place_at(place.position)
    return decision


def _id_of(thing: SceneObject) -> str:
    return "" if thing.id in (SPOT, SPEAKER) else thing.id


def _reason(plan: Plan, deed: Deed, now: float) -> str:
    verdict, target = plan[Slot(deed.step, TARGET)], deed.target
    posterior, at = verdict.posterior, verdict.indices[0] if verdict.indices else 0
    cues = posterior.cues if posterior and target and target.key else ()
    if by := [cue.source for cue in cues if cue.source != QUESTION and cue.supports(at)]:
        return f"{target and target.id_at(now)} is shown by {' and '.join(by)}."
    return f"{deed.action} was asked for."
