"""fusion doctor: a bag or the running system, checked against a parameter file."""

from argparse import Namespace

from fusion_nodes.cli.common import progress, settings_from
from fusion_nodes.errors import BadInput
from fusion_nodes.files.parameter_file import read_sections
from fusion_nodes.inputs.checkup import Checkup, single_topics
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.settings import Settings
from fusion_nodes.ros.executables import require_ros
from fusion_nodes.view.text import printable


def run(options: Namespace) -> int:
    sections = read_sections(options.params) if options.params else {}
    rps = {
        name: it for node in sections if node.endswith("rps") for name, it in sections[node].items()
    }
    if rps and not any(node.endswith(("intent", "*")) for node in sections):
        options.params = None
    settings = settings_from(options)
    if options.bag:
        findings = _check_bag(options, settings)
    else:
        if not 1 <= options.duration <= 3600:
            raise BadInput("--duration must be from 1 to 3600 seconds.")
        require_ros()
        from fusion_nodes.ros.checkup import check_system

        findings = check_system(settings, rps, options.namespace, options.duration)
    print(*map(printable, findings or ["No problem was found."]), sep="\n")
    return int(bool(findings))


def _check_bag(options: Namespace, settings: Settings) -> list[str]:
    from fusion_nodes.bags.bus import BagBus
    from fusion_nodes.bags.reader import open_bag
    from fusion_nodes.bags.replay import replay

    with open_bag(options.bag) as bag:
        bus = BagBus(bag, options.namespace, settings.tf.tolerance)
        resolved = {name: bus.resolve(topic) for name, topic in single_topics(settings).items()}
        topics = {topic: each.msgtype for topic, each in bag.connections.items()}
        checkup = Checkup(settings, topics, resolved, recorded=True)
        intake = Intake(Engine(checkup.settings), bus, checkup.on_event)
        for _ in replay(
            progress(bag.messages(bus.wants), bag.count(bus.wants), "messages"), bus, intake
        ):
            pass
    checkup.conclude(intake)
    losses = [f"bag: {problem}" for problem in (*bag.problems, *bus.problems)]
    advice = "bag: Copy it again whole, or stop the recorder with Ctrl-C and wait for it."
    return checkup.findings + losses + [advice] * bool(bag.problems)
