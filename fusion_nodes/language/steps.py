"""The steps of a command as deeds: "take it and put it there" is one."""

from collections.abc import Sequence
from dataclasses import replace

from fusion_nodes.language.command import Description, Reference, Relation, Step, Where
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.names import is_plural

CARRYING = ("bring", "put")
HANDLING = (*CARRYING, "pick_up", "release")
APPROACHING = ("go_to", "open", "close")  # often only the way to the next step's target
WITH_A_DESTINATION = {"pick_up": "bring", "release": "put"}

_PARTS_THAT_OPEN = ("door", "doors", "lid")


def merged(steps: Sequence[Step]) -> tuple[Step, ...]:
    deeds: list[Step] = []
    for step in map(_consistent, steps):
        last = deeds[-1] if deeds else None
        if last and step.action in CARRYING and _continues(last, step):
            are_several = step.target is not None and step.target.count != 1
            for at in range(len(deeds) - 1, -1, -1):  # "them" is all that was just fetched
                if _continues(deeds[at], step):
                    deeds[at] = replace(
                        step, target=deeds[at].target, destination=_end_of(deeds[at], step)
                    )
                if not (are_several and at and _continues(deeds[at - 1], step)):
                    break
        elif last and last.target and step.target and _introduces(last, step):
            qualities = step.target.qualities or last.target.qualities
            deeds[-1] = replace(step, target=replace(step.target, qualities=qualities))
        else:
            deeds.append(_after(deeds, step))
    return tuple(deeds)


def is_it(description: Description | None) -> bool:
    """Whether it stands for a thing that was named before."""
    if description is None:
        return True
    return description.reference is Reference.IT and not description.describes


def antecedent(steps: Sequence[Step], at: int) -> int | None:
    """The earlier step whose target is this one's too: "find it", or closing what was opened."""
    step = steps[at]
    if not (at and step.target):
        return None
    opened = [number for number in range(at) if steps[number].action == "open"]
    if step.action == "close" and opened and not step.target.relations:
        first = steps[opened[-1]].target
        if first and set(step.target.name) <= {*first.name, *_PARTS_THAT_OPEN}:
            return opened[-1]
    return at - 1 if is_it(step.target) else None


def place_of(step: Step) -> Description | None:
    """The destination, unless that is the speaker, to whom things are brought anyway."""
    place = step.destination
    return None if place is None or place.reference is Reference.SPEAKER else place


def _introduces(last: Step, step: Step) -> bool:
    """In "look at the cups and take the left cup", only the taking is wanted."""
    if not (last.action in ("find", "inspect") and last.target and step.target):
        return False
    first, then = (lexicon().key(each.name[-1:]) for each in (last.target, step.target))
    is_several = is_plural(last.target.name) or last.target.reference is Reference.ANY
    return bool(first) and first == then and is_several and step.action in HANDLING


def _after(earlier: Sequence[Step], step: Step) -> Step:
    """What is fetched after going somewhere, or opening something, is there."""
    last, target = earlier[-1] if earlier else None, step.target
    if not (last and last.target and last.target.name and target and target.describes):
        return step
    is_placed = target.name == last.target.name or any(it.landmarks for it in target.relations)
    if last.action not in APPROACHING or step.action in APPROACHING or is_placed:
        return step
    there = Relation(Where.FROM, (last.target,))
    return replace(step, target=replace(target, relations=(*target.relations, there)))


def _continues(last: Step, step: Step) -> bool:
    is_repeated = last.action == step.action and last.destination == step.destination
    is_fetched = (last.action in ("pick_up", "bring") or is_repeated) and last.target is not None
    same_name = step.target and last.target and step.target.name == last.target.name != ()
    is_same = is_it(step.target) or (same_name and last.action == "pick_up" and _is_plain(step))
    return is_fetched and bool(is_same)


def _is_plain(step: Step) -> bool:
    target = step.target
    return bool(target and target.reference is Reference.THE and not target.qualities)


def _end_of(last: Step, step: Step) -> Description | None:
    return step.destination or last.destination


def _consistent(step: Step) -> Step:
    """A destination that was said makes it carrying, whatever the verb suggests."""
    target = step.target
    if (
        step.action in ("open", "close")
        and target
        and target.name[1:]
        and target.name[-1] in _PARTS_THAT_OPEN
    ):
        whole = replace(target, name=target.name[:-1])  # detectors see the fridge, not its door
        return replace(step, target=replace(target, fallback=whole))
    if step.destination is None or not any(name in step.actions for name in HANDLING):
        return step
    to_speaker = place_of(step) is None
    actions: dict[str, float] = {}
    for name, chance in step.actions.items():
        name = "bring" if to_speaker and name in HANDLING else WITH_A_DESTINATION.get(name, name)
        actions[name] = actions.get(name, 0.0) + chance
    # Given the place, to bring a thing there and to put it there are one deed.
    carrying = {name: actions.pop(name) for name in CARRYING if name in actions}
    actions[max(carrying, key=carrying.__getitem__)] = sum(carrying.values())
    return replace(step, actions=actions)
