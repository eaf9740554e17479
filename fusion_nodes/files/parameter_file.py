"""ROS parameter files, read without ROS."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath, read_lines

_KEY = "ros__parameters"
PATHS = (
    "model",
    "calibration",
    "gallery",
    "profiles.gallery",
)  # settings that are relative to their file
_HUB_NAME = re.compile(r"[\w-]+/[\w.-]+(?<!\.json)(?<!\.onnx)(?<!\.gz)")  # "openai/whisper-base"


def read_sections(path: FilePath) -> dict[str, dict[str, Any]]:
    """Each node pattern's parameters, by dotted name."""
    try:
        # Scalars stay text until their setting's type is known: PyYAML misreads 1e-6 and "no".
        document = yaml.load("".join(read_lines(path)), _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{path}:{line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise BadInput(f"{path}: this is not YAML text. Save it as UTF-8.") from None
    sections = dict(_sections(document, ""))
    for values in sections.values():
        for name in PATHS:
            if values.get(name) and isinstance(values[name], str):
                values[name] = _beside(path, name, values[name])
    return sections


def parameter_text(node: str, values: Mapping[str, Any], comment: str, others: str = "") -> str:
    """A file that applies in any namespace. `others` come first, so that these values win."""
    tree: dict[str, Any] = {}
    for name, value in values.items():
        *groups, last = name.split(".")
        branch = reduce(lambda branch, group: branch.setdefault(group, {}), groups, tree)
        branch[last] = (list(value) or [""]) if isinstance(value, tuple | list) else value
    document = {
        f"/**/{node}": {
            _KEY: dict(sorted(tree.items(), key=lambda item: isinstance(item[1], dict)))
        }
    }
    return f"# {comment}\n{others}" + yaml.dump(
        document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=96
    )


def text_without(path: FilePath, node: str) -> str:
    """A file's settings for other nodes, typed as they were written, and with whole paths."""

    def prune(mapping: yaml.Node) -> bool:
        if not isinstance(mapping, yaml.MappingNode):
            return False
        kept = []
        for key, value in mapping.value:
            if key.value == _KEY and isinstance(value, yaml.MappingNode):
                for name, each in value.value:
                    if name.value in PATHS and each.value and isinstance(each.value, str):
                        each.value = _beside(path, name.value, each.value)
            elif key.value.rpartition("/")[2] == node or not prune(value):
                continue
            kept.append((key, value))
        mapping.value = kept
        return bool(kept)

    document: Any = yaml.compose("".join(read_lines(path)))
    document.flow_style = False
    return yaml.serialize(document, allow_unicode=True) if prune(document) else ""


def read_parameter_file(path: FilePath, node: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The parameters meant for every node, and those for this one, in any namespace."""
    sections = read_sections(path)
    shared = [pattern for pattern in sections if pattern.endswith("*")]
    own = [pattern for pattern in sections if pattern.rpartition("/")[2] == node]
    if not shared and not own:
        raise BadInput(f"{path}: nothing is for '{node}'. Put settings under '{node}:', '{_KEY}:'.")
    if len([pattern for pattern in own if "*" not in pattern]) > 1:
        raise BadInput(f"{path}: it has settings for {' and '.join(own)}. Keep one of them.")
    return _merged(sections, shared), _merged(sections, own)


def applies_to(pattern: str, full_name: str) -> bool:
    """As in rcl: * is one name, and ** any number."""
    wildcards = {"*": r"/\w+", "**": r"(/\w+)*"}
    parts = (wildcards.get(part, "/" + re.escape(part)) for part in pattern.split("/") if part)
    return re.fullmatch("".join(parts), full_name) is not None


class _StrictLoader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' appears twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Quotes listed words, because ROS reads more of them as numbers and booleans than PyYAML."""

    def represent_words(self, words: list[Any]) -> yaml.Node:
        items = [self.represent_scalar("tag:yaml.org,2002:str", str(each), "'") for each in words]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=True)


_Dumper.add_representer(list, _Dumper.represent_words)


def _beside(path: FilePath, key: str, name: str) -> str:
    found = Path(path).parent.resolve() / Path(name).expanduser()
    is_on_the_hub = key == "model" and _HUB_NAME.fullmatch(name) and not found.exists()
    return name if is_on_the_hub else str(found)


def _sections(tree: Any, pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if key == _KEY and pattern:
            yield pattern, dict(_flattened(value or {}, "")) if isinstance(value, dict) else {}
        else:
            yield from _sections(value, f"{pattern}/{key.strip('/')}")


def _flattened(tree: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _merged(sections: Mapping[str, dict[str, Any]], patterns: list[str]) -> dict[str, Any]:
    return {name: value for pattern in patterns for name, value in sections[pattern].items()}
