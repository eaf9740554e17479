"""fusion simulate: the simulated tabletop as a bag."""

from argparse import Namespace

from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import bag_writer
from fusion_nodes.cli.common import declared, progress
from fusion_nodes.errors import BadInput
from fusion_nodes.intent.engine import Engine
from fusion_nodes.language.command import ACTIONS
from fusion_nodes.loading import load_settings
from fusion_nodes.sim.offline import converse
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.sim.simulator import topic_of

_LONGEST = 86_400  # s


def run(options: Namespace) -> None:
    if not 0 < options.duration <= _LONGEST:
        raise BadInput(f"--duration must be above 0, and at most {_LONGEST} seconds.")
    settings = declared(options, SimSettings, {"seed": options.seed})
    types = Types()
    # The person answers the questions of a robot that can do everything, on default settings.
    robot = Engine(load_settings(None, {"actions": ACTIONS}))
    happenings = converse(robot, settings, options.duration)
    with bag_writer(options.output, types) as write:
        for now, role, item in progress(
            (each for each in happenings if each[1] != "result"), 0, "messages"
        ):
            if role == "cue":
                write(f"/{topic_of(item)}", types.messages.event(item), now)
            else:
                write("/sim/truth", types.messages.decision(item), now)
