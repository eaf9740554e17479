"""The ways to take a spoken name: as it is, by a user's synonyms, and with its typos mended."""

from functools import lru_cache

from fusion_nodes.language.appearance import Said
from fusion_nodes.language.kinship import SAME, SYNONYM, Match
from fusion_nodes.language.labels import Words, joined, read_name
from fusion_nodes.language.lexicon import CACHED, Trait, lexicon
from fusion_nodes.language.spelling import corrected
from fusion_nodes.language.synonyms import adjectives_of, replaced, table_of
from fusion_nodes.language.text import words_of

_MAX_WORDS = 12  # of a name, and of its qualities


@lru_cache(CACHED)
def wordings(name: Words, qualities: Words, synonyms: tuple[str, ...]) -> tuple[Said, ...]:
    name, qualities = (tuple(words_of(" ".join(each)))[-_MAX_WORDS:] for each in (name, qualities))
    # Adjectives are always replaced, or "rote" would pass as a word that cannot be checked.
    name, qualities = (replaced(each, adjectives_of(synonyms))[0] for each in (name, qualities))
    colours = lexicon().colours
    qualities = tuple(hue if (hue := corrected(each)) in colours else each for each in qualities)
    ways = [_said(name, qualities, SAME)]
    for meant in replaced(qualities + name, table_of(synonyms)):
        if meant != qualities + name:
            ways.append(_said(meant, (), SAME) if name else _said((), meant, SAME))
    mended = tuple(map(corrected, name))
    if mended != name:
        ways.append(_said(mended, qualities, SYNONYM))
    return tuple(dict.fromkeys(ways))


def _said(name: Words, qualities: Words, limit: Match) -> Said:
    english = lexicon()
    name, qualities = joined(name), joined(qualities)
    words = frozenset(map(english.quality, qualities + name))
    last = english.entry(english.key(name[-1:])).traits
    if last & Trait.VAGUE and not (last & Trait.PORTION and name[1:]):
        name = name[:-1]  # "the red thing", "the knife thing"
        if all(map(english.describes, name)):
            name, qualities = (), qualities + name
    elif name and english.singular(name[-1]) in english.colours:  # "the reds"
        name = (*name[:-1], english.singular(name[-1]))
    return Said(read_name(name, qualities, english), words, limit)
