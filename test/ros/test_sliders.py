"""The parameters as rqt_reconfigure shows and sets them."""

import pytest
from helpers import BOWL, ROOT, look, say, scene

from fusion_nodes.settings.declare import TIERS, tier_in


def described(robot, node):
    from rcl_interfaces.srv import DescribeParameters, ListParameters

    names = robot.call(ListParameters, f"{node}/list_parameters").result.names
    request = DescribeParameters.Request(names=names)
    return robot.call(DescribeParameters, f"{node}/describe_parameters", request).descriptors


def slider_ends(descriptor):
    for span in descriptor.floating_point_range:
        scale = 100 / (span.to_value - span.from_value)
        yield from (round(end * scale) / scale for end in (span.from_value, span.to_value))
    for span in descriptor.integer_range:
        yield from (span.from_value, span.to_value)


@pytest.mark.parametrize(
    ("node", "file"),
    [("intent", None), ("sim", None), ("rps", "sim_head.yaml"), ("identity", "sim_identity.yaml")],
)
def test_both_ends_of_every_slider_are_accepted(robot, node, file):
    from rcl_interfaces.srv import GetParameters, SetParameters
    from rclpy.parameter import Parameter, parameter_value_to_python

    process = robot.start(
        executable=f"{node}_node", file=file and ROOT / "config" / file, wait=False
    )
    sliders = [each for each in described(robot, node) if not each.read_only]
    request = GetParameters.Request(names=[each.name for each in sliders])
    before = robot.call(GetParameters, f"{node}/get_parameters", request).values
    changes = [
        Parameter(each.name, value=value).to_parameter_msg()
        for each, usual in zip(sliders, map(parameter_value_to_python, before), strict=True)
        for end in slider_ends(each)
        for value in (end, usual)
    ]
    request = SetParameters.Request(parameters=changes)
    results = robot.call(SetParameters, f"{node}/set_parameters", request).results
    refusals = [each.reason for each in results if not each.successful]
    assert changes and all(".min cannot be above" in each for each in refusals), refusals
    assert process.poll() is None


def test_the_node_works_with_every_slider_at_one_end(robot):
    from rcl_interfaces.srv import SetParameters
    from rclpy.parameter import Parameter

    process = robot.start()
    ends = {it.name: list(slider_ends(it)) for it in described(robot, "intent") if not it.read_only}
    for side in (0, 1):
        changes = [
            Parameter(name, value=own[side]).to_parameter_msg()
            for name, own in ends.items()
            if own and not name.endswith(".offset")
        ]
        robot.call(
            SetParameters, "intent/set_parameters", SetParameters.Request(parameters=changes)
        )
        now = robot.connect()
        robot.decisions.clear()
        robot.send(scene(now), look(BOWL, now), say("give me that", now, 0.1))
        robot.spin(0.5)
        robot.send(say("stop", now + 0.5, 0.1))
        robot.until(lambda: any(each.kind == each.STOP for each in robot.decisions))
    assert process.poll() is None


def test_twenty_settings_come_first_and_the_fitted_ones_next(robot):
    robot.start()
    ours = [each for each in described(robot, "intent") if each.description.startswith("(")]
    tiers = [tier_in(each.description) for each in ours]
    assert tiers == sorted(tiers, key=TIERS.index) and tiers.count("first") == 20
