"""What a recogniser should expect to hear, given the scene and the settings."""

import json
from typing import NamedTuple

from fusion_nodes.errors import BadInput
from fusion_nodes.events import MAX_NAME
from fusion_nodes.intent.things import Things
from fusion_nodes.settings.declare import named_values

_MOST = 40  # phrases of each kind; a longer prompt dilutes them all
_MOST_READ = 300  # things


class Hints(NamedTuple):
    names: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    stop: tuple[str, ...] = ()  # the user's own, like the next
    prohibition: tuple[str, ...] = ()

    @classmethod
    def of(cls, things: Things) -> "Hints":
        settings, own = things.settings, dict(things.settings.verbs)
        spoken = [things.names.spoken(at) for at in range(min(len(things.objects), _MOST_READ))]
        names = [" ".join(filter(None, each)) for each in spoken if each[1] != "thing"]
        labels = {label for each in things.objects for label in each.labels}
        for label, others in named_values(settings.synonyms).items():
            names += map(str.strip, others.split(",") if label in labels else ())
        names = [*settings.words.wake, *settings.words.address, *list(dict.fromkeys(names))[:_MOST]]
        verbs = [it for name in settings.action for it in own.get(name, [name.replace("_", " ")])]
        words = settings.words
        return cls(tuple(sorted(set(names))), tuple(verbs[:_MOST]), words.stop, words.prohibition)

    @classmethod
    def from_json(cls, text: str) -> "Hints":
        try:
            given = json.loads(text)
            lists = (given.get(name, [])[: 2 * _MOST] for name in cls._fields)
            return cls(*(tuple(each.strip()[:MAX_NAME] for each in own) for own in lists))
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            fields = ", ".join(cls._fields)
            raise BadInput(f"Hints must be JSON, with lists of texts under {fields}.") from None

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)
