"""Questions that can be spoken, and that tell things apart as a person would."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from fusion_nodes.arrays import Indices
from fusion_nodes.language.command import Side, Where
from fusion_nodes.language.matcher import Matcher

MOST_NAMES = 4

_CLEARLY = 1.5  # times as far as its twins must be from a landmark that is to single out a thing
_APART = 0.03  # m between twins, for "left" or "nearest" to tell them apart
_NEAREST_TRIED = 8  # landmarks
_SIDES = {  # the robot is the one who says "your" and "me"
    Side.SPEAKER: (("on your right", "on your left"), ("nearest to you", "farthest from you")),
    Side.ROBOT: (("on my right", "on my left"), ("nearest to me", "farthest from me")),
}
_LINKS = {
    Where.ON: "on",
    Where.IN: "in",
    Where.NEXT_TO: "next to",
    Where.BEHIND: "behind",
    Where.LEFT: "left of",
    Where.RIGHT: "right of",
    Where.FRONT: "in front of",
}


def listed(names: Sequence[str], last: str = "or") -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {last} {names[-1]}"


def which(matcher: Matcher, things: Sequence[int]) -> str:
    """ "Do you mean the cup next to the sponge or the cup next to the bowl?"."""
    names = told_apart(matcher, things[:MOST_NAMES])
    if len(set(names)) < len(names):
        kinds = list(dict.fromkeys(matcher.names.spoken(each)[1] or "one" for each in things))
        return f"Which {kinds[0] if len(kinds) == 1 else 'one'} do you mean? Please point at it."
    return f"Do you mean {listed([*names, *['another'] * (len(things) > MOST_NAMES)])}?"


def told_apart(matcher: Matcher, things: Sequence[int]) -> list[str]:
    """A phrase for each that fits no other thing in the scene, where there is one."""
    kinds: dict[str, list[int]] = defaultdict(list)
    for index in range(len(matcher.layout.points)):
        kinds[" ".join(filter(None, matcher.names.spoken(index))) or "one"].append(index)
    phrases: dict[int, str] = {}
    for name, own in kinds.items():
        if asked := [each for each in own if each in things]:
            twins = np.array(own if len(asked) == 1 else asked, np.intp)
            ends = _ends(matcher, twins, kinds) if len(twins) > 1 else [""]
            phrases |= {
                twin: f"the {name} {end}".strip()
                for twin, end in zip(twins.tolist(), ends, strict=True)
            }
    return [phrases[each] for each in things]


def view_taken(phrases: Sequence[str]) -> str:
    """Whose view the phrases are from, as a value of `sides`. Empty for nobody's."""
    for side, (sideways, lengthways) in _SIDES.items():
        if any(phrase.endswith(sideways + lengthways) for phrase in phrases):
            return side.name.lower()
    return ""


def _ends(matcher: Matcher, twins: Indices, kinds: dict[str, list[int]]) -> list[str]:
    """What to say after each twin's name. The first way that tells all of them apart is used."""
    ways: list[Callable[[], list[str]]] = [lambda: _numbers(matcher, twins)]
    if matcher.layout.placed[twins].all():
        ways = [lambda: _neighbours(matcher, twins, kinds), lambda: _sides(matcher, twins), *ways]
    best = [""] * len(twins)
    for way in ways:
        ends = way()
        if all(ends):
            return ends
        best = [old or new for old, new in zip(best, ends, strict=True)]
    return best


def _neighbours(matcher: Matcher, twins: Indices, kinds: dict[str, list[int]]) -> list[str]:
    layout = matcher.layout
    lone = {own[0]: name for name, own in kinds.items() if len(own) == 1 and name != "one"}
    landmarks = np.array([each for each in lone if layout.placed[each]], np.intp)
    ends = [""] * len(twins)
    if len(landmarks):
        apart = layout.distances(twins, landmarks)
        nearest, second = np.partition(apart, 1, axis=0)[:2]
        for at, own in enumerate(apart):
            for column in np.argsort(own, kind="stable")[:_NEAREST_TRIED]:
                if own[column] == nearest[column] <= min(second[column] / _CLEARLY, 2 * own.min()):
                    landmark = landmarks[column]
                    ends[at] = (
                        f"{'by' if layout.fixed[landmark] else 'next to'} the {lone[landmark]}"
                    )
                    break
    return ends


def _sides(matcher: Matcher, twins: Indices) -> list[str]:
    """From the speaker's view if it is known."""
    ends = [""] * len(twins)
    for side, (sideways, lengthways) in _SIDES.items():
        if (view := matcher.views[side]) and view.has_sides:
            across, away = view.leftness(twins), view.distances(twins)
            is_deep = np.ptp(away) > np.ptp(across)
            extent, (first, last) = (away, lengthways) if is_deep else (across, sideways)
            order = np.argsort(extent, kind="stable")
            clear = np.diff(extent[order]) > _APART
            ends[order[0]], ends[order[-1]] = first * bool(clear[0]), last * bool(clear[-1])
            if len(twins) == 3 and clear.all():
                ends[order[1]] = "in the middle"
            break
    return ends


def _numbers(matcher: Matcher, twins: Indices) -> list[str]:
    """Only where nothing can be seen to differ, since a person may not know the numbers."""
    numbers = [matcher.names.number(each) for each in twins.tolist()]
    if None in numbers or matcher.layout.placed[twins].all():
        return [""] * len(twins)
    return [f"number {each}" for each in numbers]


def deed(action: str, target: str, placing: Where = Where.TO, destination: str = "") -> str:
    """ "put the banana in the bowl", from the phrases for its things."""
    link = _LINKS.get(placing, "to") if destination != "there" else ""
    words = (action.replace("_", " "), target, *((link, destination) if destination else ()))
    return " ".join(filter(None, words))
