"""Writes the reference pages in docs/, from the declarations and the message files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fusion_nodes.identity.settings import Biometric, IdentitySettings
from fusion_nodes.inputs import INPUTS
from fusion_nodes.intent.settings import GROUPS, Action, Settings
from fusion_nodes.language.settings import Words
from fusion_nodes.loading import build_settings
from fusion_nodes.rps.settings import (
    Limits,
    RpsSettings,
    RpsTraining,
    StreamInput,
    Trajectory,
    Twist,
)
from fusion_nodes.settings.declare import ADVANCED, FIRST, FITTED, Spec, specs_of
from fusion_nodes.settings.nodes import Publishing
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.settings.sources import KINDS, POINTING, Source
from fusion_nodes.sim.settings import RobotSettings, SimSettings
from fusion_nodes.speech.settings import SpeechSettings

_INTRODUCTION = """# Parameters

<!-- Generated: ./run exec python -m fusion_nodes.cli.reference -->

Set these in a parameter file, with `ros2 param set`, or offline with `--set NAME=VALUE`. Those
marked * are read-only after start; the others take effect at once. A bad value is refused with the
reason. The node reports a misspelt name in its log and on `/diagnostics`, and runs on; `fusion`
stops. Write an empty list as `[""]`, because ROS cannot tell the type of `[]`.

The intent node's settings are in three tiers, here and in rqt: those to tune first, those that
`fusion fit` sets, and the advanced ones.
"""


def parameter_page() -> str:
    general = _flat(Settings, {name: each for name, each in GROUPS.items() if name != "words"})
    common, parameters = specs_of(Source), Parameters({})
    build_settings(parameters)
    per_source = _flat(Settings, GROUPS) | {
        f"<{kind}>.{name}": spec for kind in KINDS for name, spec in specs_of(KINDS[kind]).items()
    }
    sections = [
        _table(
            "Tune these first",
            _of_tier(parameters.specs, FIRST),
            note="A source of your own has the same settings as these of its kind.",
        ),
        _table(
            "Fitted",
            _of_tier(per_source, FITTED),
            note="Leave these to [`fusion fit`](fitting.md). Write a source's name for its kind.",
        ),
        _table("Advanced: intent node", _of_tier(general)),
        _table(
            "Advanced: every source",
            common,
            "<source>.",
            "`objects`, `speech`, `gaze` and `pointing` need no `type`. A topic defaults to "
            "`cues/<source>`. A ray source whose `role` is pointing, as that of `pointing` is, "
            "starts from "
            f"{_listed(POINTING)}.",
        ),
        *(
            _table(f"Advanced: {kind} sources", own, "<source>.")
            for kind, group in KINDS.items()
            if (own := _of_tier(_without(specs_of(group), common)))
        ),
        *(
            _table(f"Advanced: {each.name}", extra, "<source>.")
            for each in INPUTS
            if (extra := _without(specs_of(each.group), specs_of(KINDS[each.group.kind])))
        ),
        _table("Advanced: actions", specs_of(Action), "action.<name>."),
        _table("Advanced: words", _of_tier(specs_of(Words)), "words.", Words.__doc__ or ""),
        _table("Speech node", specs_of(SpeechSettings)),
        _table(
            "Identity node",
            _flat(IdentitySettings, {"posterior": Publishing, "<modality>": Biometric}),
            note="Its posteriors default to 10 Hz, with a heartbeat of 0.5 s.",
        ),
        _table(
            "RPS node",
            _flat(
                RpsSettings,
                {
                    "<modality>": StreamInput,
                    "control.<name>": Limits,
                    "twist": Twist,
                    "trajectory": Trajectory,
                },
            ),
        ),
        _table("fusion rps train", specs_of(RpsTraining)),
        _table("Simulator", specs_of(SimSettings)),
        _table("Simulated robot", specs_of(RobotSettings)),
    ]
    return "\n".join([_INTRODUCTION, *sections])


def _flat(top: type, groups: Mapping[str, type]) -> dict[str, Spec]:
    return specs_of(top) | {
        f"{prefix}.{name}": spec
        for prefix, group in groups.items()
        for name, spec in specs_of(group).items()
    }


def _of_tier(specs: Mapping[str, Spec], tier: str = ADVANCED) -> dict[str, Spec]:
    return {name: spec for name, spec in specs.items() if spec.tier == tier}


def _without(specs: Mapping[str, Spec], common: Mapping[str, Spec]) -> dict[str, Spec]:
    return {name: spec for name, spec in specs.items() if spec != common.get(name)}


def _table(title: str, specs: Mapping[str, Spec], prefix: str = "", note: str = "") -> str:
    lines = [f"## {title}", "", *([note, ""] if note else [])]
    lines += ["| name | default | range | meaning |", "| --- | --- | --- | --- |"]
    for name, spec in specs.items():
        limits = (
            "{:.4g} to {:.10g}".format(*(round(each, 3) for each in spec.within))
            if spec.within
            else ""
        )
        mark = "" if spec.live else " *"
        lines.append(
            f"| `{prefix}{name}`{mark} | {_shown(spec.default)} | {limits} | {spec.description} |"
        )
    return "\n".join(lines) + "\n"


def _listed(values: Mapping[str, Any]) -> str:
    return "; ".join(f"`{name}` {_shown(value)}" for name, value in values.items())


def _shown(value: Any) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value).lower()


def message_page(package: Path) -> str:
    sections = ["# Messages\n\n<!-- Generated, with parameters.md. -->\n"]
    for path in [
        *sorted(package.glob("msg/*")),
        *sorted(package.glob("srv/*")),
        *package.glob("action/*"),
    ]:
        about, _, fields = path.read_text().partition("\n\n")
        sections.append(f"## {path.stem}\n\n{about.lstrip('# ')}\n\n```text\n{fields}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    Path("docs/parameters.md").write_text(parameter_page())
    Path("docs/messages.md").write_text(message_page(Path("fusion_msgs")))
