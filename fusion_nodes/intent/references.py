"""What a description means in its context: "it", "the other one", "the first one", "yes"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import dist

import numpy as np

from fusion_nodes.arrays import Mask
from fusion_nodes.intent.context import Context
from fusion_nodes.intent.own_names import as_they_mean
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.things import Choice
from fusion_nodes.language.command import Command, Description, Reference, Where
from fusion_nodes.language.lexicon import Kind
from fusion_nodes.language.matcher import NOT_CLEAR, Match, Matcher, spoken
from fusion_nodes.language.names import Certainty

_POSSIBLE = 0.1
_BODY = 1.2  # m from someone's eyes to where a detector may put them
_CHOOSING = (Reference.ANY, Reference.ALL)


@dataclass
class References:
    """Matches descriptions for one slot."""

    situation: Situation
    context: Context
    count: int  # how many of the things, from the first, the slot may hold
    it: list[Choice]  # what "it" or "them" would be
    focus: Mask | None  # what a question was about
    is_the_open_slot: bool  # the words answer the context's question

    def match(self, description: Description, matcher: Matcher) -> Match:
        reference = description.reference
        if reference is Reference.IT and (self.it or not description.describes):
            return self._remembered(description, matcher)
        if (speaker := self.speaker(description)) is not None:
            return self._only(np.arange(len(self.situation.things.keys)) == speaker)
        if (counted := self._counted(description)) is not None:
            return counted
        among, focus = self._among(description), self.focus
        if reference is Reference.OTHER:
            if (others := self._others(among)) is None:
                return replace(matcher.match(description, among), doubt="Other than which?")
            among, focus = others
        elif self._is_against(description) and (others := self._others(among)):
            # "No, the cup" is another cup, if there is one. "No, I said the knife" is the same.
            match = matcher.match(description, *others)
            if not match.missing:
                return match
            if not description.name:
                return replace(matcher.match(description, among), doubt=NOT_CLEAR)
        if description.describes:
            match, situation = matcher.match(description, among, focus), self.situation
            match = as_they_mean(
                match, description, situation.things, self.count, situation.profile
            )
            if match.missing and not self._among(description).all():
                return self._why_missing(description, matcher, match)
            return match
        question = self.context.question if self.is_the_open_slot else None
        if reference in _CHOOSING and question and question.is_a_correction and question.offered:
            focus = self._alike(question.offered[0])  # "no, both"
        if focus is not None and (reference in _CHOOSING or reference is Reference.OTHER):
            return self._only(focus & among)
        return Match()

    def speaker(self, description: Description) -> int | None:
        """Which person in the scene "me" is: the one at the speaker's place, or the only one."""
        if description.reference is not Reference.SPEAKER:
            return None
        things, place = self.situation.things, self.situation.viewpoint
        people = [
            at
            for at, kind in enumerate(things.names.kinds[: self.count])
            if kind is Kind.PERSON
            and not (place and (own := things.objects[at].position) and dist(own, place) > _BODY)
        ]
        return people[0] if len(people) == 1 else None

    def agreed(self, commands: Sequence[Command], matcher: Matcher) -> Match:
        """ "Yes" chooses only where one thing was offered. "Right" may mean another."""
        if self._offered.sum() != 1:
            return Match()
        match = self._only(self._offered)
        for command in commands:
            said = command.steps[0].target if command.steps and command.score > _POSSIBLE else None
            fit = self.match(said, matcher).plain if said else None
            if fit is not None and fit[~self._offered].max(initial=0) > _POSSIBLE:
                return replace(match, doubt="The answer is not clear.")
        return match

    def _among(self, description: Description) -> Mask:
        """Furniture is meant only by name."""
        things = self.situation.things
        among = np.arange(len(things.keys)) < self.count
        if not description.name and (loose := among & ~things.layout.fixed).any():
            return among if self.focus is not None else loose
        return among

    def _remembered(self, description: Description, matcher: Matcher) -> Match:
        if not self.it or (len(self.it) > 1 and description.count == 1):
            return Match(doubt="It is not clear what 'it' is.")
        among = self._mask(self.it)
        if among.sum() < len(self.it):
            return Match(missing=self.it[0].name)
        return matcher.match(description, among) if description.describes else self._only(among)

    def _counted(self, description: Description) -> Match | None:
        """ "The first one" is the first that the question named."""
        question, said = self.context.question, description.relations
        if not (self.is_the_open_slot and question and len(said) == 1):
            return None
        offered, rank = question.offered, said[0].rank
        if said[0].where is not Where.ORDER or not 1 <= abs(rank) <= len(offered) > 1:
            return None
        return self._only(self._mask([offered[rank - 1 if rank > 0 else rank]]))

    def _is_against(self, description: Description) -> bool:
        """Whether the words correct one thing that was settled on or offered."""
        question = self.context.question
        if not (question and self.is_the_open_slot and question.is_a_correction):
            return False
        if len(question.offered) != 1 or description.excluded or description.reference in _CHOOSING:
            return False
        sure = self.situation.things.names.fit(description).certainty == Certainty.SURE
        return not (description.name and sure.any() and np.array_equal(sure, self._offered))

    def _others(self, among: Mask) -> tuple[Mask, Mask | None] | None:
        """What is left without the thing that was spoken of, and which of that is like it."""
        question = self.context.question if self.is_the_open_slot else None
        spoken_of = question.offered if question else self.it
        if question and not question.is_a_correction and len(spoken_of) != 1:
            return None
        if not spoken_of:
            return (among, self.focus) if question else None
        among = among & ~self._mask(spoken_of)
        if self.focus is not None and (self.focus & among).any():
            return among, self.focus & among
        alike = self._alike(spoken_of[0]) & among
        return among, alike if alike.any() else None

    def _alike(self, choice: Choice) -> Mask:
        things, at = self.situation.things, choice.things.index.get(choice.key)
        noun = "" if at is None else choice.things.names.spoken(at)[1]
        return np.array(
            [things.names.spoken(it)[1] == noun for it in range(len(things.keys))], bool
        )

    def _why_missing(self, description: Description, matcher: Matcher, match: Match) -> Match:
        anywhere = matcher.match(description, np.ones(len(self.situation.things.keys), bool))
        if anywhere.plain is None:
            return match
        is_fixed = anywhere.plain.argmax() >= self.count
        name = spoken(description)
        return Match(missing=f"{name} that can be moved" if is_fixed else f"other {name}")

    @cached_property
    def _offered(self) -> Mask:
        question = self.context.question
        return self._mask(question.offered if question and self.is_the_open_slot else [])

    def _mask(self, choices: list[Choice]) -> Mask:
        things = self.situation.things
        mask = np.zeros(len(things.keys), bool)
        mask[[at for each in choices if (at := each.index_in(things)) is not None]] = True
        return mask

    @staticmethod
    def _only(mask: Mask) -> Match:
        return Match(mask.astype(float), mask.astype(float)) if mask.any() else Match()
