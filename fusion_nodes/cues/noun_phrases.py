"""Reading the words that describe a thing. Whatever is not accounted for is flagged."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fusion_nodes.cues.lexicon import PLACES, Token

LABELS = ("term", "colours")
DETERMINERS = ("article", "demonstrative")
PRONOUNS = ("pronoun", "anaphor")
NEGATIONS = ("negation", "prohibition")
OPENERS = (*DETERMINERS, *LABELS, *PRONOUNS)

_SINGLING_OUT = (*LABELS, *PLACES, "pronoun", "demonstrative", "robots_side")


@dataclass
class Description:
    """One noun phrase, such as "the red cup on the left"."""

    terms: list[str] = field(default_factory=list)  # labels and colours
    unknown: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    head: str = ""  # the role of its noun: term, pronoun or anaphor
    determined: bool = False  # has "the" or "that", or is a verb's object
    points: bool = False  # has "that", "it" or "one"
    elliptical: bool = False  # a pronoun stands for its noun: "the large one"
    qualified: bool = False  # more was said that might pick one of several, and is not used

    @property
    def describes(self) -> bool:
        return bool(self.terms or self.unknown or self.places)

    @property
    def refers(self) -> bool:
        return self.describes or self.points


class NounPhrases:
    """The noun phrases at the start of some tokens. `rest` is what follows them."""

    def __init__(self, tokens: Sequence[Token], after_verb: bool = False) -> None:
        self.wanted: list[Description] = []
        self.unwanted: list[Description] = []
        self.several = False  # "the cup and the bowl"
        self.loose = False  # there are unknown words where no noun phrase has them
        self.skipped = False  # such words came before the noun phrase: "get off the bowl"
        self._phrase = Description(determined=after_verb)
        self._negating = self._headed = False
        self.rest = list(tokens)
        while self.rest and self._take(self.rest[0]):
            del self.rest[0]
        self._tail()
        self._close()
        self.several &= len(self.wanted) > 1
        roles = [token.role for token in self.rest]
        for at, role in enumerate(roles[:-1]):
            if role in NEGATIONS and roles[at + 1] in OPENERS:  # "on the table, not the red one"
                self.unwanted += NounPhrases(self.rest[at:]).unwanted
                break

    @property
    def is_everything(self) -> bool:
        return not self.loose and (
            not self.rest
            or (
                self.rest[0].role == "link"
                and bool(self.wanted)
                and all(
                    token.role in (*OPENERS, *PLACES, "robots_side", "link", "unknown", "pause")
                    for token in self.rest
                )
            )
        )

    def _take(self, token: Token) -> bool:
        role, phrase = token.role, self._phrase
        if role in NEGATIONS or (
            self._negating and phrase.refers and role in (*DETERMINERS, "pause")
        ):
            self._close()
            self._negating = role in NEGATIONS
            phrase = self._phrase
        if role in DETERMINERS:
            if phrase.unknown and not (phrase.terms or phrase.points):
                self.loose |= not phrase.determined  # "washed the cup", unlike "give John the cup"
                self.skipped = True
                phrase.unknown.clear()
            phrase.determined, self._headed = True, False
            phrase.points |= role == "demonstrative"
        elif role in LABELS:
            phrase.terms += [term for term in token.values if term not in phrase.terms]
            if role == "term":
                phrase.head, self._headed = role, True
        elif role in PRONOUNS:
            phrase.head, phrase.points, self._headed = phrase.head or role, True, True
            phrase.elliptical = True
        elif role in PLACES:
            # "The cup nearest to me" describes it; "bring the cup closer" does not.
            if not self._headed or len(token.values) > 2 or token.values[-1] == "me":
                phrase.places.append(role)
            else:
                phrase.qualified = True
        elif role == "unknown":
            self.loose |= (
                self._headed or bool(phrase.unknown) or not (phrase.determined or phrase.terms)
            )
            phrase.unknown += token.values
        elif role in ("conjunction", "alternative"):
            self.several |= role == "conjunction" and self._headed
            self._close()
        elif role == "relative" and phrase.refers:
            self._headed = False
        elif role not in (*NEGATIONS, "pause"):
            return False
        return True

    def _tail(self) -> None:
        """Takes "on the left". Any other label or place that follows is only noted."""
        roles = [token.role for token in self.rest[:4]] + ["pause"]
        if (
            roles[:2] == ["link", "article"]
            and roles[2] in PLACES
            and roles[3] in ("pause", *NEGATIONS)
        ):
            self._phrase.places.append(roles[2])
            del self.rest[:3]
        for token in self.rest:
            if token.role in NEGATIONS:
                break
            self._phrase.qualified |= token.role in _SINGLING_OUT
        if roles[:2] == ["link", "unknown"] and not self._phrase.terms:  # "something to write with"
            self._phrase.qualified = True

    def _close(self) -> None:
        if self._phrase.refers:
            (self.unwanted if self._negating else self.wanted).append(self._phrase)
        self._phrase, self._headed = Description(), False
