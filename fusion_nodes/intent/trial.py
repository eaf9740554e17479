"""One whole request at once: the engine's belief and policy, with nothing to wait for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from fusion_nodes.events import Event, Scene, SceneObject, Speech
from fusion_nodes.intent import gate, policy
from fusion_nodes.intent.belief import Belief
from fusion_nodes.intent.dialogue import Dialogue
from fusion_nodes.intent.history import History
from fusion_nodes.intent.people import People
from fusion_nodes.intent.requests import Part, Request, in_order
from fusion_nodes.intent.results import Decision, Posterior
from fusion_nodes.settings.intent import Settings
from fusion_nodes.settings.sources import SceneSource

LISTING_STEP = 1e-9  # s; cues with no time happened in the order listed


@dataclass
class Trial:
    place: str  # file and line
    objects: list[SceneObject]
    cues: list[Event]
    at: float | None = None
    target: str = ""
    action: str = ""
    group: str = ""
    objects_are_implied: bool = False  # by the ids that its cues score

    def events(self, settings: Settings) -> list[Event]:
        source = next(iter(settings.of_kind(SceneSource)), None)
        return [Scene(source, 0.0, self.objects), *self.cues] if source else self.cues


def resolve(
    settings: Settings, events: Sequence[Event], at: float | None = None
) -> tuple[Posterior, Decision | None]:
    """`at` is when a request was triggered. Without it, only speech that asks gets a decision."""
    belief, dialogue = recall(settings, events, at), Dialogue(lambda: settings)
    now = belief.request.end
    for event in events:
        if gate.says_stop(event, settings):
            return belief.posterior(now), dialogue.stop(belief.request, event, now)
    if not policy.is_request(belief):
        return belief.posterior(now), None
    posterior, decision = dialogue.close(belief, now)
    assert isinstance(posterior, Posterior) and isinstance(decision, Decision)
    return posterior, decision


def recall(settings: Settings, events: Sequence[Event], at: float | None) -> Belief:
    """All of the first speaker's words count, and the scene holds throughout."""
    history, parts = History(), []
    for event in events:
        gate.check_content(event, settings)
    cues = [event for event in events if not isinstance(event, Scene) and not gate.is_empty(event)]
    for cue in cues:
        history.add(cue)
        if isinstance(cue, Speech):
            parts.append(gate.part_of(cue, settings, cue.end))
    parts = in_order(parts) + ([] if at is None else [Part("", at, at, at)])
    last, shown_by = max(((cue.time, cue.person) for cue in cues), default=(0.0, ""))

    people = People(history, lambda: inf)
    owner = people.owner(parts[0] if parts else Part(shown_by, last, last, last))
    parts = [part for part in parts if not part.speech or people.owner(part) == owner]
    start = min((part.start for part in parts), default=last)
    request = Request(owner, start, max((part.end for part in parts), default=last), parts)
    for event in events:
        if isinstance(event, Scene):
            history.add(event.at(start))
    return Belief(settings, history, request, people.behind(request))
