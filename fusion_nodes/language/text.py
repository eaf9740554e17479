"""Text in any script as words, so that spellings which sound the same compare equal."""

from unicodedata import normalize

import regex

PAUSE, FULL_STOP, QUESTION_MARK = MARKS = ",", ".", "?"

_UNSPACED = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# In these scripts writers and recognisers drop accents freely. In others a mark is a letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_INITIALS = regex.compile(r"\b(?:\p{L}\.)+\p{L}\b\.?")
_NOISES = regex.compile(r"\[(?!unk\])[^\[\]]{0,40}\]|<(?!unk>)[^<>]{0,40}>")  # "[laughter]"
_TOKENS = regex.compile(
    rf"""(?P<word>[[{_UNSPACED}]&&\p{{L}}]\p{{M}}*
        |(?<=\p{{L}})'(?:s|t|d|m|ll|re|ve)\b
        |[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+)
    |(?P<question>[?؟])|(?P<stop>[\p{{Sentence_Terminal}}])
    |(?P<pause>[\p{{Terminal_Punctuation}}()\u2013\u2014]|\s-\s)""",
    regex.VERBOSE | regex.VERSION1,
)
_MARK_OF = {"question": QUESTION_MARK, "stop": FULL_STOP, "pause": PAUSE}


def folded(text: str) -> str:
    """In lower case, and without accents."""
    if text.isascii():
        return text.lower()
    text = normalize("NFKD", text.replace("\u2019", "'")).casefold()
    return normalize("NFC", _ACCENTS.sub("", text))


def tokens_of(text: str) -> list[str]:
    """Words, and one of MARKS for each run of punctuation after a word.

    A script with no spaces gives a word for each character. "Don't" gives "don" and "'t".
    """
    text = folded(text)
    if text.isascii() and text.replace(" ", "").isalnum():  # as most recognisers write
        return text.split()
    text = _INITIALS.sub(lambda found: found[0].replace(".", ""), _NOISES.sub(" ", text))
    tokens: list[str] = []
    for found in _TOKENS.finditer(text.replace("...", PAUSE)):
        if found.lastgroup == "word":
            tokens.append(found[0])
        elif tokens and tokens[-1] not in MARKS:
            tokens.append(_MARK_OF[found.lastgroup])
    return tokens


def words_of(text: str) -> list[str]:
    return [token for token in tokens_of(text) if token not in MARKS]
