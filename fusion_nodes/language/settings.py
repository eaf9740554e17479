"""The settings for a user's own words."""

from dataclasses import dataclass

from fusion_nodes.language.lexicon import lexicon
from fusion_nodes.language.phrases import Phrases, Table
from fusion_nodes.language.text import words_of
from fusion_nodes.settings.declare import FIRST, named_values, setting

ADDRESS = ("robot",)
STOP_WORDS = ("stop", "halt", "freeze", "abort")
PROHIBITIONS = ("don't", "dont", "do not", "never")


def _besides(shipped: tuple[str, ...]) -> str:
    return f"besides: {', '.join(shipped)}."


@dataclass(frozen=True)
class Words:
    """These extend the English that is shipped, and win where they differ from it."""

    address: tuple[str, ...] = setting((), f"Names for the robot, {_besides(ADDRESS)}", tier=FIRST)
    wake: tuple[str, ...] = setting(
        (), "If any are listed, a request must hold one. Answers need not.", tier=FIRST
    )
    stop: tuple[str, ...] = setting(
        (), f"Words that give a STOP decision at once, {_besides(STOP_WORDS)}", live=False
    )
    prohibition: tuple[str, ...] = setting(
        (),
        f"Words for 'don't', which cancel a stop word straight after them, "
        f"{_besides(PROHIBITIONS)}",
        live=False,
    )
    meanings: tuple[str, ...] = setting(
        (), "Other words for English ones, as 'not: nicht, kein'.", check=named_values
    )
    filler: tuple[str, ...] = setting((), "Words to skip.")

    def phrases(self, actions: Table = (), synonyms: tuple[str, ...] = ()) -> Phrases:
        meanings = [*_foreign(_table(synonyms)), *_table(self.meanings)]
        more = [("", self.filler), ("don't", self.prohibition)]
        table = tuple((english, own) for english, own in more + meanings if own)
        return Phrases(ADDRESS + self.address + self.wake, actions=actions, meanings=table)


def _table(entries: tuple[str, ...]) -> Table:
    pairs = named_values(entries).items()
    return tuple((key, tuple(each.strip() for each in own.split(","))) for key, own in pairs)


def _foreign(synonyms: Table) -> Table:
    """Other languages' words for English labels. The reader is surer of a word that it knows.

    A word for a colour means that colour, even if English has it too, as with "rote".
    """

    def is_english(text: str) -> bool:
        return all(map(lexicon().is_english, words_of(text)))

    return tuple(
        (label, tuple(each for each in own if label in lexicon().colours or not is_english(each)))
        for label, own in synonyms
        if is_english(label)
    )
