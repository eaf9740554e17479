"""Words that may finish a sentence which broke off, and so may not ask for what they name."""

from fusion_nodes.intent.timeline import AFTERTHOUGHT, Segment, Timeline, Turn
from fusion_nodes.intent.utterance import Alternative
from fusion_nodes.language.command import Act, Command

_SEARCH_FOR_A_WORD = 10.0  # s, which leaves room for the robot's question in between
_MOST_EARLIER = 5  # segments, each of which costs a reading


def may_finish_a_sentence(turn: Turn, timeline: Timeline) -> bool:
    """ "The knife" asks for it, but not after "give me the bowl and not", or "the cup next to"."""
    asking = next((each for each in turn.segments if _likeliest(each).steps), None)
    if asking is None or asking.objects:
        return False
    pause = AFTERTHOUGHT if asking.is_a_whole_request else _SEARCH_FOR_A_WORD
    earlier = [each for each in timeline.before(asking, pause) if each not in turn.segments]
    return any(_finishes(each, asking) for each in earlier[-_MOST_EARLIER:])


def _finishes(before: Segment, after: Segment) -> bool:
    """The reader judges, by reading the two as one sentence."""
    start, end = _likeliest(before), _likeliest(after)
    is_two_requests = before.is_a_whole_request and after.is_a_whole_request
    if is_two_requests or not (start.text and after.read):
        return False
    whole = after.read(f"{start.text.rstrip(' .,…-')} {end.text}")[:1]
    apart = _unwanted(start.command) + _unwanted(end.command)
    apart += sum(step.destination is not None for step in end.steps)  # "on the tray" says which
    return any(
        (each.act is Act.OBJECTION and before.only_refuses) or _unwanted(each) > apart
        for each in whole
    )


def _likeliest(segment: Segment) -> Alternative:
    return segment.utterance.alternatives[0] if segment.utterance else Alternative("", 0.0, ())


def _unwanted(command: Command) -> int:
    """How many things it describes only to rule them out, or as landmarks."""
    targets = [step.target for step in command.steps if step.target]
    landmarks = (it for each in targets for own in each.relations for it in own.landmarks)
    excluded = (it for each in targets for it in each.excluded)
    return sum(each.describes for each in (*landmarks, *excluded))
