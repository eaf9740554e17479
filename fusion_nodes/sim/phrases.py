"""What the simulated person says, and what a recogniser makes of it."""

from random import Random

from fusion_nodes.sim.table import Thing

OPENINGS = {
    "bring": ["give me", "pass me", "could you hand me", "please bring me", "I need"],
    "pick_up": ["pick up", "can you grab"],
    "point_at": ["point at"],
}
CHATTER = ["I washed the cup yesterday", "thank you", "don't bring the bowl", "it is warm in here"]
ABSENT = ["spanner", "pencil", "remote"]

_SOUNDS_LIKE = {
    "cup": ["cap", "cub"],
    "bowl": ["ball", "bottle"],
    "ball": ["bowl", "bell"],
    "bottle": ["bowl", "battle"],
}


def describe(target: Thing, things: list[Thing], random: Random) -> str:
    """Often not enough to tell the target by the words alone."""
    twins = [thing for thing in things if thing.noun == target.noun and thing is not target]
    style = random.random()
    if style < 0.4:
        return random.choice(["that one", "this one", "that"])
    if style < 0.8:
        return f"{random.choice(['the', 'that'])} {target.noun}"
    if twins and abs(twins[0].spot[1] - target.spot[1]) > 0.3 and style < 0.9:
        side = "left" if target.spot[1] < twins[0].spot[1] else "right"
        return f"the {target.noun} on my {side}"
    return f"the {target.colour} {target.noun}"


def recognise(text: str, mishearing: float, random: Random) -> tuple[list[str], list[float]]:
    """An n-best list with probabilities."""
    start, _, last = text.rpartition(" ")
    if last not in _SOUNDS_LIKE:
        return [text], [random.uniform(0.85, 0.99)]
    wrong = f"{start} {random.choice(_SOUNDS_LIKE[last])}"
    if random.random() < mishearing:
        return [wrong, text], [random.uniform(0.5, 0.6), random.uniform(0.25, 0.38)]
    return [text, wrong], [random.uniform(0.8, 0.92), random.uniform(0.01, 0.07)]
