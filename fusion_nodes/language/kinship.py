"""How well one noun names what another noun labels."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from fusion_nodes.language.labels import Words, unspaced
from fusion_nodes.language.lexicon import CACHED, TAKES_ES, Entry, Kind, Trait, Usage, lexicon
from fusion_nodes.language.spelling import sounds_like


class Certainty(IntEnum):
    """What a fit can justify."""

    NONE = 0
    ASK = 1  # a question
    WITH_RAY = 2  # acting, if the thing is also looked or pointed at
    SURE = 3  # acting


class Match(NamedTuple):
    certainty: Certainty
    strength: float  # ranks things that are equally certain

    def at_most(self, limit: "Match") -> "Match":
        return Match(min(self.certainty, limit.certainty), min(self.strength, limit.strength))

    def times(self, factor: float) -> "Match":
        return Match(self.certainty, self.strength * factor)


NO_MATCH = Match(Certainty.NONE, 0.0)
SAME = Match(Certainty.SURE, 1.0)
SYNONYM = Match(Certainty.SURE, 0.97)
CONTENT = Match(Certainty.SURE, 0.7)  # "mustard" for a mustard bottle, and the other way round
GENERAL = Match(Certainty.SURE, 0.55)  # "fruit" for an apple
SPECIFIC = Match(Certainty.SURE, 0.55)  # "sneaker" for a shoe
NEAR = Match(Certainty.WITH_RAY, 0.3)
DOUBTFUL = Match(Certainty.ASK, 0.15)

UNCONFIRMED = 0.6  # for a word that was said, of which the labels say nothing
_OMITTED = 0.85  # for leaving out a word of the label
CONTRAST = 3  # a thing's weight is this power of its strength, as a share of the best
_USUAL, _POSSIBLE = 0.5, 0.25  # the product of two words' shares of a sense
_USUAL_SENSE = 0.7
_MAX_STEPS_DOWN = 2
_NAMED_BY_CONTENT = Trait.CONTAINER | Trait.CONTENT


@lru_cache(CACHED)
def match(said: Words, label: Words) -> Match:
    """Each is the nouns of a name, head last."""
    if not (said and label):
        return NO_MATCH
    found = max(_by_head(said, label), default=NO_MATCH)
    if found < CONTENT:
        found = max([found, *_by_content(said, label)])
    return found if found.certainty > Certainty.ASK else max([found, *_by_part(said, label)])


def _by_head(said: Words, label: Words) -> Iterator[Match]:
    """Compares each way to shorten the one with each way to shorten the other."""
    english = lexicon()
    whole = english.known(label)
    for start, name in english.terms(said):
        added = [word for word in said[:start] if not _is_whereabouts(word, whole)]
        for label_start, term in english.terms(label):
            omitted = label[:label_start]
            if name == term:
                found = SAME
            elif label_start and _is_other_thing(label, term):
                continue
            else:
                # Where English has the compound, its last word's other senses do not count.
                is_part = _is_narrowed(label, term) or _is_narrowed(said, name)
                found = NO_MATCH if is_part else _related(name, term, bool(start), bool(omitted))
                if not (added and said[-1] == label[-1]):
                    found = max(found, by_usage(name, term))
            if not found.certainty:
                continue
            if added and omitted and not _agree(added, omitted):
                # Containers and foods are known by that word: water is not bleach.
                holds = english.has(english.key(label[-1:]), _NAMED_BY_CONTENT)
                found = found.at_most(
                    NO_MATCH if holds else NEAR if whole.kind is Kind.FURNITURE else DOUBTFUL
                )
            if (start and _is_other_thing(said, name)) or (
                omitted and _is_other_thing(label, term)
            ):
                found = found.at_most(DOUBTFUL if english.has(term, Trait.ANIMAL) else NEAR)
            yield found.times(
                (UNCONFIRMED if start and not omitted else 1) * (_OMITTED if omitted else 1)
            )


def _is_whereabouts(word: str, thing: Entry) -> bool:
    """Whether it says only where a thing belongs, as in "kitchen knife". No label denies that."""
    entry = lexicon().entry(word)
    is_room = entry.kind is Kind.PLACE and not entry.traits & Trait.PORTABLE
    return is_room and not thing.traits & Trait.FOOD


def _is_narrowed(words: Words, head: str) -> bool:
    whole = lexicon().known(words)
    return whole.concrete and whole != lexicon().entry(head) and head != lexicon().key(words)


def _is_other_thing(words: Words, head: str) -> bool:
    """Whether a compound is unlike its head: a corn dog is no dog, a trash can no tin."""
    english = lexicon()
    whole, plain = english.known(words), english.entry(head)
    if whole == plain:
        return english.has(head, Trait.ANIMAL) and english.has(words[-2], Trait.FOOD)
    return whole.kind is Kind.FURNITURE and plain.kind is Kind.THING


def _agree(added: list[str], omitted: Words) -> bool:
    """Whether the label has each word that was said, or a kind of it."""
    return match(tuple(added), omitted).certainty is Certainty.SURE or all(
        any(_stands_for(word, own) for own in omitted) for word in added
    )


def _stands_for(word: str, own: str) -> bool:
    misspelt = (
        not lexicon().is_english(word) and lexicon().is_english(own) and sounds_like(word, own)
    )
    return misspelt or match((word,), (own,)).certainty is Certainty.SURE


@lru_cache(CACHED)
def _related(name: str, term: str, added: bool, omitted: bool) -> Match:
    """What WordNet says. Words that were added or omitted narrow each side in an unknown way."""
    english = lexicon()
    said, label = english.entry(name), english.entry(term)
    if said.traits & Trait.FIRST_NAME:
        return SPECIFIC if label.senses.get(english.person) == 1 else NO_MATCH
    if label.traits & Trait.VAGUE and not omitted:  # the detector does not know what it is
        return NEAR if said.kind is Kind.THING else NO_MATCH
    best = NO_MATCH
    for meant, said_share in said.senses.items():
        for seen, label_share in label.senses.items():
            if (share := said_share * label_share) < _POSSIBLE:
                continue
            if meant == seen:
                found = SYNONYM
            elif meant in english.ancestors(seen):
                found = NO_MATCH if added else GENERAL if label_share > _USUAL_SENSE else DOUBTFUL
            elif steps := english.ancestors(meant).get(seen):
                found = _more_specific(label, seen, steps)
                if not _alike(said, label):  # a safe is not just any box
                    found = found.at_most(NEAR)
                if omitted:  # a basketball may be the sports ball, a thermos not the bleach bottle
                    found = found.at_most(NO_MATCH if label.traits & _NAMED_BY_CONTENT else NEAR)
            elif share == 1 and english.siblings(meant, seen) and not label.traits & Trait.FOOD:
                found = DOUBTFUL
            else:
                continue
            if share < _USUAL or not (_alike(said, label) or _bridges(said, said_share)):
                likely = said.kind is label.kind and label_share >= said_share
                found = found.at_most(NEAR if likely else DOUBTFUL)
            best = max(best, found)
    if said.kind is Kind.OTHER:  # a "hand" is seldom a hired one
        return best.at_most(NO_MATCH if label.kind is Kind.PERSON else NEAR)
    return best


def _alike(one: Entry, other: Entry) -> bool:
    return one.kind is other.kind or not (one.concrete and other.concrete)


def _bridges(said: Entry, share: float) -> bool:
    """Whether a word may name both furniture and small things, as "appliance" does.

    WordNet's containers include cars, and a rare sense is no ground to cross kinds.
    """
    return share == 1 and not said.traits & Trait.CONTAINER


def _more_specific(label: Entry, seen: int, steps: int) -> Match:
    """A shoe may be taken for the sneaker, but not just any fruit for the apple."""
    if seen == lexicon().person:
        return SPECIFIC
    if label.traits & (Trait.BROAD | Trait.CONTENT):
        return NEAR if steps <= _MAX_STEPS_DOWN else DOUBTFUL
    return SPECIFIC


def by_usage(name: str, term: str) -> Match:
    """A thing's weight is then about the share of writers who would call it that."""
    usage = _names_for(term).get(name)
    if usage is None:
        return NO_MATCH
    strength = max(usage.share ** (1 / CONTRAST), NEAR.strength)
    return Match(
        Certainty.SURE if usage.same_kind else Certainty.ASK, min(strength, SYNONYM.strength)
    )


@lru_cache(CACHED)
def _names_for(term: str) -> dict[str, Usage]:
    """What writers called things with this label, or with one that means the same."""
    english = lexicon()
    usual = {sense for sense, share in english.entry(term).senses.items() if share == 1}
    names: dict[str, Usage] = {}
    for label, own in english.usage.items():
        if any(english.entry(label).senses.get(sense) == 1 for sense in usual):
            names |= own
    return names | english.usage.get(term, {})


def _by_content(said: Words, label: Words) -> Iterator[Match]:
    """A package or a portion goes by the name of what it holds."""
    english = lexicon()
    (asked, asked_in), (held, held_in) = _unpacked(said), _unpacked(label)
    if asked and held:  # a bottle of coke is not quite the can, but a slice comes off the loaf
        yield match(asked, held).at_most(CONTENT if asked_in & held_in & Trait.PORTION else NEAR)
    elif held:  # mustard fills its bottle, but a wine glass or a shoe box may be empty
        filled = held_in & Trait.PORTION or (held_in & Trait.PACKAGE and _fills(held))
        found = match(said, held)
        # A can of coke is a drink, but a box of crackers is hardly bread.
        loose = found <= GENERAL and not english.known(said).traits & Trait.CATEGORY
        yield found.at_most(CONTENT if filled and not loose else NEAR)
    elif asked:
        is_portion = asked_in & Trait.PORTION and not english.entry(english.key(said)).concrete
        found = match(asked, label).at_most(CONTENT if is_portion or _fills(asked) else DOUBTFUL)
        yield found.at_most(NEAR) if found <= GENERAL and not is_portion else found


def _unpacked(words: Words) -> tuple[Words, Trait]:
    """What a package or a portion is of, and the traits of the word for it."""
    english = lexicon()
    traits = english.entry(english.key(words[-1:])).traits
    return words[:-1] if traits & (Trait.CONTAINER | Trait.PACKAGE | Trait.PORTION) else (), traits


def _fills(content: Words) -> bool:
    entry = lexicon().known(content)
    if entry.traits & Trait.MATERIAL:
        return False
    return not entry.concrete or bool(entry.traits & (Trait.CONTENT | Trait.ANIMAL))


def _is_substance(entry: Entry) -> bool:
    return entry.traits & (Trait.CONTENT | Trait.FOOD | Trait.MATERIAL) == Trait.CONTENT


def _by_part(said: Words, label: Words) -> Iterator[Match]:
    """Names that share only a word, or a sound."""
    english = lexicon()
    names, terms = ([english.key((word,)) for word in each] for each in (said, label))
    asked, seen = english.known(said), english.known(label)
    alike = _alike(asked, seen) or bool(asked.traits & seen.traits & Trait.PORTABLE)
    if set(names) <= set(terms):
        if names[-1] == terms[-1]:  # "dog" for a hot dog
            yield DOUBTFUL
        elif _is_substance(asked) and _is_substance(seen):  # "bleach" for a bleach cleanser
            yield CONTENT
        else:
            yield NEAR if alike else DOUBTFUL
    elif set(terms) <= set(names) and alike:  # "cup holder" for a cup
        yield DOUBTFUL
    elif unspaced(names[-1]) and unspaced(terms[-1]):
        short, long = sorted((names[-1], terms[-1]), key=len)
        if short in long:
            yield CONTENT if long.endswith(short) and len(short) > 1 else DOUBTFUL
    elif english.singular(names[-1]) == english.singular(terms[-1]):
        if names[-1] != terms[-1]:  # "glasses" may be several of a glass
            plural = terms[-1] + ("es" if terms[-1].endswith(TAKES_ES) else "s")
            yield SPECIFIC if names == [plural] else DOUBTFUL
    elif sounds_like("".join(said), "".join(label)) or sounds_like(said[-1], label[-1]):
        yield DOUBTFUL
