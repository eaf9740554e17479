"""What is odd about the cues that a system gives, though each message is well formed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import dist

from fusion_nodes.events import Event, Ray, Scene, Speech, Vector
from fusion_nodes.intent.settings import Settings
from fusion_nodes.settings.sources import RaySource, SpeechSource

_ROOM = 50.0  # m; no two things in one view, and no person and their target, are farther apart
_CRUMB = 0.005  # m; no set of things that people tell apart fits within this
_LARGEST, _SMALLEST = 10.0, 0.002  # m across, of the middle-sized thing in a scene
_COMPARED = 8  # objects of each scene
_METRES = "Publish metres, not millimetres or pixels, and divide by 1000 only once."


class Plausibility:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._confidences: dict[str, bool] = {}
        self._scenes, self._placed = Counter[str](), Counter[str]()
        self._oddities: dict[str, Counter[str]] = defaultdict(Counter)
        self._origin: Vector | None = None  # of the last ray
        self._speakers, self._lookers = set[str](), set[str]()

    def see(self, event: Event) -> None:
        if isinstance(event, Speech):
            self._speakers.add(event.person)
            if any(event.scores):
                looks_so = all(0 <= each <= 1 for each in event.scores)
                before = self._confidences.get(event.source, True)
                self._confidences[event.source] = before and looks_so
        elif isinstance(event, Ray):
            self._origin = event.origin
            self._lookers.add(event.person)
        elif isinstance(event, Scene) and event.objects:
            self._scenes[event.source] += 1
            self._placed[event.source] += any(each.position for each in event.objects)
            self._oddities[event.source].update(self._odd(event))

    def findings(self) -> Iterator[str]:
        for name, source in self._settings.of_kind(SpeechSource).items():
            if source.scale in ("log", "cost") and self._confidences.get(name):
                yield (
                    f"{name}: every score is from 0 to 1, unlike {source.scale} scores. "
                    f"Set {name}.scale to probability."
                )
        for name, scenes in self._scenes.items():
            if not self._placed[name] and self._settings.of_kind(RaySource):
                yield (
                    f"{name}: none has a position, so rays say nothing. Set has_position, "
                    "or camera_info and plane."
                )
            usual = [oddity for oddity, times in self._oddities[name].items() if 2 * times > scenes]
            if usual:
                yield f"{name}: {', and '.join(usual)}. Are the units right? {_METRES}"
        if self._speakers and self._lookers and not self._meet():
            speakers, lookers = (
                ", ".join(sorted(each or "(nobody)" for each in names)[:4])
                for names in (self._speakers, self._lookers)
            )
            yield (
                f"people: nobody has both speech and rays. Speech is from {speakers}, and rays are "
                f"from {lookers}. Make `person` agree or, with ROS4HRI, match voices to faces."
            )

    def _meet(self) -> bool:
        """Cues of nobody go with the only person who is there."""
        if self._speakers & self._lookers:
            return True
        return ("" in self._speakers and self._can_tell_who()) or self._lookers == {""}

    def _can_tell_who(self) -> bool:
        rays = self._settings.of_kind(RaySource).values()
        return len(self._lookers - {""}) == 1 or any(each.answers for each in rays)

    def _odd(self, scene: Scene) -> Iterator[str]:
        positions = [each.position for each in scene.objects[:_COMPARED] if each.position]
        spread = max((dist(*pair) for pair in combinations(positions, 2)), default=None)
        # Far from the origin is usual on a map, but not in a sensor's own frame.
        viewer = self._origin or ((0.0, 0.0, 0.0) if "optical" in scene.frame else None)
        reach = min((dist(viewer, each) for each in positions), default=0.0) if viewer else 0.0
        if max(spread or 0.0, reach) > _ROOM:
            yield f"things are over {_ROOM:g} m from each other or from the person"
        elif spread is not None and spread < _CRUMB:
            yield f"all things are within {_CRUMB * 1000:g} mm of each other"
        elif len(positions) == 1 and 0 < dist(positions[0], (0, 0, 0)) < _CRUMB:
            yield f"the one thing is within {_CRUMB * 1000:g} mm of the frame's origin"
        if sizes := sorted(each.size for each in scene.objects if each.size):
            if sizes[len(sizes) // 2] > _LARGEST:
                yield f"most things are over {_LARGEST:g} m across"
            elif sizes[len(sizes) // 2] < _SMALLEST:
                yield f"most things are under {_SMALLEST * 1000:g} mm across"
