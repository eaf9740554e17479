"""The view model on a node's topics, drawn in the terminal."""

from collections.abc import Callable
from math import inf

from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.runtime import SteppedNode, message_type
from fusion_nodes.view.model import ViewModel
from fusion_nodes.view.terminal import terminal


class _Viewer(SteppedNode):
    announces = False

    def __init__(self, namespace: str, model: ViewModel, redraw: Callable[[], None]) -> None:
        super().__init__("viewer", namespace=namespace, start_parameter_services=False)
        self._redraw = redraw
        for topic, name, callback in model.subscriptions():
            self.create_subscription(message_type(name), topic, callback, 10)

    def step(self, now: float) -> float:
        self._redraw()
        return inf


def watch(namespace: str, title: str, running: Callable[[], bool]) -> ViewModel:
    model = ViewModel(f"{namespace}/intent".strip("/"))
    with terminal(model, title) as redraw:
        spin(_Viewer(namespace, model, redraw), running)
    return model
