"""Reading a transcript: whether it asks for something, and how it describes the thing.

Only forms that are known to be requests are clear. What might be one is vague, and gets a question.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from fusion_nodes.cues.lexicon import Lexicon, Token
from fusion_nodes.cues.noun_phrases import (
    LABELS,
    NEGATIONS,
    OPENERS,
    PRONOUNS,
    Description,
    NounPhrases,
)
from fusion_nodes.cues.vocabulary import Vocabulary

_VERBS = ("verb", "request")
_TAKES_BACK = ("no", "cancel", "correction")
_ASIDES = ("pause", "filler", "polite", "address", "wake", "yes")
_UNFINISHED = (*NEGATIONS, *_VERBS, "article", "link", "speaker", "modal", "pause")
_MAY_BE_NOUNS = (*_VERBS, "modal", "others", "address")


@dataclass
class Reading:
    wanted: list[Description] = field(default_factory=list)  # alternatives
    unwanted: list[Description] = field(default_factory=list)
    request: str = ""  # the role of the word that asked: verb or request
    action: str = ""
    asks: bool = False
    answers: bool = False  # it could be the answer to a question
    agrees: bool = False
    declines: bool = False
    takes_back: bool = False  # said alone, it objects to what went before
    vague: bool = False  # it may not be meant now, or not for the thing that it seems to name

    @property
    def refers(self) -> bool:
        return bool(self.wanted or self.unwanted)

    @property
    def says_something(self) -> bool:
        """Unlike "please" and "thank you"."""
        return self.refers or self.takes_back or self.asks or self.vague

    @property
    def is_a_bare_place(self) -> bool:
        bare = [each.places and not (each.head or each.determined) for each in self.wanted]
        return any(bare) and not self.takes_back


def read(text: str, lexicon: Lexicon, vocabulary: Vocabulary) -> Reading:
    tagged = list(lexicon.tag(text, vocabulary))
    tokens = list(_in_context(tagged))
    roles = [token.role for token in tokens]
    reading = Reading()
    # In "the cup, no, the bowl", what follows replaces what was said.
    cuts = [at for at, role in enumerate(roles) if role in _TAKES_BACK]
    for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True):
        kept = reading if start >= 0 and roles[start] != "cancel" else Reading()
        reading = _statement(_trimmed(tokens[start + 1 : end]), kept)
        reading.declines |= (
            start >= 0 and roles[start] != "correction" and not (reading.wanted or reading.unwanted)
        )
    if roles and roles[-1] in NEGATIONS:  # "give me the cup, don't"
        reading = Reading(declines=True)
    said = [token.role for token in tagged]
    holds = [role for role in said if role not in _ASIDES][-1:] == ["hold"]
    # Recognisers that write no commas make "no, blue" and "no blue" alike.
    reading.vague |= holds or said.count("no") > roles.count("no")
    negates = any(role in NEGATIONS for role in roles)
    reading.takes_back = bool(cuts) or "hold" in said or (negates and not reading.request)
    only_yes = set(roles) <= {"speaker", "pause"}  # "yes, I do"
    reading.agrees = "yes" in said and not (cuts or holds) and (reading.answers or only_yes)
    reading.asks &= not reading.declines and bool(
        reading.request or "choice" not in said or "polite" in said
    )
    reading.answers |= reading.asks or reading.agrees or reading.declines
    reading.asks &= not lexicon.needs_wake_word or any(token.role == "wake" for token in tagged)
    return reading


def _in_context(tagged: Sequence[Token]) -> Iterator[Token]:
    """Drops what changes nothing, and settles the words whose part depends on their neighbours."""
    tokens = [
        token for token in tagged if token.role not in ("filler", "wake", "yes", "hold", "choice")
    ]
    previous, pause = "pause", None
    for token, following in zip(tokens, [*tokens[1:], Token("pause")], strict=True):
        role, then = token.role, following.role
        ends_phrase = then in ("pause", "polite", "link")
        if role in _MAY_BE_NOUNS and (
            previous == "article" or (previous == "demonstrative" and ends_phrase)
        ):
            token = Token("unknown", token.values)  # "a hand", "that can"
        elif role == "contrast" and previous in (*LABELS, *PRONOUNS) and then in OPENERS:
            token = Token("negation")  # "any cup but the red one"
        elif role == "no" and then in LABELS:
            token = Token("negation")  # "no cups", unlike "no, the cup"
        elif role in ("pause", "polite", "contrast"):
            # A hesitation ends nothing: "don't, uh, bring it".
            pause = (
                Token("pause")
                if previous not in _UNFINISHED
                or (role != "pause" and previous in ("speaker", "modal"))
                else pause
            )
            continue
        elif role == "address" or (role == "recipient" and previous not in _VERBS):
            continue
        if pause:
            yield pause
        previous, pause = token.role, None
        yield token


def _trimmed(tokens: list[Token]) -> list[Token]:
    return tokens[1:] if tokens and tokens[0].role == "pause" else tokens


def _statement(tokens: list[Token], before: Reading) -> Reading:
    """`before` is what was taken back. Its verb still holds."""
    reading = Reading(request=before.request, action=before.action)
    verbs = [at for at, token in enumerate(tokens) if token.role in _VERBS]
    if verbs:
        _clauses(tokens, verbs, reading)
    else:
        _without_verb(tokens, reading)

    reading.wanted = [each for each in reading.wanted if each.describes] or reading.wanted
    excluded = [each for each in reading.unwanted if each.terms or each.places]
    # "Not that one" rules out something that the words do not identify.
    rejects = any(each.unknown or each not in excluded for each in reading.unwanted)
    reading.unwanted = excluded
    reading.declines = rejects and not (reading.wanted or excluded)
    reading.vague |= rejects or (bool(reading.request) and not (reading.wanted or excluded))
    if verbs:
        reading.asks &= bool(reading.wanted) or reading.request == "verb"
    return reading


def _without_verb(tokens: list[Token], reading: Reading) -> None:
    is_reply = bool(tokens) and tokens[0].role in ("copula", "relative")  # "it's the red one"
    phrases = NounPhrases(tokens[is_reply:], after_verb=bool(reading.request))
    if not phrases.is_everything and not reading.request:
        reading.wanted, reading.unwanted = _mentioned(tokens)
        reading.vague = any(token.role not in ("speaker", "pause") for token in tokens)
        return
    reading.wanted, reading.unwanted, reading.vague = (
        phrases.wanted,
        phrases.unwanted,
        phrases.several,
    )
    names = any(each.terms or each.determined for each in phrases.wanted)
    reading.asks = names and not is_reply
    reading.answers = names or any(
        each.terms or each.places for each in phrases.wanted + phrases.unwanted
    )


def _clauses(tokens: list[Token], verbs: list[int], reading: Reading) -> None:
    *earlier, lead = _between_pauses(tokens[: verbs[0]])
    if (
        lead
        and (opening := NounPhrases(lead)).is_everything
        and not opening.rest
        and lead[-1].role in (*LABELS, *PRONOUNS)
    ):
        earlier, lead = [*earlier, lead], []
    for part in earlier:  # "the red cup, give it to me"
        if (opening := NounPhrases(part)).is_everything:
            reading.wanted += opening.wanted
            reading.unwanted += opening.unwanted
        elif _casts_doubt(part):
            reading.vague = True

    mood = ""
    for at, end in zip(verbs, [*verbs[1:], len(tokens)], strict=True):
        verb, body = tokens[at], tokens[at + 1 : end]
        for_speaker = bool(body) and body[0].role == "recipient"
        mood = _mood([token.role for token in lead], verb.role, for_speaker, mood)
        phrases = NounPhrases(body[for_speaker:], after_verb=True)
        if mood == "forbids":
            reading.unwanted += phrases.wanted
        elif mood != "tells":
            reading.wanted += phrases.wanted
            reading.unwanted += phrases.unwanted
            reading.asks, reading.action = True, verb.action or reading.action
            reading.request = "verb" if reading.action else "request"
            reading.vague |= (
                mood == "may ask"
                or phrases.several
                or phrases.skipped
                or (not for_speaker and _is_a_subject(body, phrases.rest))
                or any(each.role == "condition" for each in phrases.rest)
            )
        follows_on = not body or body[-1].role in ("conjunction", "alternative")
        lead = [Token("conjunction")] if follows_on else _between_pauses(phrases.rest)[-1]

    mentioned, _ = _mentioned([token for token in tokens if token.role not in NEGATIONS])
    if not reading.asks:
        reading.wanted, reading.vague = _mentioned(tokens)[0], True
    elif (
        mentioned
        and all(each.head == "anaphor" and not each.describes for each in reading.wanted)
        and reading.wanted
    ):
        # "I can't reach the bowl, can you get it"
        reading.wanted, reading.unwanted, reading.vague = mentioned, [], True


def _mood(lead: list[str], verb: str, for_speaker: bool, previous: str) -> str:
    """Whether a verb asks, may ask, tells or forbids, from the words since the last pause."""
    if any(role in NEGATIONS for role in lead):
        return "forbids"
    if previous and lead and lead[0] in ("conjunction", "link") and len(lead) == 1:
        return previous  # "don't try to take it", "I want you to bring it"
    if lead in ([], ["conjunction"]) or (
        verb == "request" and set(lead) <= {"speaker", "modal", "conjunction"}
    ):
        return "asks"
    if {"others", "condition"} & set(lead) or lead[-1] in ("speaker", "copula"):
        return "tells"
    if lead[-1] == "link":
        return "may ask" if for_speaker else "tells"  # "John forgot to take it"
    if lead[-1] == "modal":
        return "may ask" if len(lead) == 1 else "tells"  # "you can take it", "Mary can take it"
    if for_speaker and lead != ["unknown"]:  # which may be someone else's name
        return "asks"  # "I'm thirsty give me the cup"
    return "tells" if "speaker" in lead else "may ask"


def _is_a_subject(body: list[Token], rest: list[Token]) -> bool:
    """As in "getting the bowl was hard", unlike "get the bowl, it's empty"."""
    before = body[: len(body) - len(rest)]
    return bool(before and rest) and rest[0].role == "copula" and before[-1].role != "pause"


def _casts_doubt(part: list[Token]) -> bool:
    """As "when I say go", "never ever" and "John" do on a request that follows them."""
    roles = {token.role for token in part}
    return (
        (len(part) == 1 and roles == {"unknown"})
        or bool(roles & {"condition", "others"})
        or bool(roles & set(NEGATIONS) and not roles & set(OPENERS))
    )


def _between_pauses(tokens: list[Token]) -> list[list[Token]]:
    """The last is empty if the tokens end in a pause."""
    parts = [
        list(part)
        for is_pause, part in groupby(tokens, lambda token: token.role == "pause")
        if not is_pause
    ]
    return parts if tokens and tokens[-1].role != "pause" else [*parts, []]


def _mentioned(tokens: list[Token]) -> tuple[list[Description], list[Description]]:
    """The labels in talk that is not understood, before and after any negation."""
    cut = next((at for at, token in enumerate(tokens) if token.role in NEGATIONS), len(tokens))
    sides = (
        [term for token in side if token.role in LABELS for term in token.values]
        for side in (tokens[:cut], tokens[cut:])
    )
    wanted, unwanted = (
        [Description(list(dict.fromkeys(terms)), head="pronoun")] if terms else []
        for terms in sides
    )
    return wanted, unwanted
