"""ROS4HRI (REP 155): who is there, and whose each face, body and voice is."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from fusion_nodes.inputs.bus import Bus

MAX_TRACKED = 32

ANYONE = "anonymous_speaker"  # the one voice of a recogniser that does not tell speakers apart

_ANONYMOUS = "anonymous_person_"  # the person manager makes one of each part that it cannot match
_LISTS = {"person": "persons", "face": "faces", "body": "bodies", "voice": "voices"}
_PLACEHOLDER = re.compile("<(person|face|body|voice)>")
_ID = re.compile(r"[A-Za-z0-9_]{1,100}")


def part_in(template: str) -> str:
    """ "face" for "gaze_<face>", and "" for a plain name."""
    match = _PLACEHOLDER.search(template)
    return match[1] if match else ""


class Humans:
    def __init__(
        self,
        bus: Bus,
        complain: Callable[[str, float], None],
        speaks: Callable[[str, bool, float], None],
    ) -> None:
        """`speaks` is told when a person starts or stops speaking."""
        self._bus, self._complain, self._speaks = bus, complain, speaks
        self._voices: dict[str, Callable[[], None]] = {}
        self._speakers: dict[str, str] = {}  # by voice, while it sounds
        self.tracked: dict[str, list[str]] = {part: [] for part in _LISTS}
        self._watchers: dict[str, list[Callable[[list[str]], None]]] = {part: [] for part in _LISTS}
        self._links: dict[tuple[str, str], str] = {}  # (person, part) to the part's id
        self._following: dict[str, list[Callable[[], None]]] = {}
        self._watchers["person"].append(self._follow_people)
        self.watch("voice", self._follow_voices)
        for part, plural in _LISTS.items():
            callback = partial(self._on_tracked, part)
            bus.subscribe(f"/humans/{plural}/tracked", "hri_msgs/IdsList", callback, latched=True)

    def watch(self, part: str, on_change: Callable[[list[str]], None]) -> None:
        """asr_vosk lists its voice once, unlatched, so a node that starts later must assume it."""
        self._watchers[part].append(on_change)
        on_change(self._followed(part))

    @property
    def people(self) -> list[str]:
        """Those who are tracked, without the ones who are just another's body or voice."""
        return [each for each in self.tracked["person"] if not self._is_a_stray_part(each)]

    def owner(self, part: str, part_id: str) -> str:
        """The person. An unclaimed part stands for itself, unless it is the only one."""
        if part == "person":
            return part_id
        claims = {person: self._links.get((person, part)) for person in self.people}
        owners = [person for person, claimed in claims.items() if claimed == part_id]
        if len(owners) == 1:
            return owners[0]
        alone = len(self.tracked[part]) == 1 and not any(claims.values())
        return "" if alone or part_id == ANYONE else f"{part}_{part_id}"

    def _is_a_stray_part(self, person: str) -> bool:
        if not person.startswith(_ANONYMOUS):
            return False
        face, body, voice = (self._links.get((person, part)) for part in ("face", "body", "voice"))
        if face or (body and voice):
            return False
        if body:
            return len(self.tracked["body"]) == 1 and bool(self.tracked["face"])
        return voice == ANYONE or not voice or len(self.tracked["voice"]) == 1

    def _followed(self, part: str) -> list[str]:
        ids = self.tracked[part]
        return [*ids, ANYONE] if part == "voice" and ANYONE not in ids else ids

    def _on_tracked(self, part: str, message: Any, now: float) -> None:
        if len(message.ids) > MAX_TRACKED:
            self._complain(
                f"Over {MAX_TRACKED} {_LISTS[part]} are tracked, so the list is ignored.", now
            )
            return
        ids = sorted({each for each in message.ids if _ID.fullmatch(each)})
        if len(ids) < len(message.ids):
            self._complain(f"A {part} id is repeated, or not letters, digits and _.", now)
        if ids != self.tracked[part]:
            for voice in set(self._speakers).difference(ids) if part == "voice" else ():
                self._speaks(self._speakers.pop(voice), False, now)
            self.tracked[part] = ids
            for on_change in self._watchers[part]:
                on_change(self._followed(part))

    def _follow_people(self, people: list[str]) -> None:
        for gone in self._following.keys() - people:
            for unsubscribe in self._following.pop(gone):
                unsubscribe()
        self._links = {key: value for key, value in self._links.items() if key[0] in people}
        for person in people:
            if person not in self._following:
                self._following[person] = [
                    self._bus.subscribe(
                        f"/humans/persons/{person}/{part}_id",
                        "std_msgs/String",
                        partial(self._on_link, person, part),
                        latched=True,
                        fixed=False,
                    )
                    for part in ("face", "body", "voice")
                ]

    def _follow_voices(self, voices: list[str]) -> None:
        for gone in self._voices.keys() - voices:
            self._voices.pop(gone)()
        for voice in sorted(set(voices) - self._voices.keys()):
            topic, callback = f"/humans/voices/{voice}/is_speaking", partial(self._on_sound, voice)
            self._voices[voice] = self._bus.subscribe(topic, "std_msgs/Bool", callback, fixed=False)

    def _on_sound(self, voice: str, message: Any, now: float) -> None:
        if not message.data and voice in self._speakers:
            self._speaks(self._speakers.pop(voice), False, now)
        elif message.data and voice not in self._speakers and (who := self.owner("voice", voice)):
            self._speakers[voice] = who
            self._speaks(who, True, now)

    def _on_link(self, person: str, part: str, message: Any, _now: float) -> None:
        self._links[person, part] = message.data
