"""What must hold of a plan however it was pieced together, from a request and its answers."""

from collections import Counter
from math import dist

from fusion_nodes.intent import doubts
from fusion_nodes.intent.actions import unsupported
from fusion_nodes.intent.plan import ACTION, DESTINATION, GO_AHEAD, TARGET, Plan, Slot, Verdict
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.settings import Settings
from fusion_nodes.intent.things import Choice
from fusion_nodes.language.command import Description, Where
from fusion_nodes.language.steps import HANDLING

_SUPPORTS = (Where.ON, Where.IN, Where.FROM, Where.TO)
_LEAST_RADIUS = 0.05  # m, of a thing that may hold another
_NO_TARGET = Verdict(Kind.CLARIFY, "unspecified", confidence=0.0, level=0.0)
_NO_DESTINATION = Verdict(Kind.CLARIFY, "no_destination", level=0.0)
_TWICE = Verdict(Kind.CLARIFY, *doubts.UNREAD, level=0.0)


def made_sound(plan: Plan, settings: Settings, now: float) -> Plan:
    """Refuses an unlisted action. Opens a slot that is lacking, or puts a thing into itself."""
    if plan.unsettled:
        return plan

    def current(choice: Choice | None) -> str:
        return choice.id_at(now) if choice else ""

    opened, deeds = {}, plan.deeds
    for deed in deeds:
        listed = settings.action.get(deed.action)
        if deed.action and not listed:
            opened[Slot(deed.step, ACTION)] = unsupported(deed.action)
        is_lacking = (
            not deed.target and deed.action != "release" and (not listed or listed.needs_target)
        )
        # An answer may have changed "go to you" to "bring".
        is_a_place = (
            deed.target
            and not deed.target.key
            and deed.target.thing.labels.keys() & {"you", "there"}
        )
        if is_lacking or (is_a_place and deed.action in HANDLING and not deed.destination):
            opened[Slot(deed.step, TARGET)] = _NO_TARGET
        is_itself = deed.destination and current(deed.destination) == current(deed.target)
        if is_itself or (deed.action == "put" and not deed.destination):
            opened[Slot(deed.step, DESTINATION)] = _NO_DESTINATION
    alike = Counter((it.action, current(it.target), current(it.destination)) for it in deeds)
    if max(alike.values()) > 1 and GO_AHEAD not in plan.verdicts:
        opened[GO_AHEAD] = _TWICE
    return plan.updated(opened, plan.transcript)


def goes_nowhere(said: Description | None, target: Verdict, place: Verdict) -> bool:
    """In "from the big table to the small table", one table cannot be both."""
    is_from = said and any(each.where in _SUPPORTS for each in said.relations)
    are_settled = target.kind == place.kind == Kind.COMMIT and target.choices and place.choices
    if not (is_from and are_settled and target.belief and place.placing in _SUPPORTS):
        return False
    at, objects = target.choices[0].thing.position, target.belief.situation.things.objects
    apart = {
        objects[each].id: dist(at, position)
        for each in target.belief.landmarks
        if at and (position := objects[each].position)
    }
    return min(apart, key=apart.__getitem__, default=None) == place.choices[0].thing.id


def lies_there(target: Verdict, place: Verdict) -> bool:
    """With the knife on the tray, "leave the knife on the tray" asks for no move.

    Furniture is known only by its centre, which does not tell what is on it.
    """
    are_settled = target.kind == place.kind == Kind.COMMIT and target.choices and place.choices
    if not (are_settled and place.placing in (Where.ON, Where.IN)):
        return False
    holder, things, key = place.choices[0]
    if key not in things.index or things.layout.fixed[things.index[key]] or not holder.position:
        return False
    radius = max(holder.size / 2, _LEAST_RADIUS)
    positions = (each.thing.position for each in target.choices if each.key != key)
    return any(at and dist(at, holder.position) < radius for at in positions)
