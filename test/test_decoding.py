from random import Random

import pytest
from helpers import BOWL, RED_CUP, TABLE, ask, look, point, say

from fusion_nodes.events import Ray, Scene, SceneObject


def fields(value):
    names = getattr(value, "_fields", None) or getattr(value, "_fields_and_field_types", None)
    if names:
        return {name: fields(getattr(value, name)) for name in names}
    return value if isinstance(value, str | float | int) else [fields(each) for each in value]


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_decoders_agree_with_rclpy(ros_context, seed):
    from rclpy.serialization import serialize_message

    from fusion_nodes.ros.decoding import decoder
    from fusion_nodes.ros.runtime import MESSAGES

    random = Random(seed)

    def text():
        return "".join(random.choices("abé漢", k=random.randrange(9)))

    def vector():
        return random.random(), -random.random(), 3.0

    things = [
        SceneObject(
            f"{at}{text()}",
            {text(): random.random() for _ in range(random.randrange(4))},
            random.choice([None, vector()]),
            random.random(),
        )
        for at in range(random.randrange(5))
    ]
    for name, event in (
        ("Scene", Scene("", 12.5, things, text())),
        ("Ray", Ray("", 7.25, vector(), vector(), text(), text())),
    ):
        message = MESSAGES.event(event)
        decoded = decoder(f"fusion_msgs/{name}")(serialize_message(message))
        assert isinstance(decoded, tuple) and fields(decoded) == fields(message)


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_encoder_agrees_with_rclpy(ros_context, seed):
    from rclpy.serialization import deserialize_message

    from fusion_nodes.ros.encoding import posterior_bytes
    from fusion_nodes.ros.runtime import MESSAGES

    random = Random(seed)
    name = "".join(random.choices("abé漢", k=random.randrange(9)))
    things = [each._replace(id=name + each.id) for each in TABLE[: random.randrange(4)]]
    cues = [say(f"give me that {name}", person=name), look(BOWL, person=name), point(RED_CUP)]
    posterior = ask(*random.sample(cues, random.randrange(4)), objects=things)[0]
    posterior.frame, posterior.request_id = name[1:], random.randrange(2**40)
    expected = MESSAGES.posterior(posterior)
    assert deserialize_message(posterior_bytes(posterior), type(expected)) == expected
