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
        "you, um, umm, uh, uhh, er, erm, ah, oh, hmm, hey, hi, hello, well, so, then, now, just, "
        "really, actually, also, again, too, very, kindly, quickly, slowly, carefully, gently, "
        "in here, here, there, over, up, back, side, very much, thanks, thank you, right now, "
        "right away, right here, right there, all right, alright, for me, to me, to us, sorry, "
        "excuse me, maybe, instead, as well, color, colour, colored, coloured, if you don't mind, "
        "if you can, if possible, no problem, no worries, no hurry, no rush, i think, "
        "a lot, so much, cheers, if you would, great, perfect, excellent, good robot, good job, "
        "possibly, perhaps, listen, away, down, for a minute, for a moment, for a second, "
        "no need to hurry, i'll wait",
        "Words that change nothing.",
    )
    hold: Phrases = _phrases(
        "wait, hold on, hang on, just a second, just a moment, one moment, one second, "
        "wait a second, wait a moment, wait a minute, hang on a second, hold on a second",
        "Words that stop what was just committed or, said last, leave a request in doubt.",
    )
    choice: Phrases = _phrases(
        "is fine, will do, i prefer, i choose, i'll take",
        "Words that go with an answer, but make no request.",
    )
    address: Phrases = _phrases("robot", "Names for the robot. Add its own.")
    recipient: Phrases = _phrases("me, us", "Words that make a verb a request, as in 'give me'.")
    modal: Phrases = _phrases(
        "can, could, would, will, should, must, may, might, 'll, 'd, 've",
        "Words after which a verb tells what someone does.",
    )
    polite: Phrases = _phrases(
        "please, can you, could you, would you, will you, won't you, why don't you, "
        "would you mind, do you mind, if you could, do you think you could, go",
        "Words after which a request may start afresh.",
    )
    request: Phrases = _phrases(
        "want, need, would like, 'd like, can i have, could i have, may i have, can i get, "
        "could i get, can i please have, could i please have, may i please have, can i borrow, "
        "could i borrow, i'll have, let me have, want to have, would like to have, "
        "'d like to have",
        "Words that ask for a thing without naming an action.",
    )
    condition: Phrases = _phrases(
        "if, when, while, before, after, once, until, unless, later, tomorrow, tonight, "
        "minute, minutes, hour, hours, in a bit, in a while, in a moment, in a second",
        "Words with which a request may not be meant now.",
    )
    speaker: Phrases = _phrases(
        "i, we, im, i do, let me",
        "Subjects after which an action is the speaker's own, not a request.",
    )
    others: Phrases = _phrases(
        "he, she, they, who, someone, somebody, nobody, people, did, does, do you, have you, "
        "do i, do we, why, how, said, says, told, thanks for, thank you for",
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
        "the, a, an, my, your, our, his, her, some, any, one of",
        "Words that open a noun phrase.",
    )
    demonstrative: Phrases = _phrases(
        "that, this, those, these", "Words that open a noun phrase, or leave the choice to a ray."
    )
    pronoun: Phrases = _phrases(
        "one, ones, thing, object, item, anything, something, what i'm pointing at, "
        "what i am pointing at, what i'm looking at, what i am looking at",
        "Words that stand for any object.",
    )
    anaphor: Phrases = _phrases("it, them", "Words that may stand for an object named before.")
    conjunction: Phrases = _phrases("and", "Words between things that are both wanted.")
    alternative: Phrases = _phrases("or, nor", "Words between alternatives.")
    contrast: Phrases = _phrases("but", "Words that negate only between two noun phrases.")
    link: Phrases = _phrases(
        "on, in, at, to, of, from, with, for, by, near, next to, beside, behind, under, above, "
        "below, between, into, onto, because, so that, left of, right of, nearest to, closest to, "
        "nearest the, closest the, farthest from, furthest from, off",
        "Words after which a label is a landmark, not the thing wanted.",
    )
    robots_side: Phrases = _phrases(
        "your left, your right", "Places as the robot sees them, which are not worked out."
    )
    idioms: Phrases = _phrases("hot dog", "Labels that are not a kind of their last word.")
    colours: Phrases = _phrases(
        "red, orange, yellow, green, blue, purple, violet, pink, brown, black, white, grey, gray, "
        "silver, gold, beige, turquoise, cyan, magenta",
        "An object labelled with one of these is not of another.",
    )
    left: Phrases = _phrases(
        "left, leftmost, left most, far left, left of me", "Words for the leftmost."
    )
    right: Phrases = _phrases(
        "right, rightmost, right most, far right, right of me",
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
        "not, 't, neither, except, without, instead of, rather than, other than, no need, "
        "no reason, no longer, can't, cannot, cant, wont, didnt, doesnt, isnt, shouldnt, mustnt, "
        "neednt, wouldnt, couldnt, leave, avoid",
        "Words that count against what follows.",
    )
    prohibition: Phrases = _phrases(
        "don't, dont, do not, never",
        "Negations that also cancel a stop word straight after them.",
        live=False,
    )
    yes: Phrases = _phrases(
        "yes, yeah, yep, ok, okay, uh huh, correct, "
        "exactly, sure, that's right, that's it, that's the one, yup, that's correct, "
        "that is right, that is correct, sure thing, go ahead, of course, please do, definitely, "
        "absolutely",
        "Words that confirm a question's only candidate.",
    )
    no: Phrases = _phrases("no, nope, wrong, none", "Words that take back a description.")
    correction: Phrases = _phrases(
        "i mean, i meant, i said", "Words after which a description replaces the last."
    )
    cancel: Phrases = _phrases(
        "never mind, nevermind, forget it, cancel, nothing", "Words that take back a request."
    )
    numbers: Phrases = _phrases(
        "one, two, three, four, five, six, seven, eight, nine, ten",
        "Counting words, for ids such as cup_2.",
    )
    wake: Phrases = _phrases("", "If any are listed, a request must hold one. Answers need not.")
    stop: Phrases = _phrases(
        "stop, halt, freeze, abort", "Words that give a STOP decision at once.", live=False
    )

    @cached_property
    def negating(self) -> frozenset[str]:
        """One word of each negation, for a quick test of whether a text may hold any."""
        phrases = map(words_of, self.negation + self.prohibition + self.no + self.contrast)
        return frozenset(words[-1] for words in phrases if words)
