from random import Random

import pytest

from fusion_nodes.events import Ray, Scene, SceneObject


def fields(value):
    names = getattr(value, "_fields", None) or getattr(value, "_fields_and_field_types", None)
    if names:
        return {name: fields(getattr(value, name)) for name in names}
    return value if isinstance(value, str | float | int) else [fields(each) for each in value]


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_decoder_agrees_with_rclpy(ros_context, seed):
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
            random.choice([None, (0.0, 0.6, 0.0, 0.8)]),
        )
        for at in range(random.randrange(5))
    ]
    ray = Ray("", 12.5, vector(), vector(), text(), text())
    for message in map(MESSAGES.event, (Scene("", 12.5, things, text()), ray)):
        decoded = decoder(f"fusion_msgs/{type(message).__name__}")(serialize_message(message))
        assert isinstance(decoded, tuple) and fields(decoded) == fields(message)
