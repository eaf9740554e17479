"""The settings under each source's name."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import pi
from typing import Any, ClassVar

from fusion_nodes.settings.declare import FIRST, FITTED, setting

NO_CORRECTION = (1, 1), (0, 0)
SCORE_SCALES = ("probability", "logit")
SPEECH_SCALES = ("probability", "log", "cost", "rank")


def _reliability(default: float) -> Any:
    return setting(
        default, "Probability that the cue is about the target. 0 ignores it.", (0, 1), tier=FIRST
    )


@dataclass(frozen=True)
class Source:
    kind: ClassVar[str]

    type: str = setting("", "The message type.", live=False)
    topic: str = setting("", "The topic. Empty turns the source off.", live=False)
    stamp: str = setting(
        "measurement",
        "Whether a cue is timed by its stamp or by its arrival.",
        choices=("measurement", "arrival"),
    )
    offset: float = setting(
        0.0, "Added to each cue's time, for a clock that differs.", (-3600, 3600), unit="s"
    )


@dataclass(frozen=True)
class SceneSource(Source):
    kind = "scene"

    max_age: float = setting(
        5.0, "How long a scene holds without a newer one.", (0.1, 3600), unit="s", tier=FIRST
    )
    ignore: tuple[str, ...] = setting(
        (
            *("person", "human", "face", "hand", "table", "dining table", "desk", "chair"),
            *("couch", "sofa", "bench", "bed", "shelf", "cabinet", "floor", "wall"),
        ),
        "Objects with these labels are landmarks and destinations, but never carried.",
        tier=FIRST,
    )


@dataclass(frozen=True)
class CueSource(Source):
    person: str = setting("", "Whose cues these are, where the message does not say.", live=False)
    reliability: float = _reliability(0.9)
    weight: float = setting(
        1.0, "Power on the likelihood. Under 1 discounts a correlated cue.", (0, 20), tier=FITTED
    )
    theta: float = setting(
        0.0, "Incompatibility angle of the quantum rule.", (0, pi / 2), unit="rad", tier=FITTED
    )


@dataclass(frozen=True)
class SpeechSource(CueSource):
    kind = "speech"

    stamp: str = setting(
        "start",
        "What moment of the utterance its stamp is. An endpoint is `delay` after its end.",
        choices=("start", "end", "endpoint", "arrival"),
    )
    delay: float = setting(
        0.5, "How long after an utterance's end its arrival, or endpoint, is.", (0, 10), unit="s"
    )
    reliability: float = _reliability(0.98)
    scale: str = setting("probability", "What the n-best scores are.", choices=SPEECH_SCALES)
    temperature: float = setting(
        1.0, "Above 1, flattens log, cost and rank scores.", (0.1, 20), tier=FITTED
    )
    match: str = setting(
        "most",
        "Whether the object with the most matching words wins, or any one word is as good.",
        choices=("most", "any"),
    )
    min_confidence: float = setting(
        0.2,
        "A request heard with less probability than this is confirmed first.",
        (0, 1),
        tier=FIRST,
    )
    gap: float = setting(
        0.6, "Segments closer than this are one request.", (0, 5), unit="s", tier=FIRST
    )
    activity: str = setting(
        "",
        "A Bool topic that is true while anyone speaks. With it, silence ends a request's wait. "
        "For fusion_msgs/Speech it defaults to <topic>/activity.",
        live=False,
    )
    max_age: float = setting(
        8.0,
        "A transcript that arrives later than this after it ended is dropped.",
        (0.1, 20),
        unit="s",
    )


@dataclass(frozen=True)
class StreamSource(CueSource):
    before: float = setting(0.3, "Samples count from this long before a request.", (0, 5), unit="s")
    after: float = setting(0.1, "Samples count until this long after a request.", (0, 5), unit="s")
    max_age: float = setting(
        1.0,
        "With no sample in that window, the last counts if it is this recent.",
        (0, 10),
        unit="s",
    )


@dataclass(frozen=True)
class RaySource(StreamSource):
    kind = "ray"

    role: str = setting(
        "gaze",
        "What the ray is. Pointing has its own defaults, and comes only now and then.",
        choices=("gaze", "pointing"),
        live=False,
    )
    kappa: float = setting(
        400.0, "Concentration. The median error is 2 / sqrt(kappa) rad.", (0, 5000), tier=FIRST
    )
    tail: float = setting(
        2.0, "Lower forgives stray rays more; 100 is von Mises-Fisher.", (0.5, 100), tier=FITTED
    )
    cone: float = setting(
        0.26,
        "A ray farther than this from every object is on nothing.",
        (0.01, pi),
        unit="rad",
        tier=FIRST,
    )
    strays: float = setting(
        0.0, "How much a ray on nothing still says about which object.", (0, 1), tier=FITTED
    )
    rest: float = setting(
        0.0,
        "A ray this near straight down, and on no object, is an arm at rest.",
        (0, pi / 2),
        unit="rad",
    )
    answers: bool = setting(False, "Whether this ray alone can answer a question.")
    gain: float = setting(
        1.0, "Scales the ray's yaw from the middle of the objects.", (0.25, 4), tier=FITTED
    )
    bias: float = setting(0.0, "Added to the ray's yaw.", (-0.7, 0.7), unit="rad", tier=FITTED)
    pitch_gain: float = setting(1.0, "As gain, upwards.", (0.25, 4), tier=FITTED)
    pitch_bias: float = setting(0.0, "As bias, upwards.", (-0.7, 0.7), unit="rad", tier=FITTED)

    @property
    def correction(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return (self.gain, self.pitch_gain), (self.bias, self.pitch_bias)


@dataclass(frozen=True)
class ScoresSource(StreamSource):
    kind = "scores"

    max_age: float = setting(
        2.0,
        "With no sample in that window, the last counts if it is this recent.",
        (0, 10),
        unit="s",
    )
    scale: str = setting("probability", "What the scores are.", choices=SCORE_SCALES)
    temperature: float = setting(
        1.0, "Above 1 flattens the scores; below 1 sharpens them.", (0.05, 10), tier=FITTED
    )

    @cached_property
    def untempered(self) -> "ScoresSource":
        return replace(self, temperature=1.0)


KINDS: dict[str, type[Source]] = {
    source.kind: source for source in (SceneSource, SpeechSource, RaySource, ScoresSource)
}

# The kinds of the sources that need no `type`.
USUAL_KINDS = {"objects": "scene", "speech": "speech", "gaze": "ray", "pointing": "ray"}

# Pointing is slower, rougher and more deliberate than gaze.
POINTING = {
    "role": "pointing",
    "reliability": 0.95,
    "before": 0.5,
    "after": 0.4,
    "kappa": 200.0,
    "cone": 0.35,
    "rest": 0.45,
    "answers": True,
}
