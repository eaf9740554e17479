"""Which slot words such as "no, the blue one" open again, and how surely."""

from dataclasses import replace

import numpy as np

from fusion_nodes.intent import doubts
from fusion_nodes.intent.context import Question
from fusion_nodes.intent.plan import DESTINATION, TARGET, Plan, Slot, Verdict
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.utterance import Alternative, only_rules_out, takes_back
from fusion_nodes.language.command import Act, Description, Reference, Where
from fusion_nodes.language.names import Certainty
from fusion_nodes.language.steps import HANDLING


def correction_of(plan: Plan, situation: Situation) -> Question | None:
    """The slot that "no, the blue one" or "the other one" opens again."""
    if not (lead := _correcting_words(situation)):
        return None
    said = lead.steps[0].target
    slots = [
        slot
        for slot, it in plan.verdicts.items()
        if slot.role == TARGET or (slot.role == DESTINATION and it.indices)
    ]
    likely = [slot for slot in slots if said and _may_be_about(plan[slot], said)]
    place = Slot(plan.steps[-1], DESTINATION)
    is_a_place = said is None and (place in slots or plan.action(place.step) in HANDLING)
    # Where no place was named before, "... to the bowl" may be what is left of "change it to".
    may_be_a_swap = place not in slots and lead.steps[0].placing is Where.TO
    slot = place if is_a_place else Slot(place.step, TARGET)
    slot = next(iter(likely), plan.same.get(slot, slot))
    is_certain = (len(likely) == 1 or len(slots) <= 1) if said else is_a_place and not may_be_a_swap
    return Question(
        plan, slot, is_a_correction=True, is_a_guess=len(plan.steps) > 1 or not is_certain
    )


def against_the_offer(question: Question, situation: Situation) -> Question:
    """To "The bowl?", "no, the big one" is another thing. So may "sorry, the big one" be."""
    lead, things = _correcting_words(situation), situation.things
    offered = question.offered[0].index_in(things) if len(question.offered) == 1 else None
    if not (lead and (said := lead.steps[0].target)) or offered is None:
        return question
    certainty = things.names.fit(said).certainty
    sure = certainty == Certainty.SURE
    if (said.name or said.qualities) and sure[offered]:
        return replace(question, is_a_guess=bool(sure.sum() > 1 or not said.name))
    may_be_the_same = certainty[offered] and not (said.name or said.reference is Reference.OTHER)
    others = (it for slot, it in question.plan.verdicts.items() if slot != question.slot)
    is_a_guess = bool(may_be_the_same) or any(_may_be_about(each, said) for each in others)
    return replace(question, is_a_correction=True, is_a_guess=is_a_guess)


def _correcting_words(situation: Situation) -> Alternative | None:
    """Those that speak against what went before, and put something in its place."""
    lead = doubts.leading(situation)
    is_an_answer = doubts.share(situation, lambda command: command.act is Act.ANSWER) > 0.5
    if not lead or not is_an_answer or only_rules_out(lead.steps[0].target):
        return None
    return lead if takes_back(lead.command) else None


def _may_be_about(verdict: Verdict, said: Description) -> bool:
    """Whether the words fit a thing of the kind that the slot holds."""
    if not (verdict.belief and verdict.belief.candidates.in_scene):
        return False
    names = verdict.belief.situation.things.names
    kinds = {names.spoken(at)[1] for at in verdict.indices}
    fitting = np.flatnonzero(names.fit(said).certainty == Certainty.SURE).tolist()
    is_other = said.reference is Reference.OTHER
    return any(
        names.spoken(at)[1] in kinds for at in fitting if not (is_other and at in verdict.indices)
    )
