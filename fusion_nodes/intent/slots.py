"""A belief for each slot of a request, from its own words and the rays around them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import numpy as np

from fusion_nodes.arrays import Mask
from fusion_nodes.events import SceneObject
from fusion_nodes.intent.belief import Belief, Window
from fusion_nodes.intent.candidates import candidates_of, lone_candidate
from fusion_nodes.intent.context import Context
from fusion_nodes.intent.plan import DESTINATION, TARGET, Slot
from fusion_nodes.intent.references import References
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.spots import pointed_spot
from fusion_nodes.intent.things import SPEAKER, Choice
from fusion_nodes.intent.utterance import Alternative, Utterance
from fusion_nodes.language.command import ACTIONS, Act, Description, Reference, Where
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.matcher import NOT_CLEAR, Match
from fusion_nodes.language.names import Certainty, Names
from fusion_nodes.language.steps import HANDLING
from fusion_nodes.language.text import words_of

_TARGET_FIRST = 1.5  # how much more attention a destination needs, to take a thing from the target
_OWN_BODY = 0.6  # m from the eyes
_UNREAD = 0.05  # clarity under which a reading is no evidence, as of another language
_MISREAD = 0.5  # clarity under which it may have missed the thing that was named
_LETTING_GO = ("bring", "put", "release")
_NEVER = Window(0.0, 0.0, inf, inf)
_ITSELF = Match(np.ones(1), np.ones(1))


@dataclass(frozen=True)
class Wanted:
    """What the words ask for in one slot."""

    action: str
    description: Description | None  # by the likeliest transcript
    of: Callable[[Alternative], Description | None]  # by any transcript
    placing: Where = Where.TO


def beliefs_about(
    wanted: Mapping[Slot, Wanted], situation: Situation, context: Context
) -> dict[Slot, Belief]:
    windows = _windows(wanted, situation)
    beliefs = {
        slot: _belief(slot, each, situation, context, windows.get(slot))
        for slot, each in wanted.items()
    }
    claims = _claims(beliefs) if len(beliefs) > 1 else {}
    for slot, belief in beliefs.items():
        others = set[int]().union(*(own for other, own in claims.items() if other != slot))
        if explained := others | belief.landmarks:
            belief = beliefs[slot] = replace(belief, explained=explained)
        if _may_be_a_spot(slot, wanted[slot]) and belief.candidates.in_scene:
            spot = pointed_spot(situation, belief.window, others, wanted[slot].action == "go_to")
            if spot:
                beliefs[slot] = _lone(belief, spot)
    return beliefs


def _belief(
    slot: Slot, wanted: Wanted, situation: Situation, context: Context, window: Window | None
) -> Belief:
    things, description, question = situation.things, wanted.description, context.question
    is_open = question is not None and question.slot == slot
    candidates = candidates_of(things, _is_portable(slot, wanted, is_open))
    focus = question.focus(things) if question and is_open else None
    it = _it(slot, wanted, context)
    references = References(situation, context, len(candidates.ids), it, focus, is_open)
    sides = question.sides if question and is_open else ""
    matches: dict[int, Match] = {}

    def match(utterance: Utterance, alternative: Alternative) -> Match:
        if id(alternative) not in matches:
            matcher, said = situation.matcher(utterance.source, sides), wanted.of(alternative)
            if alternative.command.clarity < _UNREAD:
                found = Match(doubt=NOT_CLEAR)
            elif said is not None:
                found = references.match(said, matcher)
            elif alternative.command.act is Act.AGREEMENT:
                found = references.agreed(alternative.commands, matcher)
            else:
                found = Match()
            if slot == Slot(0, TARGET) and (
                hint := _hint(alternative, said, found, matcher.names, len(candidates.ids), is_open)
            ):
                hinted = references.match(hint, matcher)
                found = found if hinted.plain is None else replace(hinted, doubt=NOT_CLEAR)
            matches[id(alternative)] = found
        return matches[id(alternative)]

    is_kept = focus is not None and question and not question.is_a_correction
    belief = Belief(situation, candidates, match, slot.role, focus if is_kept else None, window)
    belief.is_first, belief.description = slot == Slot(0, TARGET), description
    held = context.holding if slot.role == TARGET else None
    if description and held and held.index_in(things) is None:  # a gripper hides what it holds
        is_it = description.reference is Reference.IT and it == [held]
        is_named = (
            description.name and Names([held.thing]).fit(description).certainty[0] == Certainty.SURE
        )
        if is_it or (is_named and wanted.action in _LETTING_GO):
            return _lone(belief, held.thing)
    if description and not belief.described.any() and (person := _person(description, situation)):
        return _lone(belief, person)
    if len(candidates.ids) == things.portable:
        return belief
    return replace(belief, candidates=candidates.hiding(_in_the_background(belief)))


def _is_foreign(text: str) -> bool:
    english = list(map(lexicon().is_english, words_of(text)))
    return 2 * sum(english) < len(english)


def _hint(
    heard: Alternative,
    said: Description | None,
    found: Match,
    names: Names,
    count: int,
    is_an_answer: bool,
) -> Description | None:
    """A known name among words that were not read is a hint. It never justifies acting."""
    if found.plain is None and _is_foreign(heard.text):
        word = names.first_label_in(heard.text)
        return Description(qualities=(word,)) if word else None
    is_talk = heard.command.act is Act.TALK and not is_an_answer
    if not (is_talk or heard.command.clarity < _MISREAD):
        return None
    name = names.first_name_in(heard.text, count)
    # The reader may have dropped a part of it, as the "iced" of "roast single shot iced mocha".
    is_cut = said and len(name) > 1 and said.name[-1:] == name[-1:] and not said.relations
    return Description(name) if name and (found.plain is None or is_cut) else None


def _in_the_background(belief: Belief) -> Mask:
    """No ray is on the speaker or, unless it is named, on a table that things stand on."""
    candidates, place = belief.candidates, belief.situation.viewpoint
    hidden = (candidates.holders | belief.described.any()) & ~belief.described
    if place:
        hidden |= np.linalg.norm(candidates.positions - place, axis=1) < _OWN_BODY
    hidden[: candidates.things.portable] = False
    return hidden


def _lone(belief: Belief, thing: SceneObject) -> Belief:
    """Nothing else is in question, so no ray is asked."""
    candidates = lone_candidate(belief.situation.things, thing)
    return Belief(
        belief.situation, candidates, lambda *_: _ITSELF, belief.slot, None, _NEVER, is_first=False
    )


def _is_portable(slot: Slot, wanted: Wanted, is_open: bool) -> bool:
    """Furniture, rooms and people are meant only where the words or the action call for them."""
    if slot.role == DESTINATION or wanted.action in ("go_to", "follow"):
        return False
    if wanted.action in HANDLING or wanted.action not in ACTIONS:
        return True
    said = wanted.description
    return not (
        is_open or (said and (said.name or said.reference in (Reference.IT, Reference.SPEAKER)))
    )


def _it(slot: Slot, wanted: Wanted, context: Context) -> list[Choice]:
    """What is held, or else the things that the last task handled, or else its last target."""
    last, held = context.last, [context.holding] if context.holding else []
    remembered = [last.deed.target] if last and last.deed.target else []
    if last and last.deed.action in HANDLING:
        handled = {
            it.target.thing.id: it.target
            for it in last.plan.deeds
            if it.target and it.action in HANDLING
        }
        remembered = list(handled.values()) if len(handled) > 1 else remembered
    if slot.role == TARGET and wanted.action in _LETTING_GO:
        return held or remembered
    if slot.role == DESTINATION and last and last.deed.destination:
        is_either = last.plan[Slot(last.deed.step, DESTINATION)].placing is wanted.placing
        remembered += [last.deed.destination] * is_either
    return remembered or held


def _person(description: Description, situation: Situation) -> SceneObject | None:
    """The speaker, or a tracked person whose id is the name that was said."""
    turn = situation.turn
    if description.reference is Reference.SPEAKER:
        return SceneObject(turn.person or SPEAKER, {"you": 1.0}, situation.viewpoint)
    for person in situation.history.seen(turn.start - situation.settings.people.timeout, inf):
        if description.name and tuple(words_of(person)) == description.name:
            return SceneObject(person, {person: 1.0}, situation.place_of([person]))
    return None


def _may_be_a_spot(slot: Slot, wanted: Wanted) -> bool:
    said = wanted.description
    is_a_place = slot.role == DESTINATION or wanted.action == "go_to"
    is_there = (
        said is not None
        and said.reference in (Reference.THERE, Reference.THAT)
        and not said.describes
    )
    return is_a_place and is_there and wanted.placing is not Where.IN


def _windows(wanted: Mapping[Slot, Wanted], situation: Situation) -> dict[Slot, Window]:
    """The request's time, divided among the slots that have words."""
    said = {slot: each.description.span for slot, each in wanted.items() if each.description}
    utterance = next(iter(situation.utterances), None)
    if len(said) < 2 or not utterance or utterance.end <= utterance.start:
        return {}
    times = {span: tuple(map(utterance.time_at, span)) for span in sorted(set(said.values()))}
    spans = list(times.values())
    middles = [(one[1] + other[0]) / 2 for one, other in pairwise(spans)]
    windows = {
        span: Window(times[span][0], times[span][1], earliest, latest)
        for span, earliest, latest in zip(times, [-inf, *middles], [*middles, inf], strict=True)
    }
    return {slot: windows[span] for slot, span in said.items()}


def _claims(beliefs: Mapping[Slot, Belief]) -> dict[Slot, set[int]]:
    """The things that each slot's words name or, failing those, that its own rays rest on."""
    claims: dict[Slot, set[int]] = {}
    shown: dict[int, tuple[float, Slot]] = {}
    for slot, belief in beliefs.items():
        if not belief.candidates.in_scene:
            continue
        claims[slot] = set(np.flatnonzero(belief.described).tolist()) | belief.landmarks
        if not belief.described.any():
            claims[slot] |= {-1} if slot.role == DESTINATION else set()
            attention = belief.attention * (_TARGET_FIRST if slot.role == TARGET else 1.0)
            if attention.any() and attention.max() > shown.get(int(attention.argmax()), (0,))[0]:
                shown[int(attention.argmax())] = attention.max(), slot
    for thing, (_, slot) in shown.items():
        claims[slot].add(thing)
    return claims
