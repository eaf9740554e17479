"""The arguments of every subcommand."""

import argparse
from datetime import date
from typing import Any

from fusion_nodes.speech.settings import DEFAULT_MODEL


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fusion", description="Fuses, fits, trains and checks.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    resolve = commands.add_parser("resolve", help="fuse each trial in a file")
    resolve.add_argument("trials", metavar="TRIALS", help="trials (.jsonl) or a score table (.csv)")
    _add_settings(resolve)
    resolve.add_argument("--json", action="store_true", help="print one JSON line per trial")
    resolve.add_argument(
        "--adapt", action="store_true", help="after each trial, learn from its target for its group"
    )

    replay = commands.add_parser("replay", help="fuse a recorded bag")
    replay.add_argument("bag", metavar="BAG", help="a bag's folder, or an .mcap or .db3 file")
    _add_settings(replay)
    replay.add_argument("--json", action="store_true", help="print one JSON line per posterior")
    replay.add_argument("-o", "--output", metavar="OUT", help="write the results as a new bag")
    replay.add_argument("--namespace", default="", help="the namespace that the node ran in")
    replay.add_argument("--trials", metavar="FILE", help="write the requests as trials (.jsonl)")
    replay.add_argument("--truth", metavar="TOPIC", help="names each target before its request")
    replay.add_argument("--feedback", metavar="TOPIC", help="names each target after its request")

    replay.add_argument(
        "--report", metavar="R.html", help="draw the cues and beliefs behind each decision"
    )

    transcribe = commands.add_parser("transcribe", help="fill in the words of trials with audio")
    transcribe.add_argument("trials", metavar="TRIALS")
    transcribe.add_argument("-o", "--output", metavar="OUT", required=True)
    transcribe.add_argument(
        "--model", metavar="M", default=DEFAULT_MODEL, help="a name on the hub, or a folder"
    )
    transcribe.add_argument("--language", default="en", help="the spoken language's code")
    transcribe.add_argument("--no-scene", action="store_true", help="do without the things' names")
    _add_settings(transcribe)

    migrate = commands.add_parser("migrate", help="rewrite a bag of our older messages")
    migrate.add_argument("bag", metavar="BAG")
    migrate.add_argument("output", metavar="OUT", help="the new bag's folder")

    doctor = commands.add_parser(
        "doctor", help="check the running system, or a bag, against the settings"
    )
    doctor.add_argument("bag", metavar="BAG", nargs="?")
    _add_settings(doctor)
    doctor.add_argument(
        "--duration", metavar="S", type=float, default=5.0, help="how long to listen"
    )
    monitor = commands.add_parser("monitor", help="watch a running intent node")
    monitor.add_argument(
        "--duration", metavar="S", type=float, default=float("inf"), help="default: until Ctrl-C"
    )
    for command in (doctor, monitor):
        command.add_argument("--namespace", default="", help="the intent node's")

    fit = commands.add_parser("fit", help="learn settings from labelled trials")
    fit.add_argument("trials", metavar="TRIALS")
    fit.add_argument(
        "-o", "--output", metavar="P", required=True, help="the parameter file to write"
    )
    fit.add_argument("--rule", help="by default, chosen by cross-validation")
    fit.add_argument(
        "--wrong-commits", metavar="RATE", type=float, help="the share of commits that may be wrong"
    )
    _add_settings(fit)

    compare = commands.add_parser("compare", help="score rules and baselines on held-out trials")
    compare.add_argument("train", metavar="TRAIN")
    compare.add_argument("test", metavar="TEST")
    compare.add_argument("--json", action="store_true", help="print one JSON line per method")
    compare.add_argument("--report", metavar="R.html", help="write a page with charts")
    _add_settings(compare)

    simulate = commands.add_parser("simulate", help="write the simulated tabletop as a bag")
    simulate.add_argument("-o", "--output", metavar="BAG", required=True)
    simulate.add_argument("--duration", metavar="S", type=float, default=60.0, help="default 60")
    simulate.add_argument("--seed", type=int, default=0)
    _add_set(simulate, "speech_delay=2")

    _add_rps(_group(commands, "rps", "turn sensor streams into controls"))
    _add_identity(_group(commands, "identity", "know who is asking"))
    _add_profiles(_group(commands, "profiles", "what has been learnt of each person"))
    _add_language(_group(commands, "language", "rebuild what reads English"))
    return parser


def _group(commands: Any, name: str, text: str) -> Any:
    return commands.add_parser(name, help=text).add_subparsers(
        dest="action", required=True, metavar="ACTION"
    )


def _add_profiles(actions: Any) -> None:
    actions.add_parser("list", help="show them").add_argument("gallery", metavar="GALLERY")
    delete = actions.add_parser("delete", help="forget one, who stays enrolled")
    delete.add_argument("gallery", metavar="GALLERY")
    delete.add_argument("name", metavar="NAME")


def _add_language(actions: Any) -> None:
    train = actions.add_parser("train", help="train the reader, and build the lexicon")
    train.add_argument("--data", metavar="DIR", required=True, help="holds the corpora's folders")
    train.add_argument("--wordnet", metavar="DIR", default="/usr/share/wordnet")
    train.add_argument("-o", "--output", metavar="DIR", help="by default, the package's own")
    train.add_argument(
        "--from", dest="base", metavar="MODEL", help="teach this reader what it gets wrong"
    )
    train.add_argument("--rounds", type=int, default=22, help="of about 100,000 sentences each")


def _add_rps(actions: Any) -> None:
    train = actions.add_parser("train", help="train a model; run it again to resume")
    train.add_argument("data", metavar="TABLE", nargs="+", help="stream tables (.csv) or bags")
    train.add_argument("-o", "--output", metavar="MODEL", required=True)
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--preset", choices=("small", "paper"), default="small", help="the sizes")
    train.add_argument(
        "--from", dest="base", metavar="MODEL", help="adapt this model, with T frozen"
    )
    train.add_argument(
        "--input", metavar="NAME=TOPIC", action="append", default=[], help="in a bag"
    )
    train.add_argument("--target", metavar="TOPIC", default="", help="the controls in a bag")
    _add_set(train, "alpha=0.3")

    run = actions.add_parser("run", help="print the controls for a stream table, as CSV")
    run.add_argument("model", metavar="MODEL")
    run.add_argument("table", metavar="TABLE")
    run.add_argument("--without", metavar="MODALITY", action="append", default=[])

    generate = actions.add_parser("generate", help="write a simulated stream table")
    generate.add_argument("scene", choices=("performance", "head"))
    generate.add_argument("-o", "--output", metavar="TABLE", required=True)
    generate.add_argument("--sequences", type=int, default=20)
    generate.add_argument("--duration", metavar="S", type=float, default=60.0)
    generate.add_argument("--seed", type=int, default=0)


def _add_settings(command: argparse.ArgumentParser) -> None:
    command.add_argument("--params", metavar="P", help="a ROS parameter file")
    _add_set(command, "rule=quantum")


def _add_set(command: argparse.ArgumentParser, example: str) -> None:
    text = f"a setting, as in {example}"
    command.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help=text)


def _add_identity(actions: Any) -> None:
    def action(name: str, text: str, *positionals: str) -> Any:
        command = actions.add_parser(name, help=text)
        for each in positionals:
            command.add_argument(each.lower(), metavar=each)
        return command

    enrol = action("enrol", "add a person to a gallery", "GALLERY", "NAME")
    enrol.add_argument(
        "embeddings", metavar="EMBEDDINGS", nargs="?", help="an .npz; none for matchers that score"
    )
    enrol.add_argument("--consent", required=True, help="how consent was given")
    enrol.add_argument("--expires", type=date.fromisoformat, metavar="YYYY-MM-DD")
    action("list", "show who is enrolled", "GALLERY")
    action("delete", "remove a person and their templates", "GALLERY", "NAME")
    calibrate = action(
        "calibrate", "learn to fuse a pair table's scores, or an .npz's cosines", "PAIRS"
    )
    action("score", "print each pair's fused log-likelihood ratio, as CSV", "MODEL", "PAIRS")
    train = action("train", "train Themis, and compare it with score fusion", "EMBEDDINGS")
    evaluate = action("eval", "measure Themis on other people", "MODEL", "EMBEDDINGS")
    evaluate.add_argument("--report", metavar="R.html", help="write a page with the DET plot")
    generate = action("generate", "write simulated people")
    generate.add_argument("what", choices=("embeddings", "pairs"))
    generate.add_argument("--people", type=int, default=2000)
    generate.add_argument(
        "--quality", type=float, default=0.6, help="the spread of the embeddings' log variances"
    )
    for command in (calibrate, train, generate):
        command.add_argument("-o", "--output", metavar="FILE", required=True)
    for command in (train, generate):
        command.add_argument("--seed", type=int, default=0)
