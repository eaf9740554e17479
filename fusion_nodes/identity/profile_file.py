"""The profiles of enrolled people, in a file beside their gallery that only its owner can read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fusion_nodes.cues.habits import Habits, spread_of
from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically, remove_drafts
from fusion_nodes.files.text import FilePath, read_lines
from fusion_nodes.identity.privacy import check_is_private
from fusion_nodes.intent.own_names import BY_ID
from fusion_nodes.intent.profile import MOST_VOTES, Profile

FORMAT, VERSION = "fusion_nodes profiles", 1


def profiles_path(gallery: FilePath) -> Path:
    return Path(f"{Path(gallery).resolve()}.profiles.json")


def read_profiles(gallery: FilePath) -> dict[str, Profile]:
    path = profiles_path(gallery)
    if not path.exists():
        return {}
    check_is_private(path)
    text = "".join(read_lines(path))
    try:
        document = json.loads(text)
        version = document["version"]
        if document["format"] != FORMAT:
            raise ValueError
        if version == VERSION:
            return {name: _profile(each) for name, each in document["people"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise BadInput(
            f"{path}: these are not whole profiles. Restore the file, or delete it."
        ) from None
    raise BadInput(f"{path}: this release reads version {VERSION}, not {version!r}. Upgrade.")


def write_profiles(gallery: FilePath, profiles: Mapping[str, Profile]) -> None:
    """Call it only while holding the gallery's lock."""
    path = profiles_path(gallery)
    remove_drafts(path)
    people = {name: _fields(each) for name, each in profiles.items()}
    with atomically(path) as draft:
        draft.touch(0o600)
        draft.write_text(
            json.dumps({"format": FORMAT, "version": VERSION, "people": people}), "utf-8"
        )


def _fields(profile: Profile) -> dict[str, Any]:
    """A track id may be another thing's tomorrow."""
    names = {
        words: {thing: each for thing, each in votes.items() if not thing.startswith(BY_ID)}
        for words, votes in profile.names.items()
    }
    return {
        "lessons": profile.lessons,
        "sides": profile.sides,
        "names": {words: votes for words, votes in names.items() if votes},
        "habits": profile.habits.keys,
        "mean": profile.habits.mean.tolist(),
        "covariance": profile.habits.covariance.tolist(),
    }


def _profile(fields: Any) -> Profile:
    keys = tuple((str(source), str(habit)) for source, habit in fields["habits"])
    mean = np.array(fields["mean"], float).reshape(len(keys))
    covariance = np.array(fields["covariance"], float).reshape(len(keys), len(keys))
    if not (
        np.isfinite(mean.sum() + np.linalg.cholesky(covariance).sum()) and all(map(spread_of, keys))
    ):
        raise ValueError
    names = {
        words: {thing: min(max(int(each), 1), MOST_VOTES) for thing, each in votes.items()}
        for words, votes in fields["names"].items()
    }
    return Profile(
        Habits(keys, mean, covariance), int(fields["sides"]), names, int(fields["lessons"])
    )
