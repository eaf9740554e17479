import pytest
from helpers import ROOT

from fusion_nodes import BadInput, load_settings
from fusion_nodes.cli.reference import message_page, parameter_page


def from_yaml(folder, body, heading="intent"):
    path = folder / "intent.yaml"
    path.write_text(f"{heading}:\n  ros__parameters:\n" + "".join(f"    {line}\n" for line in body))
    return load_settings(path)


@pytest.mark.parametrize("heading", ["intent", "/intent", "/robot/intent", "/**", "/**/intent"])
def test_yaml_as_people_write_it(tmp_path, heading):
    body = [
        "floor: 1e-6",
        "gaze: {kappa: 8}",
        "words.filler: [no, nein]",
        "viewpoint: [1, 0, 1.5]",
        "rule: Quantum",
    ]
    settings = from_yaml(tmp_path, body, heading)
    assert (settings.floor, settings.source["gaze"].kappa, settings.rule) == (1e-6, 8.0, "quantum")
    assert (settings.words.filler, settings.viewpoint) == (("no", "nein"), "1.0 0.0 1.5")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (["gaze.kapa: 3"], "Did you mean 'gaze.kappa'"),
        (["head.kappa: 3"], "add it to `sources`"),
        (["gaze.kappa: -1"], "from 0 to 5000"),
        (["gaze.kappa: nan"], "from 0 to 5000"),
        (["gaze.kappa: 0,5"], "point for decimals"),
        (["sources: [head]"], "head.type is not set"),
        (["sources: [rule]"], "name of a setting"),
        (["gaze.type: Rey"], "fusion_msgs/Ray"),
        (["positions: ['door: 1 2 3']"], "not in `hypotheses`"),
        (["format_version: 3"], "format_version"),
        (["rule: bayes", "rule: quantum"], ":4: .*twice"),
        (["rule: ["], "not valid YAML"),
    ],
)
def test_slips_are_named(tmp_path, body, words):
    with pytest.raises(BadInput, match=f"intent.yaml.*{words}"):
        from_yaml(tmp_path, body)


def test_a_file_for_another_node_is_refused(tmp_path):
    with pytest.raises(BadInput, match="nothing is for 'intent'"):
        from_yaml(tmp_path, ["rule: quantum"], "intent_node")


def test_the_tabletop_config_states_the_defaults():
    assert load_settings(ROOT / "config" / "tabletop.yaml") == load_settings()


@pytest.mark.parametrize(
    "path",
    [path for path in sorted((ROOT / "config").glob("*.yaml")) if "sim_" not in path.name],
    ids=lambda path: path.stem,
)
def test_every_shipped_config_loads(path):
    assert "speech" in load_settings(path).source


def test_the_reference_page_is_current():
    assert (ROOT / "docs" / "parameters.md").read_text() == parameter_page()
    assert (ROOT / "docs" / "messages.md").read_text() == message_page(ROOT / "fusion_msgs")
