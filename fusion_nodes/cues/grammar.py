"""Reading a transcript: whether it asks for something, and how it describes the thing."""

from dataclasses import dataclass, field

from fusion_nodes.cues.lexicon import PLACES, Lexicon, Token
from fusion_nodes.cues.vocabulary import Vocabulary


@dataclass
class Description:
    """One noun phrase, such as "the red cup on the left"."""

    terms: list[str] = field(default_factory=list)  # labels and colours
    unknown: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    has_noun: bool = False  # a label that is not a colour
    determined: bool = False  # has "the" or "that", or is a verb's object
    points: bool = False  # has "that", "it" or "one"
    headed_by_pronoun: bool = False  # in "the big one", "big" is not the name of a thing

    @property
    def describes(self) -> bool:
        return bool(self.terms or self.unknown or self.places)

    @property
    def refers(self) -> bool:
        return self.describes or self.points


@dataclass
class Reading:
    wanted: list[Description] = field(default_factory=list)  # alternatives
    unwanted: list[Description] = field(default_factory=list)
    action: str = ""
    asks: bool = False
    answers: bool = False  # it could be the answer to a question
    agrees: bool = False
    declines: bool = False
    vague: bool = False  # some of it bears on the target and could not be used


def read(text: str, lexicon: Lexicon, vocabulary: Vocabulary) -> Reading:
    reader = _Reader()
    for token in lexicon.tag(text, vocabulary):
        reader.take(token)
    return reader.finish(lexicon.needs_wake_word)


class _Reader:
    """One pass over the tokens. Where it cannot tell, it errs towards "asks for nothing"."""

    def __init__(self) -> None:
        self.reading = Reading()
        self.phrase = Description()
        self.topic: list[Description] = []  # named before the verb: "the cup, give it to me"
        self.previous = "pause"
        self.request = ""  # the role of the word that asked: verb or request
        self.subject = ""  # of this clause: speaker or others
        self.negating = False  # the phrase being read is unwanted
        self.aside = ""  # "link" in "next to the bowl", "remark" in "it is dirty"
        self.landmark = False  # an aside named an object
        self.chatter = False  # there is more than a noun phrase
        self.remark = False  # it says something about a thing, or has a verb that is not known
        self.woken = False

    def take(self, token: Token) -> None:
        role = token.role
        if role in ("verb", "request"):
            self._verb(token)
        elif role in ("negation", "prohibition"):
            self._close_phrase()
            self.negating, self.aside = True, ""
        elif role in ("no", "cancel", "correction"):
            self._withdraw(role)
        elif role in ("speaker", "others", "copula", "relative"):
            self._clause_word(role)
        elif role in ("pause", "polite", "conjunction"):
            self._boundary(role)
        elif role == "link":
            self.aside = self.aside or "link"
        elif role == "yes":
            self.reading.agrees = True
        elif role == "wake":
            self.woken = True
        elif role != "filler":
            self._noun_word(token)
        if role != "filler":
            self.previous = role

    def _verb(self, token: Token) -> None:
        is_wish = token.role == "request"
        if self.previous == "article":
            self._noun_word(Token("unknown", token.values))
        elif self.negating and not self.phrase.refers:
            self.chatter, self.aside = True, ""
        elif self.subject == "others" or (self.subject == "speaker" and not is_wish):
            self.chatter = self.remark = True
        else:
            self._close_phrase()
            if not self.request:
                self.topic = [
                    phrase
                    for phrase in self.reading.wanted
                    if phrase.terms or (phrase.determined and not self.chatter)
                ]
                self.reading.wanted = []
            if not is_wish:
                self.reading.action = token.values[0]
            self.request = self.request if self.request == "verb" else token.role
            self.phrase.determined = True
            self.reading.declines = self.negating = self.landmark = False
            self.subject = self.aside = ""

    def _withdraw(self, role: str) -> None:
        """In "the cup, no, the bowl", what follows replaces what was said."""
        self.phrase, self.reading.wanted, self.topic = Description(), [], []
        self.reading.agrees = self.negating = False
        self.reading.declines = role != "correction"
        self.subject = self.aside = ""
        if role == "cancel":
            self.request = ""

    def _clause_word(self, role: str) -> None:
        if role == "relative" and self.phrase.refers:
            return
        if role in ("speaker", "others") and self.subject != "others":
            self.subject = role
        self.chatter = True
        if self.phrase.refers or self.reading.wanted:
            self.aside = "remark"
        self.remark |= role == "others" or self.aside == "remark"

    def _boundary(self, role: str) -> None:
        if role == "conjunction":
            if not self.aside:
                self._close_phrase()
            return
        if self.negating and self.phrase.refers:  # else it carries on: "don't, uh, bring it"
            self._close_phrase()
            self.negating = False
        self.subject = self.aside = ""

    def _noun_word(self, token: Token) -> None:
        role = token.role
        if self.aside:
            self.landmark |= self.aside == "link" and role in ("term", "colours")
            if role in PLACES and self.aside == "link":
                self.phrase.places.append(role)
            return
        if role in ("article", "demonstrative"):
            self._determiner()
        elif self.previous == "no" and role in ("term", "colours"):
            self.negating = True  # "no cups", unlike "no, the cup"
        phrase = self.phrase
        phrase.points |= role in ("demonstrative", "pronoun")
        if role == "pronoun":
            phrase.headed_by_pronoun = bool(phrase.unknown)
        elif role in ("term", "colours"):
            phrase.has_noun |= role == "term"
            phrase.terms += [term for term in token.values if term not in phrase.terms]
        elif role in PLACES:
            phrase.places.append(role)
        elif role not in ("article", "demonstrative"):
            follows_head = phrase.has_noun or self.previous == "pronoun"  # "the cup fell"
            self.chatter |= follows_head or bool(phrase.unknown) or not phrase.determined
            self.remark |= follows_head
            phrase.unknown.append(" ".join(token.values))
            phrase.headed_by_pronoun = False

    def _determiner(self) -> None:
        phrase = self.phrase
        if phrase.unknown and not phrase.terms and not self.request and not phrase.determined:
            phrase.unknown.clear()  # it was a verb: "washed the cup"
            self.remark = True
        elif self.negating and phrase.refers:
            self._close_phrase()  # "not the red one the blue one"
            self.negating = False
        self.phrase.determined = True

    def _close_phrase(self) -> None:
        if self.phrase.refers:
            (self.reading.unwanted if self.negating else self.reading.wanted).append(self.phrase)
        self.phrase = Description()

    def finish(self, needs_wake_word: bool) -> Reading:
        if self.negating and not self.phrase.refers:  # "give me the cup, don't"
            self._withdraw("cancel")
        self._close_phrase()
        reading = self.reading
        described = [phrase for phrase in reading.wanted if phrase.describes]
        reading.wanted = described or self.topic or reading.wanted
        wanted = reading.wanted
        names = any(phrase.terms or phrase.determined for phrase in wanted)

        excludes = [phrase for phrase in reading.unwanted if phrase.terms or phrase.places]
        # "Not that one" rules out something that the words do not identify.
        rejects = any(
            phrase.unknown if phrase.terms or phrase.places else phrase.determined
            for phrase in reading.unwanted
        )
        reading.unwanted = excludes
        reading.declines = (reading.declines or rejects) and not (wanted or excludes)
        reading.vague = (
            rejects
            or (bool(self.request) and not wanted and not excludes)
            or (self.landmark and any(phrase.places or not phrase.terms for phrase in wanted))
        )

        if self.request:
            reading.asks = bool(wanted) or (self.request == "verb" and not reading.declines)
        else:
            reading.asks = names and not (self.chatter or (reading.agrees and not described))
        informs = names or excludes or any(phrase.places for phrase in wanted)
        reading.answers = (
            reading.asks
            or reading.declines
            or (reading.agrees and not wanted)
            or (bool(informs) and not self.remark)
        )
        reading.asks &= self.woken or not needs_wake_word
        return reading
