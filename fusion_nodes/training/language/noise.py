"""Rewrites a sentence as a hesitant speaker, a typist or a recogniser would."""

from dataclasses import replace
from random import Random
from string import ascii_lowercase

from fusion_nodes.language.tags import Part
from fusion_nodes.language.text import FULL_STOP, MARKS, PAUSE
from fusion_nodes.language.vocabulary import UNHEARD
from fusion_nodes.training.language.templates import Sentence, Tags

_FILLERS = ("um", "uh", "er", "erm", "uh", "um", "hmm", "ah", "like", "you know", "umm")
_ARTICLES = ("the", "a", "an")
_OPEN_PARTS = (Part.NAME, Part.CONTENT, Part.QUALITY)
_SKIPPED: Tags = {"part": Part.SKIP}

type Tagged = list[tuple[str, Tags]]


def roughened(sentence: Sentence, random: Random) -> Sentence:
    tags = sentence.tags or [_SKIPPED] * len(sentence.words)
    tagged = list(zip(sentence.words, tags, strict=True))
    for chance, change in _CHANGES:
        if tagged and random.random() < chance:
            tagged = change(tagged, random) or tagged
    tagged = _tidied(tagged)
    return replace(
        sentence,
        words=[word for word, _ in tagged],
        tags=[tags for _, tags in tagged] if sentence.tags else [],
    )


def _tidied(tagged: Tagged) -> Tagged:
    """Marks as tokens_of gives them, without the last full stop, which the reader drops."""
    kept: Tagged = []
    for word, tags in tagged:
        if word not in MARKS:
            kept.append((word, tags))
        elif kept and kept[-1][0] not in MARKS:
            kept.append((word, _SKIPPED))
    return kept[:-1] if kept and kept[-1][0] in (FULL_STOP, PAUSE) else kept


def _inserted(tagged: Tagged, random: Random, words: str, tags: Tags = _SKIPPED) -> Tagged:
    at = random.randrange(len(tagged) + 1)
    at += at < len(tagged) and tagged[at][0].startswith("'")
    return [*tagged[:at], *((word, tags) for word in words.split()), *tagged[at:]]


def _hesitate(tagged: Tagged, random: Random) -> Tagged:
    filler = random.choice(_FILLERS)
    return _inserted(tagged, random, random.choice((filler, f", {filler} ,")))


def _pause(tagged: Tagged, random: Random) -> Tagged:
    return _inserted(tagged, random, random.choice((PAUSE, PAUSE, PAUSE, FULL_STOP)))


def _repeat(tagged: Tagged, random: Random) -> Tagged:
    at = random.randrange(len(tagged))
    again = [(word, _SKIPPED) for word, _ in tagged[at : at + random.choice((1, 1, 2))]]
    between = random.choice(("", "", ",", "uh", ", um ,")).split()
    return [*tagged[:at], *again, *((word, _SKIPPED) for word in between), *tagged[at:]]


def _garble(tagged: Tagged, random: Random) -> Tagged:
    word = random.choice((UNHEARD, _foreign_word(random)))
    # Beside a name, an unknown word is more likely to be a part of it.
    changed = _inserted(tagged, random, word, {"part": Part.UNREAD})
    at = next(at for at, (each, _) in enumerate(changed) if each == word)
    beside = [tags["part"] for _, tags in changed[max(at - 1, 0) : at + 2]]
    return tagged if word != UNHEARD and set(beside) & set(_OPEN_PARTS) else changed


def _drop_articles(tagged: Tagged, random: Random) -> Tagged:
    kept: Tagged = []
    opening: Tags = {}
    for word, tags in tagged:
        if word in _ARTICLES and random.random() < 0.8:
            opening = {"opens": tags["opens"]} if "opens" in tags else opening
        elif tags["part"] is Part.SKIP:
            kept.append((word, tags))
        else:
            kept.append((word, {**tags, **opening}))
            opening = {}
    return kept


def _drop_apostrophes(tagged: Tagged, _: Random) -> Tagged:
    kept: Tagged = []
    for word, tags in tagged:
        if word.startswith("'") and kept:
            kept[-1] = (kept[-1][0] + word[1:], kept[-1][1])
        else:
            kept.append((word, tags))
    return kept


def _drop_marks(tagged: Tagged, _: Random) -> Tagged:
    return [(word, tags) for word, tags in tagged if word not in MARKS]


def _mistype(tagged: Tagged, random: Random) -> Tagged:
    at = random.randrange(len(tagged))
    word, tags = tagged[at]
    if len(word) < 4:
        return tagged
    cut = random.randrange(1, len(word) - 1)
    one, other = word[cut], word[cut + 1]
    slip = random.choice((other, other + one, one + one + other, random.choice("aeiorst") + other))
    return [*tagged[:at], (word[:cut] + slip + word[cut + 2 :], tags), *tagged[at + 1 :]]


def _foreign_word(random: Random) -> str:
    return "".join(random.choices(ascii_lowercase, k=7)) + random.choice(("", "", "", "", "s"))


def _make_foreign(tagged: Tagged, random: Random) -> Tagged:
    """Names and qualities become unknown words, so that they are known by their place alone."""
    share, unspaced = random.choice((0.4, 1.0)), random.random() < 0.2
    changed: Tagged = []
    for word, tags in tagged:
        if tags["part"] not in _OPEN_PARTS or random.random() > share:
            changed.append((word, tags))
        elif unspaced:
            rest = {key: value for key, value in tags.items() if key != "opens"}
            changed += [("字", each) for each in [tags] + [rest] * random.randrange(3)]
        else:
            changed.append((_foreign_word(random), tags))
    return changed


_CHANGES = (
    (0.07, _make_foreign),
    (0.07, _drop_articles),
    (0.04, _repeat),
    (0.07, _hesitate),
    (0.02, _hesitate),
    (0.05, _mistype),
    (0.02, _garble),
    (0.12, _drop_apostrophes),
    (0.45, _drop_marks),
    (0.09, _pause),
)
