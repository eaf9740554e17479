"""The network's probabilities as one tagged word for each token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.language.command import Reference, Side, Where
from fusion_nodes.language.phrases import Token
from fusion_nodes.language.tags import COLUMNS, HEADS, Extent, Opens, Part, Slot, heads_of
from fusion_nodes.language.text import MARKS
from fusion_nodes.language.vocabulary import UNHEARD

_LEAST_ACTION = 0.02
_NAMING = (Part.NAME, Part.CONTENT, Part.QUALITY)
_IDLE = (Part.SKIP, Part.POINTER)
_PARTS = HEADS["part"]
# Parts that give much the same description, so that doubt between them is no doubt.
_ALIKE = np.array(
    [
        [one is other or {one, other} <= {*_NAMING} or {one, other} <= {*_IDLE} for one in _PARTS]
        for other in _PARTS
    ]
)
_MINOR_HEADS = ("reference", "count", "extent")
_MINOR_WEIGHT = 0.3
_RELATION_HEADS = ("where", "side", "rank", "extent")


class Word(NamedTuple):
    token: Token
    sureness: float  # that its tags are right, but for its action and its kind of relation
    relation_sureness: float
    actions: dict[str, float]
    part: Part
    slot: Slot
    opens: Opens
    reference: Reference
    amount: int
    where: Where
    side: Side | None
    rank: int
    extent: Extent


def tagged_words(tokens: Sequence[Token], tags: NDArray[np.float32]) -> list[Word]:
    """Marks are left out."""
    choices = {head: tags[:, columns].argmax(1).tolist() for head, columns in COLUMNS.items()}
    alike = (tags[:, COLUMNS["part"]] * _ALIKE[choices["part"]]).sum(1).tolist()
    words = []
    for at, (token, row) in enumerate(zip(tokens, tags.tolist(), strict=True)):
        if token.english in MARKS:
            continue
        values = {head: HEADS[head][chosen[at]] for head, chosen in choices.items()}
        if token.english == UNHEARD:
            values["part"] = Part.UNREAD
        sureness, relation_sureness, actions = alike[at], 1.0, {}
        for head in heads_of(values["part"], values["opens"] is not Opens.NOTHING):
            chances = row[COLUMNS[head]]
            if head == "action":
                pairs = zip(HEADS[head], chances, strict=True)
                actions = {action: chance for action, chance in pairs if chance > _LEAST_ACTION}
            else:
                minor = head in _MINOR_HEADS or (head == "opens" and values["part"] in _IDLE)
                chance = max(chances) ** (_MINOR_WEIGHT if minor else 1)
                if head in _RELATION_HEADS and values["slot"] is not Slot.PLACING:
                    relation_sureness *= chance
                else:
                    sureness *= chance
        del values["action"]
        words.append(Word(token, sureness, relation_sureness, actions, *values.values()))
    return words
