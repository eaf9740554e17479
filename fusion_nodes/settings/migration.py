"""The intent node's parameters of version 1, restated as version 2."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fusion_nodes.settings.declare import Spec, named_values
from fusion_nodes.settings.nodes import VERSION

# Version 1 had a list for each part that a word can play. Its words now mean this English.
_STAND_INS = {
    "hold": "wait",
    "choice": "is fine",
    "recipient": "me",
    "modal": "will",
    "polite": "please",
    "request": "i want",
    "condition": "later",
    "speaker": "i",
    "others": "he",
    "copula": "is",
    "relative": "that is",
    "article": "the",
    "demonstrative": "that",
    "pronoun": "one",
    "anaphor": "it",
    "conjunction": "and",
    "alternative": "or",
    "contrast": "but",
    "link": "near",
    "robots_side": "your side",
    "left": "left",
    "right": "right",
    "nearest": "nearest",
    "farthest": "farthest",
    "negation": "not",
    "yes": "yes",
    "no": "no",
    "correction": "i mean",
    "cancel": "never mind",
}
_NOW_IN_THE_LEXICON = ("words.colours", "words.idioms")
_TEXTS = Spec((), "")


def migrated(given: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters that state no version may be of either, so only what is old in them changes."""
    values, version = dict(given), str(given.get("format_version", ""))
    if version not in ("", "1"):
        return values
    _migrate_words(values)
    for name in _TEXTS.accept("sources", values.get("sources", ())):
        is_pointing = "point" in name if version else "_point" in f"_{name}"
        if is_pointing and _is_a_ray(values.get(f"{name}.type", "")):
            values.setdefault(f"{name}.role", "pointing")
    if version:
        values.setdefault("sides", "speaker")
        values["format_version"] = VERSION
    return values


def _is_a_ray(type_name: Any) -> bool:
    ray_types = ("ray", "posestamped", "vector3stamped", "tf")
    return str(type_name).casefold().rpartition("/")[2] in ray_types


def _migrate_words(values: dict[str, Any]) -> None:
    """Words that version 1 shipped are left out, since the reader knows them better."""
    meanings: dict[str, list[str]] = {}
    for name in [name for name in values if "words" in name and name in _shipped()]:
        listed, part = _TEXTS.accept(name, values.pop(name)), name.removeprefix("words.")
        own = [phrase for phrase in listed if phrase not in _shipped()[name].split(", ")]
        if part == "numbers":
            meanings |= {str(listed.index(word) + 1): [word] for word in own}
        elif part in _STAND_INS and own:
            meanings[_STAND_INS[part]] = own
        elif part not in _STAND_INS and name not in _NOW_IN_THE_LEXICON:
            values[name] = own
    if meanings:
        listing = Spec((), "", check=named_values)
        stated = named_values(listing.accept("words.meanings", values.get("words.meanings", ())))
        for english, phrases in stated.items():
            meanings.setdefault(english, []).append(phrases)
        values["words.meanings"] = [f"{key}: {', '.join(own)}" for key, own in meanings.items()]


@cache
def _shipped() -> dict[str, str]:
    return json.loads(Path(__file__).with_name("version_1_words.json").read_bytes())
