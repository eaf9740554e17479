"""The word lists that requests are read with. English is shipped."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fusion_nodes.cues.keywords import words_of
from fusion_nodes.settings.declare import setting

Phrases = tuple[str, ...]


def _phrases(listed: str, text: str, live: bool = True) -> Any:
    return setting(tuple(filter(None, listed.split(", "))), text, live=live)


@dataclass(frozen=True)
class Words:
    """The longest phrase wins. Where two lists hold the same phrase, the later list does."""

    filler: Phrases = _phrases(
        "me, us, you, um, umm, uh, uhh, er, erm, ah, oh, hmm, hey, hi, well, so, then, now, just, "
        "really, actually, also, again, too, very, kindly, quickly, slowly, carefully, gently, "
        "here, there, over, up, back, side, robot, can, could, would, will, do, 'll, 'd, 've, "
        "thanks, thank you, right now, right away, right here, right there, all right, alright, "
        "for me, to me, to us, sorry, excuse me, maybe, instead, as well, color, colour, colored, "
        "coloured, if you don't mind, no problem, no worries, ok, okay",
        "Words that change nothing. Add the robot's name.",
    )
    polite: Phrases = _phrases(
        "please, can you, could you, would you, will you, why don't you, would you mind, but",
        "Words after which a request may start afresh.",
    )
    request: Phrases = _phrases(
        "want, need, would like, i'd like, we'd like, can i have, could i have, may i have, "
        "can i get, could i get, i'll have, i'll take, let me have, want to have, "
        "would like to have, i'd like to have",
        "Words that ask for a thing without naming an action.",
    )
    speaker: Phrases = _phrases(
        "i, we, im, let me", "Subjects after which an action is the speaker's own, not a request."
    )
    others: Phrases = _phrases(
        "he, she, they, who, someone, somebody, nobody, people, did, does, do you, have you, "
        "why, how, said, says, told, thanks for, thank you for",
        "Words after which nothing in the clause is a request.",
    )
    copula: Phrases = _phrases(
        "is, are, was, were, am, has, had, looks, 's, 'm, 're, it's, it is, this is, what, where",
        "Words that make a statement or a question of a noun phrase.",
    )
    relative: Phrases = _phrases(
        "that is, that's, that are, which is, which are",
        "Words that carry a description on, as in 'the one that is red'.",
    )
    article: Phrases = _phrases(
        "the, a, an, my, your, our, his, her, some, any, another, one of",
        "Words that open a noun phrase.",
    )
    demonstrative: Phrases = _phrases(
        "that, this, those, these", "Words that open a noun phrase, or leave the choice to a ray."
    )
    pronoun: Phrases = _phrases(
        "one, ones, it, them, thing, object, item", "Words that stand for any object."
    )
    conjunction: Phrases = _phrases("or, and, nor", "Words between alternatives.")
    link: Phrases = _phrases(
        "on, in, at, to, of, from, with, for, by, near, next to, beside, behind, under, above, "
        "below, between, into, onto, because, when, while, if, before, after, so that, left of, "
        "right of, nearest to, closest to, nearest the, closest the, farthest from, "
        "furthest from, your left, your right",
        "Words after which a label is a landmark, not the thing wanted.",
    )
    colours: Phrases = _phrases(
        "red, orange, yellow, green, blue, purple, violet, pink, brown, black, white, grey, gray, "
        "silver, gold, beige, turquoise, cyan, magenta",
        "An object labelled with one of these is not of another.",
    )
    left: Phrases = _phrases(
        "left, leftmost, left most, far left, left hand, left of me", "Words for the leftmost."
    )
    right: Phrases = _phrases(
        "right, rightmost, right most, far right, right hand, right of me",
        "Words for the rightmost.",
    )
    nearest: Phrases = _phrases(
        "nearest, closest, nearer, closer, nearest to me, closest to me, near me, next to me",
        "Words for the one nearest the speaker.",
    )
    farthest: Phrases = _phrases(
        "farthest, furthest, farther, further, far, farthest from me, furthest from me, "
        "farthest away, furthest away",
        "Words for the one farthest from the speaker.",
    )
    negation: Phrases = _phrases(
        "not, neither, except, without, instead of, rather than, other than, no need, no longer, "
        "can't, cannot, won't, didn't, doesn't, isn't, shouldn't, mustn't, wouldn't, leave",
        "Words that count against what follows.",
    )
    prohibition: Phrases = _phrases(
        "don't, dont, do not, never",
        "Negations that also cancel a stop word straight after them.",
        live=False,
    )
    yes: Phrases = _phrases(
        "yes, yeah, yep, correct, exactly, sure, that's right, that's it, that's the one",
        "Words that confirm a question's only candidate.",
    )
    no: Phrases = _phrases("no, nope, wrong, none", "Words that take back a description.")
    correction: Phrases = _phrases(
        "i mean, i meant, i said", "Words after which a description replaces the last."
    )
    cancel: Phrases = _phrases(
        "never mind, nevermind, forget it, cancel, nothing", "Words that take back a request."
    )
    wake: Phrases = _phrases("", "If any are listed, a request must hold one. Answers need not.")
    stop: Phrases = _phrases(
        "stop, halt, freeze, abort", "Words that give a STOP decision at once.", live=False
    )

    @cached_property
    def negating(self) -> frozenset[str]:
        """One word of each negation, for a quick test of whether a text may hold any."""
        phrases = map(words_of, self.negation + self.prohibition + self.no)
        return frozenset(words[-1] for words in phrases if words)
