"""Puts tagged words together as steps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from fusion_nodes.language.command import Description, Reference, Relation, Step, Where
from fusion_nodes.language.tags import Extent, Opens, Part, Slot
from fusion_nodes.language.words import Word

_SIZES = (Where.BIG, Where.SMALL)
_MAX_DIGITS = 9
_CONJUNCTIONS = "and also then plus too as well along together with"
_FILLERS = "please um umm uh er erm ah hmm oh"
_JOINING = frozenset(f"{_CONJUNCTIONS} {_FILLERS}".split())


@dataclass
class _Phrase:
    """A noun phrase, as its words come."""

    reference: Reference = Reference.THE
    count: int = 1
    words: list[Word] = field(default_factory=list)
    relations: list[tuple[Word, list["_Phrase"]]] = field(default_factory=list)
    excluded: list["_Phrase"] = field(default_factory=list)
    alternatives: list["_Phrase"] = field(default_factory=list)
    opened: bool = False  # a relation may come before its noun phrase does
    restart: int = 0  # where in the words it last opened
    antecedent: "_Phrase | None" = None  # what its "it" stands for

    def open(self, word: Word) -> None:
        self.reference, self.count = word.reference, word.amount
        self.opened, self.restart = True, len(self.words)

    def said(self, part: Part, start: int = 0) -> list[str]:
        return [word.token.said for word in self.words[start:] if word.part is part]


@dataclass
class _Clause:
    verb: Word | None = None
    targets: list[_Phrase] = field(default_factory=list)
    destination: _Phrase | None = None
    placing: Word | None = None


class Assembly:
    def __init__(self, words: Iterable[Word], numbers: Mapping[str, int]) -> None:
        self._numbers = numbers
        self._clauses = [_Clause()]
        self._described: _Phrase | None = None  # the latest target or destination
        self._landmarks: list[_Phrase] | None = None  # of its latest relation
        self._mention: _Phrase | None = None
        self._is_joined = True  # only words such as "and" have come since the latest target
        self.loose = 0  # words that fit nowhere
        for word in words:
            if word.part is Part.VERB:
                self._add_verb(word)
            elif word.part not in (Part.SKIP, Part.UNREAD):
                self._add(word)
            self._follow_joining(word)
        self.loose += self._mention is not None

    def steps(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        for clause in self._clauses:
            verb, placing = clause.verb, clause.placing
            destination = self._description(clause.destination) if clause.destination else None
            if placing and not destination:  # "put it in", where a place was meant but not heard
                destination = Description(span=placing.token.span)
            targets: list[Description | None] = [*map(self._description, clause.targets)]
            if not targets and verb and destination and steps:  # "take it, and put on the bed"
                targets = [Description(reference=Reference.IT, span=verb.token.span)]
            if verb or targets or destination:
                actions, said = (verb.actions, verb.token.said) if verb else ({}, "")
                where = placing.where if placing else Where.TO
                steps += [
                    Step(actions, each, destination, where, said) for each in targets or [None]
                ]
        return tuple(steps)

    def _follow_joining(self, word: Word) -> None:
        if word.part in (Part.VERB, Part.SKIP, Part.UNREAD):
            self._is_joined &= word.token.english in _JOINING
        elif word.slot not in (Slot.DESTINATION, Slot.PLACING):
            self._is_joined = True

    def _add_verb(self, word: Word) -> None:
        clause = self._clauses[-1]
        if clause.verb and (clause.targets or clause.destination):
            self._clauses.append(_Clause(word))
            self._described = self._landmarks = None
        else:  # of verbs in a row, the last says the most: "pick up and bring me the cup"
            clause.verb = word

    def _add(self, word: Word) -> None:
        if word.slot is Slot.PLACING:
            if word.part is Part.RELATION:
                self._destination_clause().placing = word
            return
        phrase = self._phrase_of(word)
        if phrase is None:
            self.loose += word.part is not Part.POINTER
            return
        if word.opens is not Opens.NOTHING:
            phrase.open(word)
            if word.reference is Reference.IT and word.slot is not Slot.MENTION:
                phrase.antecedent = self._antecedent(word)
        phrase.words.append(word)
        if word.part is Part.RELATION:
            phrase.relations.append((word, []))
            if word.slot is not Slot.LANDMARK and word.where not in _SIZES:
                self._landmarks = phrase.relations[-1][1]

    def _antecedent(self, word: Word) -> _Phrase | None:
        """A mention serves once, and never as its own landmark."""
        mention = self._mention
        own = [landmarks for _, landmarks in mention.relations] if mention else []
        if word.slot is Slot.LANDMARK and any(each is self._landmarks for each in own):
            return None
        self._mention = None
        return mention

    def _destination_clause(self) -> _Clause:
        """A step has one destination, so a second is a word that does not fit."""
        clause = self._clauses[-1]
        self.loose += clause.destination is not None
        clause.destination = None
        return clause

    def _phrase_of(self, word: Word) -> _Phrase | None:
        clause, new = self._clauses[-1], word.opens is Opens.NEW
        if word.slot is Slot.DESTINATION:
            if clause.destination is None or (new and clause.destination.opened):
                self._destination_clause().destination = _Phrase()
            self._described = clause.destination
            return self._described
        if word.slot is Slot.TARGET:
            # Two things share a verb only if joined: not so in "get the bowl and leave the knife".
            is_another = new and any(each.opened for each in clause.targets)
            self.loose += is_another and not self._is_joined
            if new and clause.placing and clause.targets and self._described is clause.destination:
                clause = _Clause(clause.verb)  # "... on the bed, and the cup in the sink"
                self._clauses.append(clause)
            self._described = _latest(clause.targets, new)
            return self._described
        if word.slot is Slot.LANDMARK:
            return None if self._landmarks is None else _latest(self._landmarks, new)
        if word.slot is Slot.MENTION:
            if self._mention is None or (new and self._mention.opened):
                self._mention = _Phrase()
            return self._mention
        self._described = self._described or _latest(clause.targets, False)
        excluded = word.slot is Slot.EXCLUDED
        return _latest(self._described.excluded if excluded else self._described.alternatives, new)

    def _description(self, phrase: _Phrase) -> Description:
        if phrase.antecedent:
            return self._description(phrase.antecedent)
        sizes = [word.token.said for word, _ in phrase.relations if word.where in _SIZES]
        names = phrase.said(Part.NAME, phrase.restart) or phrase.said(Part.NAME)
        spelt = phrase.said(Part.NUMBER)
        number = self._number(" ".join(spelt))
        qualities = [*sizes, *phrase.said(Part.QUALITY), *(spelt if number is None else ())]
        spans = [word.token.span for word in phrase.words] or [(0.0, 1.0)]
        return Description(
            name=(*phrase.said(Part.CONTENT), *names),
            qualities=tuple(dict.fromkeys(qualities)),
            reference=phrase.reference,
            is_own=any(word.token.said == "my" for word in phrase.words),
            count=phrase.count,
            number=number,
            relations=tuple(self._relation(*each) for each in phrase.relations),
            excluded=tuple(map(self._description, phrase.excluded)),
            alternatives=tuple(map(self._description, phrase.alternatives)),
            span=(spans[0][0], spans[-1][1]),
        )

    def _relation(self, word: Word, landmarks: list[_Phrase]) -> Relation:
        return Relation(
            word.where,
            tuple(map(self._description, landmarks)),
            word.side,
            word.rank,
            extreme=word.extent is Extent.EXTREME,
            inside=word.extent is Extent.INSIDE and bool(landmarks),
            sureness=word.relation_sureness,
        )

    def _number(self, spelt: str) -> int | None:
        if spelt.isdecimal() and len(spelt) <= _MAX_DIGITS:
            return int(spelt)
        return self._numbers.get(spelt)


def _latest(phrases: list[_Phrase], new: bool) -> _Phrase:
    if not phrases or (new and phrases[-1].opened):
        phrases.append(_Phrase())
    return phrases[-1]
