"""The settings of the intent engine and its node."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from fusion_nodes.rules import RULES
from fusion_nodes.settings.declare import distinct, named_values, point, setting
from fusion_nodes.settings.model import Model
from fusion_nodes.settings.sources import USUAL_KINDS, Source
from fusion_nodes.settings.words import Words

S = TypeVar("S", bound=Source)

STOP = "stop"

USUAL_ACTIONS: dict[str, dict[str, Any]] = {
    "bring": {
        "words": (
            "bring",
            "give",
            "gimme",
            "hand",
            "pass",
            "fetch",
            "get",
            "deliver",
            "bringing",
            "giving",
            "handing",
            "passing",
            "getting",
        )
    },
    "pick_up": {"words": ("pick", "grab", "take", "lift", "grasp")},
    "point_at": {"words": ("point", "point at", "point to", "point out", "show")},
}


def executor_setting() -> Any:
    return setting(
        "direct",
        "How messages are taken. 'direct' uses less CPU than rclpy's 'default' executor.",
        choices=("direct", "default"),
        live=False,
    )


def version_setting() -> Any:
    return setting(1, "The version of the parameter file.", (1, 1), live=False)


def check_names(names: tuple[str, ...]) -> None:
    distinct(names)
    for name in names:
        if not (name.isidentifier() and name.isascii()):
            raise ValueError(f"'{name}' must be letters, digits and _, starting with a letter")


def _positions(entries: tuple[str, ...]) -> dict[str, Any]:
    return {name: point(value) for name, value in named_values(entries).items()}


@dataclass(frozen=True)
class Action:
    words: tuple[str, ...] = setting((), "Words that ask for this action. None means its name.")
    needs_target: bool = setting(True, "Whether the action is done with an object.")


@dataclass(frozen=True)
class Commit:
    threshold: float = setting(0.8, "The confidence needed to act.", (0.5, 1))
    valid_for: float = setting(5.0, "How long a decision may be acted on.", (0.1, 60), unit="s")
    dwell: float = setting(
        0.0,
        "Commit with no request once rays rest on an object this long. 0 never does.",
        (0, 10),
        unit="s",
    )


@dataclass(frozen=True)
class Clarify:
    ratio: float = setting(
        0.1, "Candidates are at least this fraction as probable as the best.", (0, 1)
    )
    timeout: float = setting(10.0, "An unanswered question lapses after this.", (0.1, 60), unit="s")
    attempts: int = setting(2, "The most questions about one request.", (1, 10))


@dataclass(frozen=True)
class Request:
    wait: float = setting(
        1.0,
        "How long a request waits for late cues, once its window is over and its words are in.",
        (0, 5),
        unit="s",
    )


@dataclass(frozen=True)
class People:
    timeout: float = setting(3.0, "A person is tracked this long after a cue.", (0.1, 20), unit="s")


@dataclass(frozen=True)
class Publishing:
    rate: float = setting(30.0, "The most posteriors per person.", (1, 1000), unit="Hz")
    heartbeat: float = setting(1.0, "The longest time between posteriors.", (0.1, 10), unit="s")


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
class Authorise:
    people: tuple[str, ...] = setting(
        (), "Who may command. None listed means anyone. Stop always passes.", live=False
    )
    threshold: float = setting(0.95, "The confidence needed in an identity.", (0.5, 1), live=False)
    max_age: float = setting(
        1.5, "An identity posterior counts for this long.", (0.1, 60), unit="s", live=False
    )
    topic: str = setting("identity/posterior", "Where identities come from.", live=False)


@dataclass(frozen=True)
class Settings:
    rule: str = setting("bayes", "The fusion rule.", choices=tuple(RULES))
    sources: tuple[str, ...] = setting(
        tuple(USUAL_KINDS), "The names of the inputs.", live=False, check=check_names
    )
    model: str = setting(
        "", "The tables from `fusion fit`, relative to the parameter file.", live=False
    )
    frame: str = setting("", "The frame of the fusion. Empty means the scene's own.", live=False)
    hypotheses: tuple[str, ...] = setting(
        (), "A fixed list, used in place of the scene's objects.", check=distinct
    )
    positions: tuple[str, ...] = setting(
        (), "Where fixed hypotheses are, as 'door: 2.0 0.5 1.0'.", unit="m", check=_positions
    )
    synonyms: tuple[str, ...] = setting(
        (), "Other words for labels, as 'cup: mug, beaker'.", check=named_values
    )
    viewpoint: str = setting(
        "", "Where the speaker is if no ray says so, as '1.5 0 1.2'.", unit="m", check=point
    )
    unknown_prior: float = setting(0.1, "Prior probability of 'none of these'.", (0.001, 0.9))
    floor: float = setting(0.001, "Total mass that every cue leaves to all hypotheses.", (0, 0.5))
    actions: tuple[str, ...] = setting(
        tuple(USUAL_ACTIONS), "What the robot can be asked to do.", live=False, check=check_names
    )
    default_action: str = setting(
        "bring", "The action of a spoken request that names none. Used only if it is in `actions`."
    )
    robot_speaking: str = setting(
        "robot_speaking",
        "A Bool topic. Speech from while it is true is dropped, except a stop.",
        live=False,
    )
    hri_intents: str = setting(
        "", "A topic, usually /intents, for decisions as hri_actions_msgs/Intent.", live=False
    )
    executor: str = executor_setting()
    format_version: int = version_setting()

    commit: Commit = field(default_factory=Commit)
    clarify: Clarify = field(default_factory=Clarify)
    request: Request = field(default_factory=Request)
    people: People = field(default_factory=People)
    posterior: Publishing = field(default_factory=Publishing)
    authorise: Authorise = field(default_factory=Authorise)
    sync: Sync = field(default_factory=Sync)
    tf: Tf = field(default_factory=Tf)
    words: Words = field(default_factory=Words)
    action: Mapping[str, Action] = field(default_factory=dict)
    source: Mapping[str, Source] = field(default_factory=dict)
    fitted: Model = field(default_factory=Model)

    def of_kind(self, kind: type[S]) -> dict[str, S]:
        if kind not in self._kinds:
            self._kinds[kind] = {
                name: each for name, each in self.source.items() if isinstance(each, kind)
            }
        return self._kinds[kind]

    @cached_property
    def _kinds(self) -> dict[type, dict[str, Any]]:
        return {}

    @cached_property
    def verbs(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        return tuple((name, each.words or (name,)) for name, each in self.action.items())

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


GROUPS: dict[str, type] = {
    "commit": Commit,
    "clarify": Clarify,
    "request": Request,
    "people": People,
    "posterior": Publishing,
    "authorise": Authorise,
    "sync": Sync,
    "tf": Tf,
    "words": Words,
}
