"""Playing a bag to the engine, on the bag's own clock."""

from collections.abc import Iterable, Iterator
from typing import Any

from fusion_nodes.bags.bus import BagBus
from fusion_nodes.bags.reader import Bag
from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.humans import part_in
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.results import Posterior, Result

_LONGEST_SILENCE = 120.0  # s of heartbeats; a longer gap in a bag is skipped


def check_topics(bag: Bag, bus: BagBus, intake: Intake) -> list[str]:
    """Raises if a topic that the user named is absent. Gives the absent default ones."""
    topics = {name: each.settings.topic for name, each in intake.inputs.items() if each.place}
    absent = {
        name: bus.resolve(topic)
        for name, topic in topics.items()
        if topic and not part_in(topic) and bus.resolve(topic) not in bag.connections
    }
    named = [name for name in absent if topics[name] != f"cues/{name}"]
    if named or len(absent) == len(topics):
        name = [*named, *absent, "<source>"][0]
        raise BadInput(
            f"The bag has no {absent.get(name, 'topic that is wanted')}. "
            f"Set {name}.topic to one of these, or to nothing"
            f" to go without; or give --namespace.\n{listed(bag)}"
        )
    return list(absent.values())


def listed(bag: Bag) -> str:
    return "\n".join(
        f"  {topic}  {each.msgtype}" for topic, each in sorted(bag.connections.items())
    )


def replay(
    messages: Iterable[tuple[Any, int, bytes]], bus: BagBus, intake: Intake
) -> Iterator[Result]:
    now = start = None
    for connection, nanoseconds, raw in messages:
        arrival = nanoseconds * 1e-9
        if now is not None:
            while (due := intake.due) < min(arrival, now + _LONGEST_SILENCE):
                yield from intake.advance(max(due, now))
        now, start = arrival, start or arrival
        bus.deliver(connection.topic, raw, now)
        for result in intake.advance(now):
            # The first heartbeat comes before the bag has had time to say who is there.
            if now != start or not isinstance(result, Posterior) or result.cues:
                yield result
    if now is not None:
        intake.engine.inputs_ended(now)
    while now is not None and intake.engine.busy:  # what was asked last still gets its decision
        now = max(now, intake.due)
        yield from intake.advance(now)
