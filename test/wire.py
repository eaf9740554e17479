"""Messages sent to the real intake with no ROS: their types are the bag library's."""

from helpers import settings_with

from fusion_nodes import BadInput, Engine
from fusion_nodes.bags.types import Types
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.results import Decision

MESSAGES = Types().messages
make = MESSAGES.type_of


class Wire:
    """A bus that the test publishes on."""

    def __init__(self, **settings):
        self.callbacks, self.events = {}, []
        self.intake = Intake(Engine(settings_with(**settings)), self, self.events.append)

    def subscribe(self, topic, type_name, callback, **options):
        self.callbacks[topic] = callback
        return lambda: self.callbacks.pop(topic)

    def frames(self):
        raise BadInput("There is no TF here.")

    def publish(self, topic, message, now=100.0):
        self.callbacks[topic](message, now)

    def send(self, event, now=100.0):
        self.publish(f"cues/{event.source}", MESSAGES.event(event), now)

    def health(self, source):
        return self.intake.inputs[source].health

    def decisions(self, now):
        results = self.intake.advance(now)
        while self.intake.due < now:
            results += self.intake.advance(now)
        return [each for each in results if isinstance(each, Decision)]
