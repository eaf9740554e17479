"""From messages to the engine. A bad message is dropped and counted, and costs only itself."""

from functools import partial
from typing import Any

from fusion_nodes.errors import BadInput
from fusion_nodes.inputs import input_type
from fusion_nodes.intent.engine import Engine


class Intake:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.inputs = {
            name: input_type(source.type)(name, partial(self._settings_of, name))
            for name, source in engine.settings.source.items()
        }

    def receive(self, source: str, message: Any, now: float) -> None:
        reader = self.inputs[source]
        reader.health.arrive(now)
        try:
            self.engine.add(reader.read(message, now), now)
        except BadInput as error:
            reader.health.dropped += 1
            reader.health.note(str(error), now)

    def _settings_of(self, source: str) -> Any:
        return self.engine.settings.source[source]
