"""Learns what people call things, from requests whose targets are known."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, groupby, pairwise
from math import inf
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.language.labels import Words, read_name
from fusion_nodes.language.lexicon import Kind, Lexicon, Trait, Usage
from fusion_nodes.language.text import MARKS, tokens_of, words_of

_ARTICLES = frozenset(["the", "a", "an", "some", "my", "your", "this", "that"])
_BREAKS = frozenset(
    [
        "the",
        "a",
        "an",
        "and",
        "or",
        "then",
        "that",
        "that's",
        "which",
        "is",
        "are",
        "it",
        "its",
        "from",
        "on",
        "in",
        "off",
        "out",
        "at",
        "to",
        "into",
        "onto",
        "inside",
        "with",
        "by",
        "near",
        "next",
        "behind",
        "under",
        "above",
        "below",
        "between",
        "beside",
        "closest",
        "nearest",
        "furthest",
        "farthest",
        "up",
        "down",
        "back",
        "there",
        "for",
        "over",
        "located",
        "sitting",
        "laying",
        "lying",
        "containing",
        "please",
        "underneath",
        "beneath",
        "atop",
        "across",
        "against",
        "left",
        "right",
        "'s",
        "you",
    ]
).union(MARKS)
_PACKAGE = Trait.CONTAINER | Trait.PORTION
_PLACINGS = frozenset(["on", "in", "into", "onto", "inside"])

_MIN_WRITERS, _MIN_SHARE = 3, 0.015
_COMMON_SHARE = 0.15  # for a name that nothing else ties to the label
_SLIP_SHARE = 0.04  # below which another thing's name is only a writer's mistake
_FEW_MENTIONS = 3  # a writer with fewer of a label counts in proportion


class Mention(NamedTuple):
    writer: str
    label: str
    nouns: Words


def learn_usage(
    english: Lexicon, data: Path, defining: Callable[[str], set[str]]
) -> dict[str, dict[str, Usage]]:
    """By label, the names that several writers gave it. `defining` gives a word's definition."""
    corpora = [list(_steps(english, data)), list(_commands(english, data))]
    each_corpus = [_shares(mentions, english) for mentions in corpora]
    highest: dict[str, dict[str, float]] = defaultdict(dict)
    for shares in each_corpus:
        for label, names in shares.items():
            for name, share in names.items():
                highest[label][name] = max(share, highest[label].get(name, 0.0))
    judge = _Judge(english, dict(highest), list(chain(*corpora)), defining)
    usage: dict[str, dict[str, Usage]] = defaultdict(dict)
    for label, names in highest.items():
        for name in names:
            share = fmean(each[label].get(name, 0.0) for each in each_corpus if label in each)
            if found := judge.usage(name, label, round(share, 3)):
                usage[label][name] = found
    return usage


class _Judge:
    """Writers mistake what they see, so a name counts only if it could be the same thing's."""

    def __init__(
        self,
        english: Lexicon,
        shares: dict[str, dict[str, float]],
        mentions: list[Mention],
        defining: Callable[[str], set[str]],
    ) -> None:
        self._english, self._shares, self._defining = english, shares, defining
        self._words = {
            english.key(each.nouns): tuple(english.key((word,)) for word in each.nouns)
            for each in sorted(mentions, key=lambda each: len(each.nouns))
        }

    def usage(self, name: str, label: str, mean_share: float) -> Usage | None:
        """None for a mere mistake."""
        english, share = self._english, self._shares[label][name]
        words, own = self._words[name], self._words.get(label, (label,))
        said, seen = english.known(words), english.known(own)
        if name == label or self._steps_apart(name, label) == 0 or set(words) < set(own):
            return Usage(mean_share, True)
        if said.traits & Trait.VAGUE or (said.kind is Kind.OTHER and not said.senses):
            return None
        if said.traits & seen.traits & Trait.FOOD:
            return None
        if said.kind is not seen.kind and share < _COMMON_SHARE:
            return None
        same_head = words[-1] == own[-1]
        holds = own[1:] and seen.kind is Kind.THING and english.has(words[0], Trait.CONTENT)
        if holds and words[0] != own[0] and (same_head or not words[1:]):
            # Writers cannot tell salt from pepper in a picture, but a label can.
            return Usage(0.0, False)
        tied = share >= _SLIP_SHARE and (same_head or words[-1] in self._defining(label))
        if not self._is_anothers(name, label):
            return Usage(mean_share, tied or share >= _COMMON_SHARE)
        mutual = self._shares.get(name, {}).get(label, 0.0) >= _COMMON_SHARE
        same_kind = share >= _COMMON_SHARE and (tied or mutual)
        return Usage(mean_share, same_kind) if share >= _SLIP_SHARE else None

    def _is_anothers(self, name: str, label: str) -> bool:
        """Whether writers also gave the name to something that it suits better."""
        apart = self._steps_apart(name, label)
        return name in self._shares or any(
            name in names
            and (name in self._words.get(other, ())[:-1] or self._steps_apart(name, other) < apart)
            for other, names in self._shares.items()
            if other != label
        )

    def _steps_apart(self, one: str, other: str) -> float:
        english = self._english
        up, down = (
            [
                english.ancestors(sense)
                for sense, share in english.entry(key).senses.items()
                if share == 1
            ]
            for key in (one, other)
        )
        return min(
            (a[top] + b[top] for a in up for b in down for top in a if top in b), default=inf
        )


def _shares(mentions: list[Mention], english: Lexicon) -> dict[str, dict[str, float]]:
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for writer, label, nouns in mentions:
        counts[label][writer][english.key(nouns)] += 1
    shares = {}
    for label, writers in counts.items():
        votes, users = defaultdict[str, float](float), Counter[str]()
        for names in writers.values():
            users.update(names.keys())
            for name, count in names.items():
                votes[name] += count / max(names.total(), _FEW_MENTIONS)
        total = sum(votes.values())
        shares[label] = {
            name: round(vote / total, 3)
            for name, vote in votes.items()
            if users[name] >= _MIN_WRITERS and vote >= _MIN_SHARE * total
        }
    return shares


def _steps(english: Lexicon, data: Path) -> Iterator[Mention]:
    """ALFRED's steps name what is moved first, and then where it goes."""
    for row in _rows(data / "alfred_steps"):
        if row["step"] not in ("PickupObject", "PutObject", "ToggleObject"):
            continue
        tokens = tokens_of(row["text"])
        phrases = list(_phrases(tokens, english))
        if "and" in tokens or "," in tokens or not phrases:
            continue
        labels = [english.key((each,)) for each in row["things"]]
        yield Mention(row["group"], labels[0], phrases[0][1])
        if labels[1:] and phrases[1:] and phrases[1][0] in _PLACINGS and "with" not in tokens:
            yield Mention(row["group"], labels[1], phrases[1][1])


def _commands(english: Lexicon, data: Path) -> Iterator[Mention]:
    """HuRIC's target is the phrase that is its label, or else the first that is no other's."""
    for row in _rows(data / "huric"):
        labels = {
            each["id"]: english.key(tuple(words_of(next(iter(each["labels"])))))
            for each in row["objects"]
        }
        if (label := labels.get(row.get("target"))) is None:
            continue
        phrases = _phrases(tokens_of(row["cues"][0]["nbest"][0]["text"]), english)
        names = {english.key(nouns): nouns for _, nouns in phrases}
        free = (nouns for key, nouns in names.items() if key not in labels.values())
        if nouns := names.get(label) or next(free, ()):
            yield Mention(row["group"], label, nouns)


def _phrases(tokens: list[str], english: Lexicon) -> Iterator[tuple[str, Words]]:
    """Each noun phrase after the verb, with the word that leads to it."""
    link = ""
    kept = [word for last, word in pairwise(tokens) if last != "of" or word not in _ARTICLES]
    for is_break, group in groupby(kept, _BREAKS.__contains__):
        words = tuple(group)
        if is_break:
            link = next((word for word in reversed(words) if word not in _ARTICLES), "")
            continue
        if "of" in words and not english.has(
            english.key(words[: words.index("of")][-1:]), _PACKAGE
        ):
            continue  # "the top of the desk" names a part
        nouns = read_name(words, (), english).nouns
        if nouns:
            yield link, nouns


def _rows(folder: Path) -> Iterator[dict[str, Any]]:
    path = folder / "train.jsonl.gz"
    if not path.is_file():
        raise BadInput(f"{path} is missing. Give the folder that holds {folder.name}.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
