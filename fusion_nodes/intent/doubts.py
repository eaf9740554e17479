"""Whether words are meant as a request at all: for the robot, for now, and as they were read."""

from collections.abc import Callable
from typing import NamedTuple

from fusion_nodes.arrays import TINY
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.utterance import PLAUSIBLE, Alternative, Utterance
from fusion_nodes.language.command import Act, Command
from fusion_nodes.language.matcher import NOT_CLEAR
from fusion_nodes.language.steps import place_of
from fusion_nodes.settings.sources import SpeechSource

_CLEAR = 0.8  # how sure the reader must be of the act, and of the steps
_OBJECTING = 0.1  # share of a request's own list that makes it worth confirming


class Doubt(NamedTuple):
    code: str
    reason: str = ""


MAYBE_TALK = Doubt("unclear_words")
UNREAD = Doubt("unclear_words", NOT_CLEAR)
DEFERRED = Doubt("deferred")
UNHEARD = Doubt("unheard", "The words were hard to hear.")


def share(situation: Situation, test: Callable[[Command], object]) -> float:
    """By the recogniser that is surest of it."""
    return max((each.share(test) for each in situation.utterances), default=0.0)


def wants(command: Command) -> bool:
    return command.act in (Act.REQUEST, Act.ANSWER) and bool(command.steps)


def may_be_a_request(situation: Situation) -> bool:
    """It may be, too, if "grab the battle" is talk, but "grab the bottle" is next."""

    def surely(utterance: Utterance) -> float:
        heard = utterance.alternatives
        asking = (it for it in heard if it.command.act is Act.REQUEST and it.command.score > _CLEAR)
        return sum(it.weight for it in asking) / (sum(it.weight for it in heard) + TINY)

    return share(situation, lambda command: command.act is Act.REQUEST) > 0.5 or any(
        surely(each) >= PLAUSIBLE for each in situation.utterances
    )


def leading(situation: Situation) -> Alternative | None:
    """The likeliest transcript that wants anything. It says what slots the request has."""
    heard = [it for each in situation.utterances for it in each.alternatives if it.steps]
    return max(heard, key=lambda each: each.weight * each.command.score, default=None)


def doubt_in(situation: Situation) -> Doubt | None:
    """The gravest that the words alone raise."""
    doubts = [doubt for each in situation.utterances for doubt in _doubts(situation, each) if doubt]
    return min(doubts, key=(DEFERRED, UNREAD, MAYBE_TALK, UNHEARD).index, default=None)


def gist(situation: Situation) -> object:
    """Equal for two turns that ask for the same, as surely."""
    lead = leading(situation) if share(situation, wants) > 0.5 else None
    agrees = share(situation, lambda command: command.act is Act.AGREEMENT) > 0.5
    steps = [(it.action, it.target, place_of(it), it.placing) for it in lead.steps] if lead else []
    return steps, agrees, doubt_in(situation)


def _doubts(situation: Situation, utterance: Utterance) -> list[Doubt | None]:
    settings, turn, lead = situation.settings, situation.turn, leading(situation)
    threshold, wanting = settings.commit.threshold, utterance.share(wants) + TINY
    least = settings.of_kind(SpeechSource)[utterance.source].min_confidence
    objecting = utterance.share(lambda command: command.act is Act.OBJECTION)

    def among_wanting(test: Callable[[Command], object]) -> float:
        return utterance.share(lambda command: wants(command) and test(command)) / wanting

    heard = [each for each in utterance.alternatives if each.steps]
    clear = sum(
        each.weight * each.command.clarity
        for each in heard
        if lead and _shape(each) == _shape(lead)
    )
    is_unread = bool(heard) and clear < min(threshold, _CLEAR) * sum(it.weight for it in heard)
    is_talk = wanting < min(threshold, _CLEAR) and not turn.triggered
    return [
        DEFERRED if among_wanting(lambda command: command.deferred) >= PLAUSIBLE else None,
        UNREAD if is_unread or turn.was_cut else None,
        MAYBE_TALK if is_talk or objecting >= _OBJECTING else None,
        MAYBE_TALK if among_wanting(lambda command: command.for_another) >= PLAUSIBLE else None,
        UNHEARD if utterance.confidence < least else None,
    ]


def _shape(alternative: Alternative) -> list[bool]:
    return [place_of(step) is not None for step in alternative.steps]
