"""RViz markers of objects, their probabilities, and rays."""

from math import hypot
from typing import Any

from fusion_nodes.events import Vector
from fusion_nodes.intent.results import Posterior
from fusion_nodes.outputs.messages import Messages

_ARROW, _SPHERE, _CYLINDER, _TEXT = 0, 2, 3, 9  # visualization_msgs/Marker
_MAX_OBJECTS = 50
_LIKELY = 0.1
_RAY_LENGTH = 1.5  # m


def markers(messages: Messages, posterior: Posterior, lifetime: float) -> Any:
    """Markers expire by themselves, so what has gone needs no deleting."""
    make, header = messages.type_of, messages.header(posterior.time, posterior.frame)
    is_place = posterior.slot == "destination"
    lasts = messages.time(lifetime, "builtin_interfaces/Duration")

    def marker(
        name: str,
        shape: int,
        scale: Vector,
        colour: tuple[float, ...],
        at: Vector | None,
        **more: Any,
    ) -> Any:
        return make("visualization_msgs/Marker")(
            header=header,
            ns=f"{posterior.person or 'anyone'}/{'destination/' * is_place}{name}",
            type=shape,
            pose=messages.pose(at),
            scale=messages.vector(scale, "geometry_msgs/Vector3"),
            color=make("std_msgs/ColorRGBA")(**dict(zip("rgba", colour, strict=True))),
            lifetime=lasts,
            **more,
        )

    shown = []
    chances = (posterior.probabilities * (1 - posterior.unknown)).tolist()
    likeliest = sorted(zip(chances, posterior.objects, strict=True), key=lambda pair: -pair[0])
    for chance, thing in likeliest[:_MAX_OBJECTS]:
        if thing.position and is_place:
            if chance > _LIKELY:  # a disc under it, which leaves the target's markers in sight
                (x, y, z), width = thing.position, min(max(thing.size, 0.06), 0.3) + 0.1
                under = x, y, z - min(thing.size, 0.3) / 2
                shown.append(
                    marker(
                        thing.id,
                        _CYLINDER,
                        (width, width, 0.005),
                        (0.2, 0.5, 1.0, chance),
                        under,
                        id=3,
                    )
                )
        elif thing.position:
            size, (x, y, z) = max(thing.size, 0.06), thing.position
            grey = 0.6 * (1 - chance)
            shown.append(
                marker(
                    thing.id,
                    _SPHERE,
                    (size, size, size),
                    (grey, 0.6 + 0.4 * chance, grey, 0.8),
                    (x, y, z),
                    id=0,
                )
            )
            text = f"{thing.id}\n{chance:.2f}"
            shown.append(
                marker(
                    thing.id,
                    _TEXT,
                    (0, 0, 0.04),
                    (1.0, 1.0, 1.0, 1.0),
                    (x, y, z + size),
                    id=1,
                    text=text,
                )
            )
    for ray in () if is_place else posterior.rays:
        scale = _RAY_LENGTH / hypot(*ray.direction)
        x, y, z = (
            start + step * scale for start, step in zip(ray.origin, ray.direction, strict=True)
        )
        points = [messages.vector(ray.origin), messages.vector((x, y, z))]
        shown.append(
            marker(
                ray.source,
                _ARROW,
                (0.008, 0.02, 0.04),
                (1.0, 0.7, 0.1, 0.9),
                None,
                id=2,
                points=points,
            )
        )
    return make("visualization_msgs/MarkerArray")(markers=shown)
