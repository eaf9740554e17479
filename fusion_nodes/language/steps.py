"""The steps of a command as deeds: "take it and put it there" is one."""

from collections.abc import Sequence
from dataclasses import replace

from fusion_nodes.language.command import Description, Reference, Step

CARRYING = ("bring", "put")
HANDLING = (*CARRYING, "pick_up", "release")

_WITH_A_DESTINATION = {"pick_up": "bring", "release": "put"}


def merged(steps: Sequence[Step]) -> tuple[Step, ...]:
    deeds: list[Step] = []
    for step in map(_consistent, steps):
        last = deeds[-1] if deeds else None
        if last and step.action in CARRYING and _continues(last, step):
            deeds[-1] = replace(step, target=last.target, destination=_end_of(last, step))
        else:
            deeds.append(step)
    return tuple(deeds)


def is_it(description: Description | None) -> bool:
    """Whether it stands for a thing that was named before."""
    if description is None:
        return True
    return description.reference is Reference.IT and not description.describes


def place_of(step: Step) -> Description | None:
    """The destination, unless that is the speaker, to whom things are brought anyway."""
    place = step.destination
    return None if place is None or place.reference is Reference.SPEAKER else place


def _continues(last: Step, step: Step) -> bool:
    is_fetched = last.action in ("pick_up", "bring") and last.target is not None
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
    if step.destination is None or not any(name in step.actions for name in HANDLING):
        return step
    to_speaker = place_of(step) is None
    actions: dict[str, float] = {}
    for name, chance in step.actions.items():
        name = "bring" if to_speaker and name in HANDLING else _WITH_A_DESTINATION.get(name, name)
        actions[name] = actions.get(name, 0.0) + chance
    # Given the place, to bring a thing there and to put it there are one deed.
    carrying = {name: actions.pop(name) for name in CARRYING if name in actions}
    actions[max(carrying, key=carrying.__getitem__)] = sum(carrying.values())
    return replace(step, actions=actions)
