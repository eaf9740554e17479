"""The rqt plugin: watches the intent node, tunes our nodes, and saves the parameters."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from python_qt_binding.QtCore import QTimer
from python_qt_binding.QtWidgets import QFileDialog
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.parameter_client import AsyncParameterClient
from rqt_gui_py.plugin import Plugin

from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.files.parameter_file import parameter_text
from fusion_nodes.ros.enquiry import Enquiry
from fusion_nodes.ros.rqt_panel import Panel
from fusion_nodes.ros.rqt_tuner import Tuner
from fusion_nodes.ros.runtime import message_type
from fusion_nodes.view.model import ViewModel


class IntentPlugin(Plugin):
    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self._node = node = context.node
        name = node.resolve_topic_name("intent")
        model = ViewModel(name.lstrip("/"))
        # rqt spins the node in another thread, so whatever it hears is queued for this one.
        self._inbox: deque[Callable[[], None]] = deque(maxlen=1000)
        self._enquiries: dict[str, tuple[Enquiry, Callable[[Any], None]]] = {}  # by purpose
        self._subscriptions = [
            node.create_subscription(message_type(kind), topic, partial(self._queue, callback), 10)
            for topic, kind, callback in model.subscriptions()
        ]
        self._client_of = cache(
            lambda each: AsyncParameterClient(node, node.resolve_topic_name(each))
        )
        self._parameters, self._tuned = self._client_of("intent"), ""
        self.tuner = Tuner(node, self._queue)
        self.panel = Panel(model, self.tuner)
        self.panel.rule.textActivated.connect(self._set_rule)
        self.panel.save.clicked.connect(self._ask_where)
        context.add_widget(self.panel)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._refresh)
        self._timer.start(66)

    def shutdown_plugin(self) -> None:
        self._timer.stop()
        self.tuner.forget()
        for each in self._subscriptions:
            self._node.destroy_subscription(each)

    def save_to(self, path: str) -> None:
        def write(parameters: list[Parameter]) -> None:
            values = {each.name: each.value for each in parameters}
            try:
                with atomically(path) as draft:
                    draft.write_text(parameter_text("intent", values, "Saved from rqt."), "utf-8")
                self.panel.notice.setText(f"Saved {path}")
            except BadInput as error:
                self.panel.notice.setText(str(error))

        self._fetch("save", self._parameters, write)

    def _queue(self, callback: Callable[[Any], None], message: Any) -> None:
        self._inbox.append(partial(callback, message))

    def _enquire(self, purpose: str, ask: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """It replaces an earlier one of the same purpose, whose answer is no longer wanted."""
        self.panel.notice.setText("Waiting for the node...")
        self._enquiries[purpose] = Enquiry(ask), then

    def _follow_enquiries(self) -> None:
        for purpose, (enquiry, then) in list(self._enquiries.items()):
            if (reply := enquiry.poll()) is not None:
                del self._enquiries[purpose]
                then(reply)
            elif enquiry.is_given_up:
                del self._enquiries[purpose]
                self.panel.notice.setText("The node does not answer. Is it running?")
                if purpose == "tune":  # it is tried afresh for as long as the node is there
                    self._tuned = ""

    def _refresh(self) -> None:
        while self._inbox:
            self._inbox.popleft()()
        self._follow_enquiries()
        self.panel.refresh()
        chosen = self.tuner.chosen.currentText()
        running = chosen if self._client_of(chosen).services_are_ready() else ""
        if running != self._tuned:
            self._tuned = running
            self.tuner.forget()
            self._enquiries.pop("tune", None)
            if running:
                self._fetch("tune", self._client_of(running), partial(self._describe, running))

    def _describe(self, node: str, values: list[Parameter]) -> None:
        def show(response: Any) -> None:
            self.panel.notice.clear()
            name = self._node.resolve_topic_name(node)
            self.tuner.show_parameters(name, values, response.descriptors)

        names = [each.name for each in values]
        self._enquire("tune", partial(self._client_of(node).describe_parameters, names), show)

    def _fetch(self, purpose: str, client: Any, then: Callable[[list[Parameter]], None]) -> None:
        def got(names: list[str], response: Any) -> None:
            pairs = zip(names, map(parameter_value_to_python, response.values), strict=True)
            then([Parameter(name, value=value) for name, value in pairs])

        def listed(response: Any) -> None:
            names = list(response.result.names)
            self._enquire(purpose, partial(client.get_parameters, names), partial(got, names))

        self._enquire(purpose, client.list_parameters, listed)

    def _set_rule(self, rule: str) -> None:
        ask = partial(self._parameters.set_parameters, [Parameter("rule", value=rule)])
        self._enquire("rule", ask, lambda reply: self.panel.notice.setText(reply.results[0].reason))

    def _ask_where(self) -> None:
        if path := QFileDialog.getSaveFileName(
            self.panel, "Save parameters", "intent.yaml", "YAML (*.yaml)"
        )[0]:
            self.save_to(path)
