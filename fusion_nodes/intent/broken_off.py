"""Words that may finish a sentence which broke off, and so may not ask for what they name."""

from fusion_nodes.intent.timeline import AFTERTHOUGHT, Segment, Timeline, Turn
from fusion_nodes.intent.utterance import Alternative
from fusion_nodes.language.command import Act, Command, Relation

_SEARCH_FOR_A_WORD = 10.0  # s, which leaves room for the robot's question in between
_FINISHED = 0.9  # clarity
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
    if start.command.clarity > _FINISHED:  # "the cup on the left" waits for no landmark
        apart += sum(not each.landmarks for each in _relations(start.command))
    return any(
        (each.act is Act.OBJECTION and before.only_refuses) or _unwanted(each) > apart
        for each in whole
    )


def _likeliest(segment: Segment) -> Alternative:
    return segment.utterance.alternatives[0] if segment.utterance else Alternative("", 0.0, ())


def _unwanted(command: Command) -> int:
    """How many things it describes only to rule them out, or as landmarks."""
    landmarks = (it for each in _relations(command) for it in each.landmarks)
    excluded = (it for step in command.steps if step.target for it in step.target.excluded)
    return sum(each.describes for each in (*landmarks, *excluded))


def _relations(command: Command) -> list[Relation]:
    return [each for step in command.steps if step.target for each in step.target.relations]
