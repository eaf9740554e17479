"""Profiles on disk: beside the gallery, private, and gone with their owner."""

import json

import numpy as np
import pytest
from helpers import fusion

from fusion_nodes import BadInput
from fusion_nodes.cues.habits import Habits
from fusion_nodes.identity.profile_file import profiles_path, read_profiles
from fusion_nodes.identity.profile_keeper import ProfileKeeper
from fusion_nodes.intent.profile import Profile
from fusion_nodes.intent.profiles import Profiles, Pupil

KEYS = tuple(("gaze", each) for each in ("bias", "gain", "kappa"))
NAMES = {"my mug": {"red mug": 3}, "my pen": {"#pen_4": 2}}
LEARNT = Profile(Habits(KEYS, np.array([1.0, 0, -0.5]), np.eye(3) / 2), 2, NAMES, 7)
ANN = Pupil("ann", True)


@pytest.fixture
def gallery(tmp_path, capsys):
    """Ann and Bob are enrolled, and have been served. So have an unenrolled Eve, and a track."""
    path, profiles = str(tmp_path / "gallery.npz"), Profiles()
    for name in ("ann", "bob"):
        fusion(capsys, "identity", "enrol", path, name, "--consent", "asked")
    keeper = ProfileKeeper(profiles, path)
    pupils = ANN, Pupil("bob", True), Pupil("eve", True), Pupil("person_3")
    profiles.of |= dict.fromkeys(pupils, LEARNT)
    keeper.close()
    return path


def test_only_the_enrolled_are_kept_and_they_come_back_whole(gallery):
    ProfileKeeper(profiles := Profiles(), gallery).close()
    assert [each.name for each in profiles.of] == ["ann", "bob"]
    ann = profiles.of[ANN]
    assert (ann.habits.changes, ann.side, ann.lessons) == (LEARNT.habits.changes, "speaker", 7)
    assert ann.names == {"my mug": {"red mug": 3}}
    assert profiles_path(gallery).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("command", ["profiles", "identity"])
def test_a_running_node_does_not_bring_back_one_that_was_deleted(gallery, capsys, command):
    keeper = ProfileKeeper(profiles := Profiles(), gallery)
    assert "'my mug' is red mug" in fusion(capsys, "profiles", "list", gallery)[1]
    assert fusion(capsys, command, "delete", gallery, "ann")[0] == 0
    assert list(read_profiles(gallery)) == ["bob"]
    profiles.of[ANN] = LEARNT
    keeper.close()
    assert list(read_profiles(gallery)) == ["bob"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"version": 2}, "Upgrade"), ({"people": {"ann": {}}}, "not whole"), (None, "chmod 600")],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(gallery, change, problem):
    path = profiles_path(gallery)
    path.write_text(text := json.dumps(json.loads(path.read_text()) | (change or {})))
    path.chmod(0o600 if change else 0o666)
    with pytest.raises(BadInput, match=problem):
        ProfileKeeper(Profiles(), gallery)
    assert path.read_text() == text


def test_access_is_revoked_though_the_profiles_are_damaged(gallery, capsys):
    profiles_path(gallery).write_text("{")
    assert "was saved" in fusion(capsys, "identity", "delete", gallery, "bob")[2]
    assert "bob" not in fusion(capsys, "identity", "list", gallery)[1]
