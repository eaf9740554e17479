"""rqt_reconfigure's editors, on one tab for each tier of settings."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from python_qt_binding.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLabel,
    QScrollArea,
    QTabWidget,
    QWidget,
)
from rclpy.parameter import Parameter
from rqt_reconfigure.param_api import create_param_client
from rqt_reconfigure.param_editors import EDITOR_TYPES

from fusion_nodes.settings.declare import TIERS, tier_in

_NODES = ("intent", "speech", "rps", "identity", "sim")


class Tuner(QTabWidget):
    def __init__(self, node: Any, queue: Callable[[Callable[[Any], None], Any], None]) -> None:
        """`queue` runs a callback on Qt's thread."""
        super().__init__()
        self._node, self._queue, self._client = node, queue, None
        self.editors: dict[str, Any] = {}
        self.chosen = QComboBox()
        self.chosen.addItems(_NODES)
        self.setCornerWidget(self.chosen)
        self.setMinimumWidth(540)

    def show_parameters(self, name: str, values: Sequence[Any], descriptors: Iterable[Any]) -> None:
        self.forget()
        self._client = create_param_client(self._node, name, self._on_event)
        forms = {tier: QFormLayout(QWidget(self)) for tier in TIERS}
        for value, descriptor in zip(values, descriptors, strict=True):
            if editor := EDITOR_TYPES.get(value.type_):
                self.editors[value.name] = editor(self._client, value, descriptor)
                self.editors[value.name].display(forms[tier_in(descriptor.description)])
        for tier, form in forms.items():
            for label in form.parentWidget().findChildren(QLabel):
                label.setMinimumWidth(label.sizeHint().width())  # or long names are cut off
            page = QScrollArea(widgetResizable=True)
            page.setWidget(form.parentWidget())
            if form.rowCount():
                self.addTab(page, tier.capitalize())

    def forget(self) -> None:
        if self._client:
            self._client.close()
        while page := self.widget(0):
            self.removeTab(0)
            page.deleteLater()
        self._client, self.editors = None, {}

    def _on_event(self, _new: Any, changed: list[Parameter], _deleted: Any) -> None:
        for each in changed:
            self._queue(partial(self._show, each.name), each.value)

    def _show(self, name: str, value: Any) -> None:
        if name in self.editors:
            self.editors[name].update_local(value)
