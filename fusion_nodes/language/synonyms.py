"""A user's other words for labels, from lines such as "cup: mug, beaker"."""

from collections.abc import Mapping
from functools import lru_cache

from fusion_nodes.language.labels import Words, split
from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.text import words_of

type Synonyms = Mapping[str, list[Words]]  # by a synonym's key, the labels that it stands for

_MAX_WAYS = 16


@lru_cache(16)
def table_of(lines: tuple[str, ...]) -> Synonyms:
    table: dict[str, list[Words]] = {}
    for line in lines:
        label, _, others = line.partition(":")
        for words in filter(None, map(words_of, others.split(","))):
            table.setdefault(lexicon().key(tuple(words)), []).append(split(label))
    return table


@lru_cache(16)
def adjectives_of(lines: tuple[str, ...]) -> Synonyms:
    """The synonyms that stand only for a colour or another quality."""
    return {
        key: labels
        for key, labels in table_of(lines).items()
        if all(_is_adjective(word) for label in labels for word in label)
    }


def replaced(words: Words, table: Synonyms) -> list[Words]:
    """Each way to put labels in place of the synonyms among the words, the longest first."""
    if not table:
        return [words]
    tails: dict[int, list[Words]] = {len(words): [()]}
    for start in reversed(range(len(words))):
        ways = [
            label + tail
            for end in range(len(words), start, -1)
            for label in table.get(lexicon().key(words[start:end]), ())
            for tail in tails[end]
        ]
        tails[start] = (ways or [(words[start], *tail) for tail in tails[start + 1]])[:_MAX_WAYS]
    return tails[0]


def _is_adjective(word: str) -> bool:
    english = lexicon()
    return word in english.colours or (english.describes(word) and not english.entry(word).concrete)
