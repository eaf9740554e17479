"""Where a speaker might have paused, in text that may have no punctuation."""

from collections.abc import Sequence

from fusion_nodes.language.phrases import Token
from fusion_nodes.language.text import MARKS

_PRONOUNS = "i you he she it we they somebody someone nobody there here"
_DETERMINERS = "the this that these those my your his her our their"
_BEGINNINGS = frozenset(f"{_PRONOUNS} {_DETERMINERS} because cos but".split())
_SHORTEST = 3  # tokens of a clause that no mark sets off; "the water" is none
_LONGEST_OPENING, _MOST_BREAKS = 8, 3


def first_breaks(tokens: Sequence[Token]) -> list[int]:
    """The places near the start at which a new clause may begin."""
    words = [token.english for token in tokens]
    return [
        at
        for at in range(1, min(len(words), _LONGEST_OPENING + 1))
        if words[at - 1] in MARKS or (words[at] in _BEGINNINGS and len(words) - at >= _SHORTEST)
    ][:_MOST_BREAKS]
