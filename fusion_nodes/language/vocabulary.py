"""Finds the row of the network's word vectors for any word."""

from collections.abc import Iterator, Sequence

import regex

UNHEARD = "unk"  # what is left of a recogniser's "[unk]"
_ENDINGS = ("ing", "ed", "ly", "est", "s", "")
_NUMBER, _CHARACTER = "<number>", "<character>"
STAND_INS = (_NUMBER, _CHARACTER, *(f"<{ending}>" for ending in _ENDINGS))

_SHORTEST_SLIP, _LONGEST_SLIP = 3, 14  # letters
_CHARACTER_WORD = regex.compile(r"\P{ASCII}\p{M}*")


class Vocabulary:
    """The words come commonest first. Slips are looked for among the first `common`."""

    def __init__(self, words: Sequence[str], common: int) -> None:
        self.words, self.common = words, common
        self._rows = {word: row for row, word in enumerate(words)}
        self._shortened: dict[str, int] = {}
        for row, word in enumerate(words[:common]):
            if word.isalpha() and len(word) > _SHORTEST_SLIP:
                for form in (word, *_less_a_letter(word)):
                    self._shortened.setdefault(form, row)

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def row(self, word: str) -> int:
        """An unknown word reads as a common one that it is a slip for, or else by its shape."""
        if (row := self._rows.get(word)) is not None:
            return row
        if word.isascii() and word.isalpha() and _SHORTEST_SLIP <= len(word) <= _LONGEST_SLIP:
            forms = (word, *_less_a_letter(word))
            near = [self._shortened[form] for form in forms if form in self._shortened]
            if slips := [row for row in near if _is_slip(word, self.words[row])]:
                return min(slips)
        return self._rows[_stand_in(word)]


def _less_a_letter(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))


def _is_slip(written: str, meant: str) -> bool:
    """Given that the two are the same but for one letter each."""
    if len(written) != len(meant) or sorted(written) == sorted(meant):
        return True
    return sum(one != other for one, other in zip(written, meant, strict=True)) == 1


def _stand_in(word: str) -> str:
    if word.isdecimal():
        return _NUMBER
    if _CHARACTER_WORD.fullmatch(word):
        return _CHARACTER
    return f"<{next(ending for ending in _ENDINGS if word.endswith(ending))}>"
