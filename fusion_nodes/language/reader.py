"""Reads a transcript as scored commands, with the shipped network and a user's own phrases."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

from fusion_nodes.language.assembly import Assembly
from fusion_nodes.language.command import Act, Command, Step
from fusion_nodes.language.phrases import Phrases, Token, Translator
from fusion_nodes.language.tagger import MAX_TOKENS, Tagged, shipped_tagger
from fusion_nodes.language.tags import Part
from fusion_nodes.language.text import FULL_STOP, PAUSE, tokens_of
from fusion_nodes.language.words import Word, tagged_words

_LEAST_SCORE = 0.02
_ASKED = 0.9  # a reading this sure to be a request may stand
_MAX_CHARACTERS = 320
_UNREAD = 0.6  # what is left of clarity after a word that is not understood, or a text cut short
# A false alarm from these only delays a request, so less than even odds will do.
_CAUTION = 0.4


class _Reading(NamedTuple):
    tagged: Tagged
    words: list[Word]

    @property
    def sureness(self) -> float:
        return prod(word.sureness for word in self.words)

    @property
    def has_own_verb(self) -> bool:
        return any(word.token.action and word.part is Part.VERB for word in self.words)


class Reader:
    """Gives the ways to read any text, best first. It knows nothing of the scene."""

    def __init__(self, phrases: Phrases = Phrases()) -> None:  # noqa: B008 (it is frozen)
        self._phrases = phrases

    @cached_property
    def _translator(self) -> Translator:
        return Translator(self._phrases, shipped_tagger().verbs)

    def read(self, text: str) -> list[Command]:
        said = tokens_of(text[:_MAX_CHARACTERS])
        cut = len(text) > _MAX_CHARACTERS or len(said) > MAX_TOKENS
        said = said[:MAX_TOKENS]
        tokens = self._translator.tokens(said, verbs=False)
        if not tokens:
            return [Command(Act.TALK)]
        tagged, words = reading = self._best_reading(said, tokens)
        assembly = Assembly(map(_with_own_action, words), shipped_tagger().numbers)
        steps = assembly.steps()

        cut |= len(tokens) > MAX_TOKENS  # a phrase's English may be longer than it is
        unread = cut + assembly.loose + sum(word.part is Part.UNREAD for word in words)
        clarity = reading.sureness * (1 - tagged.flags["broken"])
        clarity *= _UNREAD**unread if steps else 0.0

        scores = dict(tagged.acts)
        if tokens[0].english == "no":  # "no, carry on" may be for what was asked, or against it
            scores[Act.AGREEMENT] /= 2
        called = any(word.token.calls and word.part is Part.SKIP for word in words)
        total = max(sum(scores.values()), 1.0)  # rounding may take the sum over 1
        return [
            _command(act, score / total, steps, clarity, tagged.flags, called)
            for act, score in sorted(scores.items(), key=lambda each: -each[1])
            if score > _LEAST_SCORE
        ]

    def _best_reading(self, said: Sequence[str], tokens: Sequence[Token]) -> _Reading:
        """A user's action word may be English, and may be a noun here: "bring the water"."""
        own = [token.english for token in tokens if token.action]
        if not own:
            return _reading(tokens)
        translated = self._translator.tokens(said, verbs=True)
        if not all(word in shipped_tagger().vocabulary for word in own):
            return _reading(translated)
        plain = _reading(tokens)
        asked = plain.tagged.acts[Act.REQUEST] > _ASKED
        understood = asked and any(word.part is Part.VERB for word in plain.words)
        is_final = understood and not plain.has_own_verb
        if is_final or len(tokens) > MAX_TOKENS // 2:  # two readings must take no longer
            return plain
        other = _reading(translated)
        is_surer = other.sureness > plain.sureness and other.tagged.acts[Act.REQUEST] > _ASKED
        is_better = not understood or is_surer
        return other if other.has_own_verb and is_better else plain


def _reading(tokens: Sequence[Token]) -> _Reading:
    if len(tokens) > 1 and tokens[-1].english in (FULL_STOP, PAUSE):
        tokens = tokens[:-1]
    tokens = tokens[:MAX_TOKENS]
    tagged = shipped_tagger().tag([token.english for token in tokens])
    return _Reading(tagged, tagged_words(tokens, tagged.tags))


def _command(
    act: Act,
    score: float,
    steps: tuple[Step, ...],
    clarity: float,
    flags: Mapping[str, float],
    called: bool,
) -> Command:
    has_steps = act in (Act.REQUEST, Act.ANSWER)
    return Command(
        act,
        score,
        steps if has_steps else (),
        clarity if has_steps else 1.0,
        objects=act is Act.OBJECTION or (has_steps and flags["objects"] > 0.5),
        addressed=called or flags["addressed"] > 0.5,
        likewise=act is Act.ANSWER and flags["likewise"] > 0.5,
        deferred=flags["deferred"] > _CAUTION,
        for_another=not called and flags["for_another"] > _CAUTION,
    )


def _with_own_action(word: Word) -> Word:
    return word._replace(actions={word.token.action: 1.0}) if word.token.action else word
