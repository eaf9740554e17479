"""A user's own phrases, which extend what the shipped reader knows."""

from dataclasses import dataclass

Table = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Phrases:
    """Each table gives a meaning, and the phrases that have it."""

    address: tuple[str, ...] = ()  # names for the robot
    wake: tuple[str, ...] = ()  # if there are any, a request must hold one
    actions: Table = ()  # ("bring", ("gib", "hol")); an action that is not built in needs one
    meanings: Table = ()  # English words, ("not", ("nicht", "kein")); "" for words to skip
