"""A person's own names for things: "my mug", or a word that no label has."""

from collections import Counter
from dataclasses import replace

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.intent.profile import MOST_VOTES, Profile
from fusion_nodes.intent.things import Things
from fusion_nodes.language.command import Description, Reference
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.matcher import Match
from fusion_nodes.language.names import Certainty

BY_ID = "#"  # starts the name of a thing that only its track tells from its twin

_MOST_NAMES = 100
_ODDS = 3.0  # that each answer gives; so one makes it the first guess, and two or three settle it
# Answers after which a new word gets a question, and none. Two agree by chance too often.
_KNOWN, _SURE = 3, 4


def words_for(said: Description) -> str:
    """Empty for a description that is more than a name."""
    more = said.relations or said.excluded or said.alternatives or said.number is not None
    if more or not said.name or said.count != 1 or said.reference is not Reference.THE:
        return ""
    return " ".join(["my"] * said.is_own + [*said.qualities, *said.name])


def _thing_names(things: Things, count: int) -> list[str]:
    names = [" ".join(filter(None, things.names.spoken(at))) for at in range(count)]
    return [
        name if names.count(name) == 1 else BY_ID + thing.id
        for name, thing in zip(names, things.objects, strict=False)
    ]


def as_they_mean(match: Match, said: Description, things: Things, count: int, of: Profile) -> Match:
    """`count` is how many of the things, from the first, may be meant."""
    votes = of.names.get(words_for(said))
    if not (votes and count):
        return match
    own = np.zeros(len(things.keys))
    own[:count] = [votes.get(each, 0) for each in _thing_names(things, count)]
    if match.plain is not None and match.weights is not None:
        if own.max() < max(votes.values()):  # what is here fits the words, but theirs is another
            return replace(match, doubt="I do not see the one that you usually mean.")
        odds = _ODDS ** (own - own[match.plain > 0].max()) if said.is_own else 1.0
        return replace(match, weights=match.weights * odds, plain=_peaked(match.plain * odds))
    if own.max() < _KNOWN or not match.missing:
        return match
    # The word for one kind of thing never commits to another, however often it was corrected.
    is_sure = own.max() >= _SURE and not lexicon().known(said.name).concrete
    fit = _peaked(np.where(own > 0, _ODDS**own, 0.0))
    return Match(fit, fit, (own > 0) * np.int8(Certainty.SURE if is_sure else Certainty.ASK))


def with_name(
    profile: Profile, said: Description, things: Things, count: int, at: int, is_meant: bool
) -> Profile:
    """One more answer for that thing and one fewer for each other, or else one fewer for it."""
    words, thing = words_for(said), _thing_names(things, count)[at]
    votes = Counter(profile.names.get(words, {}))
    if is_meant:
        votes -= Counter(votes.keys() - {thing})
    votes[thing] = min(votes[thing] + (1 if is_meant else -1), MOST_VOTES)
    others = [each for each in profile.names.items() if each[0] != words][1 - _MOST_NAMES :]
    return replace(profile, names=dict(others) | ({words: +votes} if +votes else {}))


def _peaked(fit: Array) -> Array:
    return fit / fit.max()
