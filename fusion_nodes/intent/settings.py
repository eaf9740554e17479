"""The settings of the intent engine and its node."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from fusion_nodes.cues.model import StreamModel
from fusion_nodes.cues.rays import RayModel
from fusion_nodes.cues.scores import ScoresModel
from fusion_nodes.events import SceneObject
from fusion_nodes.intent.authority import Authorise
from fusion_nodes.language.command import ACTIONS
from fusion_nodes.language.phrases import Table
from fusion_nodes.language.readers import READERS, Reads, reader_of
from fusion_nodes.language.settings import Words
from fusion_nodes.rules import RULES
from fusion_nodes.settings.declare import FIRST, FITTED, distinct, named_values, point, setting
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.nodes import (
    Publishing,
    autostart_setting,
    check_names,
    executor_setting,
    version_setting,
)
from fusion_nodes.settings.sources import (
    USUAL_KINDS,
    RaySource,
    SceneSource,
    ScoresSource,
    Source,
    StreamSource,
)

STOP = "stop"


def _positions(entries: tuple[str, ...]) -> dict[str, Any]:
    return {name: point(value) for name, value in named_values(entries).items()}


@dataclass(frozen=True)
class Action:
    words: tuple[str, ...] = setting(
        (), "More words that ask for it. With none, one that is not built in goes by its name."
    )
    needs_target: bool = setting(True, "Whether the action is done with an object.")


@dataclass(frozen=True)
class Commit:
    threshold: float = setting(0.8, "The confidence needed to act.", (0.5, 1), tier=FIRST)
    valid_for: float = setting(5.0, "How long a decision may be acted on.", (0.1, 60), unit="s")
    dwell: float = setting(
        0.0,
        "Commit with no request once rays rest on an object this long. 0 never does.",
        (0, 10),
        unit="s",
        tier=FIRST,
    )


@dataclass(frozen=True)
class Clarify:
    ratio: float = setting(
        0.1, "Candidates are at least this fraction as probable as the best.", (0, 1)
    )
    timeout: float = setting(
        10.0, "An unanswered question lapses after this.", (0.1, 60), unit="s", tier=FIRST
    )
    attempts: int = setting(2, "The most questions about one part of a request.", (1, 10))


@dataclass(frozen=True)
class Requests:
    wait: float = setting(
        1.0,
        "How long a request waits for late cues, once its window is over and its words are in.",
        (0, 5),
        unit="s",
        tier=FIRST,
    )
    memory: float = setting(
        60.0, "How long after a task 'it' and 'the other one' refer to it.", (0, 600), unit="s"
    )


@dataclass(frozen=True)
class People:
    timeout: float = setting(3.0, "A person is tracked this long after a cue.", (0.1, 20), unit="s")


@dataclass(frozen=True)
class Learning:
    learn: bool = setting(True, "Whether to learn each person's habits from what they tell us.")
    gallery: str = setting(
        "",
        "The identity gallery, beside which its people's profiles are then kept. Empty keeps none.",
        live=False,
    )


@dataclass(frozen=True)
class Sync:
    policy: str = setting(
        "window",
        "'window' fuses whatever is there. The others first group messages by stamp.",
        choices=("window", "approximate", "exact"),
        live=False,
    )
    sources: tuple[str, ...] = setting(
        (), "The sources to group. None means all topics but speech.", live=False, check=distinct
    )
    slop: float = setting(
        0.05, "How far stamps may differ under 'approximate'.", (0.001, 1), unit="s", live=False
    )


@dataclass(frozen=True)
class Tf:
    tolerance: float = setting(
        0.1,
        "While TF trails a cue by less than this, its newest transform is used.",
        (0, 2),
        unit="s",
    )


@dataclass(frozen=True)
class Settings:
    rule: str = setting("bayes", "The fusion rule.", choices=RULES, tier=FIRST)
    sources: tuple[str, ...] = setting(
        tuple(USUAL_KINDS), "The names of the inputs.", live=False, check=check_names
    )
    model: str = setting(
        "", "The tables from `fusion fit`, relative to the parameter file.", live=False, tier=FITTED
    )
    frame: str = setting("", "The frame of the fusion. Empty means the scene's own.", live=False)
    hypotheses: tuple[str, ...] = setting(
        (), "A fixed list, used in place of the scene's objects.", check=distinct
    )
    positions: tuple[str, ...] = setting(
        (), "Where fixed hypotheses are, as 'door: 2.0 0.5 1.0'.", unit="m", check=_positions
    )
    places: tuple[str, ...] = setting(
        (),
        "Named places to go to or take things to, as 'kitchen: 4.0 1.5 0'.",
        unit="m",
        check=_positions,
    )
    reader: str = setting("english", "What reads the words.", choices=READERS, live=False)
    synonyms: tuple[str, ...] = setting(
        (), "Other words for labels, as 'cup: mug, beaker'.", check=named_values, tier=FIRST
    )
    viewpoint: str = setting(
        "", "Where the speaker is if no ray says so, as '1.5 0 1.2'.", unit="m", check=point
    )
    robot: str = setting(
        "",
        "Where the robot is, for 'your left'. Empty means base_link in TF or, unless the frame "
        "is fixed to the world, its origin.",
        unit="m",
        check=point,
    )
    sides: str = setting(
        "ask",
        "Whose view a bare 'left' or 'closest' is from, where the two pick different things.",
        choices=("ask", "speaker", "robot"),
        tier=FIRST,
    )
    unknown_prior: float = setting(
        0.1, "Prior probability of 'none of these'.", (0.001, 0.9), tier=FITTED
    )
    floor: float = setting(
        0.001, "Total mass that every cue leaves to all hypotheses.", (0, 0.5), tier=FITTED
    )
    actions: tuple[str, ...] = setting(
        ("bring", "pick_up", "point_at"),
        f"What the robot can be asked to do. Built in: {', '.join(ACTIONS)}.",
        live=False,
        check=check_names,
    )
    default_action: str = setting(
        "bring", "The action of a spoken request that names none. Used only if it is in `actions`."
    )
    robot_speaking: str = setting(
        "robot_speaking",
        "A Bool topic. Speech from while it is true is dropped, except a stop or an objection.",
        live=False,
    )
    hri_intents: str = setting(
        "", "A topic, usually /intents, for decisions as hri_actions_msgs/Intent.", live=False
    )
    perform: str = setting(
        "", "A fusion_msgs/Perform action that each COMMIT is sent to. Empty for none.", live=False
    )
    perform_timeout: float = setting(
        120.0, "A step that takes longer than this is cancelled.", (1, 3600), unit="s"
    )
    autostart: bool = autostart_setting()
    executor: str = executor_setting()
    format_version: int = version_setting()

    commit: Commit = field(default_factory=Commit)
    clarify: Clarify = field(default_factory=Clarify)
    request: Requests = field(default_factory=Requests)
    people: People = field(default_factory=People)
    posterior: Publishing = field(default_factory=Publishing)
    authorise: Authorise = field(default_factory=Authorise)
    profiles: Learning = field(default_factory=Learning)
    sync: Sync = field(default_factory=Sync)
    tf: Tf = field(default_factory=Tf)
    words: Words = field(default_factory=Words)
    action: Mapping[str, Action] = field(default_factory=dict)
    source: Mapping[str, Source] = field(default_factory=dict)
    fitted: Model = field(default_factory=Model)

    def of_kind[S: Source](self, kind: type[S]) -> dict[str, S]:
        if kind not in self._kinds:
            self._kinds[kind] = {
                name: each for name, each in self.source.items() if isinstance(each, kind)
            }
        return self._kinds[kind]

    @cached_property
    def _kinds(self) -> dict[type, dict[str, Any]]:
        return {}

    @cached_property
    def scene_ages(self) -> dict[str, float]:
        return {name: each.max_age for name, each in self.of_kind(SceneSource).items()}

    @cached_property
    def stream_models(self) -> dict[str, StreamModel[Any]]:
        """For the rays and the scores that are not turned off."""
        return {
            name: ScoresModel(name, each, self.fitted, self.action_index)
            if isinstance(each, ScoresSource)
            else RayModel(name, cast(RaySource, each), self.fitted)
            for name, each in self.of_kind(StreamSource).items()
            if each.reliability
        }

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How long after a request's end, and after its start, samples still count for it."""
        after = max((each.after for each in self.of_kind(StreamSource).values()), default=0.0)
        return after, max((each.span[1] for each in self.fitted.timing.values()), default=0.0)

    @cached_property
    def verbs(self) -> Table:
        """The user's own words for each action."""
        return tuple(
            (name, each.words or (name.replace("_", " "),))
            for name, each in self.action.items()
            if each.words or name not in ACTIONS
        )

    @cached_property
    def read(self) -> Reads:
        return reader_of(self.reader, self.words.phrases(self.verbs, self.synonyms))

    @cached_property
    def action_names(self) -> list[str]:
        return [*self.action, STOP]

    @cached_property
    def action_index(self) -> dict[str, int]:
        """Under the ways that a classifier may spell each."""
        names = enumerate(self.action_names)
        return {spelt: at for at, name in names for spelt in (name, name.replace("_", " "))}

    @cached_property
    def fixed_positions(self) -> dict[str, Any]:
        return _positions(self.positions)

    @cached_property
    def named_places(self) -> list[SceneObject]:
        places = _positions(self.places).items()
        return [SceneObject(name, {name: 1.0}, position) for name, position in places]


GROUPS: dict[str, type] = {
    "commit": Commit,
    "clarify": Clarify,
    "request": Requests,
    "people": People,
    "posterior": Publishing,
    "authorise": Authorise,
    "profiles": Learning,
    "sync": Sync,
    "tf": Tf,
    "words": Words,
}
