"""The settings of the simulator."""

from dataclasses import dataclass

from fusion_nodes.settings.declare import FIRST, setting
from fusion_nodes.settings.nodes import autostart_setting


@dataclass(frozen=True)
class SimSettings:
    seed: int = setting(0, "The same seed gives the same run.", (0, 2**31 - 1), live=False)
    person: bool = setting(True, "Whether there is a person, or only the table.", live=False)
    robot: bool = setting(False, "Whether the person works with the simulated arm.", live=False)
    autostart: bool = autostart_setting()
    identity: bool = setting(
        False, "Whether the owner, a stranger and an impostor take turns.", live=False
    )
    puts_every: int = setting(
        0, "Every so many requests, one is a 'put that there'. 0 for none.", (0, 100)
    )
    corrects_every: int = setting(
        0, "Every so many requests, the person says 'no, the other one'. 0 never does.", (0, 100)
    )
    speech_delay: float = setting(
        1.0, "From the end of an utterance to its transcript.", (0, 5), unit="s", tier=FIRST
    )
    mishearing: float = setting(
        0.15, "How often the best transcript has the wrong noun.", (0, 1), tier=FIRST
    )
    pointing_share: float = setting(
        0.4, "How often the person points while asking.", (0, 1), tier=FIRST
    )
    gaze_noise: float = setting(
        0.035, "Standard deviation of gaze, per axis.", (0, 0.5), unit="rad", tier=FIRST
    )
    pointing_noise: float = setting(
        0.06, "Standard deviation of pointing, per axis.", (0, 0.5), unit="rad", tier=FIRST
    )
    blinks: float = setting(0.1, "How often gaze is lost for a second as pointing starts.", (0, 1))
    dropout: float = setting(0.02, "How often the detector misses an object in a frame.", (0, 1))


@dataclass(frozen=True)
class RobotSettings:
    seed: int = setting(0, "Of its detector's noise.", (0, 2**31 - 1), live=False)
    viewer: bool = setting(True, "Whether to open MuJoCo's viewer, given a display.", live=False)
    intent_timeout: float = setting(
        1.0, "The arm stops after this long with no posterior.", (0.3, 10), unit="s"
    )
    autostart: bool = autostart_setting()
