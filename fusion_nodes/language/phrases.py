"""A user's own phrases, which extend what the shipped reader knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fusion_nodes.language.command import OTHER_ACTION
from fusion_nodes.language.text import MARKS, tokens_of, words_of

type Table = tuple[tuple[str, tuple[str, ...]], ...]

_AUXILIARIES = "do does did ca wo is are was were has have had should would could must need might"
# As some recognisers write them. The network knows the forms with an apostrophe far better.
_NEGATIONS = frozenset(f"{each}nt" for each in _AUXILIARIES.split())
_ROBOT = "robot"  # the name that the network knows


@dataclass(frozen=True)
class Phrases:
    """Each table gives a meaning, and the phrases that have it."""

    address: tuple[str, ...] = ()  # names for the robot
    actions: Table = ()  # ("bring", ("gib", "hol")); an action that is not built in needs one
    meanings: Table = ()  # English words, ("not", ("nicht", "kein")); "" for words to skip


class Token(NamedTuple):
    english: str  # what the network reads
    said: str  # what a description holds
    span: tuple[float, float]  # shares of the text's words
    action: str = ""  # that the user's phrase names
    calls: bool = False  # it is a name for the robot


class _Meaning(NamedTuple):
    english: Sequence[str] | None = None  # None for the phrase's own words
    action: str = ""
    calls: bool = False


class Translator:
    """Finds a user's phrases in a text, the longest first, and puts English in their place."""

    def __init__(self, phrases: Phrases, verbs: Mapping[str, str]) -> None:
        self._verbs = verbs
        entries = [
            *((said, _Meaning(tokens_of(english))) for english, said in phrases.meanings),
            *((said, _Meaning(action=action)) for action, said in phrases.actions),
            (phrases.address, _Meaning([_ROBOT], calls=True)),
        ]
        self._meanings = {
            words: meaning
            for said, meaning in entries
            for phrase in said
            if (words := tuple(words_of(phrase)))
        }
        self._lengths: dict[str, list[int]] = {}  # by first word
        for words in sorted(self._meanings, key=len, reverse=True):
            lengths = self._lengths.setdefault(words[0], [])
            if len(words) not in lengths:
                lengths.append(len(words))

    def tokens(self, said: Sequence[str], verbs: bool) -> list[Token]:
        """An action's phrase is marked, but is replaced only with `verbs`."""
        places = [at for at, token in enumerate(said) if token not in MARKS]
        words = [said[at] for at in places]
        tokens: list[Token] = []
        start = 0
        while start < len(words):
            length, meaning = self._phrase_at(words, start)
            end = start + length
            own, span = words[start:end], (start / len(words), end / len(words))
            english = own if meaning.english is None else meaning.english
            if own[0] in _NEGATIONS and meaning == _Meaning():
                english = own = [own[0][:-1], "'t"]
            if meaning.action and verbs:
                english = self._verbs.get(meaning.action, self._verbs[OTHER_ACTION]).split()
            kept = " ".join(own) if english is not own and any(meaning[1:]) else ""
            tokens += [Token(each, kept or each, span, *meaning[1:]) for each in english]
            after = places[end - 1] + 1
            if tokens and after < len(said) and said[after] in MARKS:
                tokens.append(Token(said[after], said[after], span))
            start = end
        return tokens

    def _phrase_at(self, words: Sequence[str], start: int) -> tuple[int, _Meaning]:
        for length in self._lengths.get(words[start], ()):
            phrase = tuple(words[start : start + length])
            if phrase in self._meanings:
                return len(phrase), self._meanings[phrase]
        return 1, _Meaning()
