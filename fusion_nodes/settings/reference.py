"""Writes docs/parameters.md from the declarations."""

from collections.abc import Mapping
from typing import Any

from fusion_nodes.inputs import INPUTS
from fusion_nodes.settings.declare import Spec, specs_of
from fusion_nodes.settings.intent import GROUPS, USUAL_ACTIONS, Action, Settings
from fusion_nodes.settings.sim import SimSettings
from fusion_nodes.settings.sources import KINDS, POINTING, Source

_INTRODUCTION = """# Parameters

<!-- Generated: ./run exec python -m fusion_nodes.settings.reference > docs/parameters.md -->

Set these in a parameter file, with `ros2 param set`, or offline with `--set NAME=VALUE`. Those
marked * are read-only after start; the others take effect at once. A bad value is refused with the
reason. The node reports a misspelt name in its log and on `/diagnostics`, and runs on; `fusion`
stops. Write an empty list as `[""]`, because ROS cannot tell the type of `[]`.
"""


def parameter_page() -> str:
    general = dict(specs_of(Settings))
    for prefix, group in GROUPS.items():
        if prefix != "words":
            general |= {f"{prefix}.{name}": spec for name, spec in specs_of(group).items()}
    common = specs_of(Source)
    sections = [
        _table("Intent node", general),
        _table(
            "Every source",
            common,
            "<source>.",
            "`objects`, `speech`, `gaze` and `pointing` need no `type`. A topic defaults to "
            "`cues/<source>`. A ray source with `point` in its name starts from "
            f"{_listed(POINTING)}.",
        ),
        *(
            _table(f"{kind.capitalize()} sources", _without(specs_of(group), common), "<source>.")
            for kind, group in KINDS.items()
        ),
        *(
            _table(each.name, extra, "<source>.")
            for each in INPUTS
            if (extra := _without(specs_of(each.group), specs_of(KINDS[each.group.kind])))
        ),
        _table(
            "Actions",
            specs_of(Action),
            "action.<name>.",
            "Shipped words: "
            + _listed({name: own["words"] for name, own in USUAL_ACTIONS.items()})
            + ".",
        ),
        _table("Words", specs_of(GROUPS["words"]), "words.", GROUPS["words"].__doc__ or ""),
        _table("Simulator", specs_of(SimSettings)),
    ]
    return "\n".join([_INTRODUCTION, *sections])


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


if __name__ == "__main__":
    print(parameter_page(), end="")
