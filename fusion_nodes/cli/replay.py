"""fusion replay: a bag through the same inputs and engine as the node."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from fusion_nodes.bags.bus import BagBus
from fusion_nodes.bags.reader import Bag, open_bag
from fusion_nodes.bags.replay import check_topics, listed, replay
from fusion_nodes.bags.trial_log import TrialLog
from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import Write, bag_writer
from fusion_nodes.cli.common import outcome_fields, output_file, progress, settings_from
from fusion_nodes.errors import BadInput
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.outputs.messages import Messages
from fusion_nodes.view.text import deed_of, printable


def run(options: Namespace) -> None:
    settings = settings_from(options)
    if (options.truth or options.feedback) and not options.trials:
        raise BadInput("--truth and --feedback label trials. Add --trials FILE.")
    with ExitStack() as stack:
        bag = stack.enter_context(open_bag(options.bag))
        bus = BagBus(bag, options.namespace, settings.tf.tolerance)
        log = _trial_log(options, bag, bus, stack) if options.trials else None
        intake = Intake(Engine(settings), bus, log.on_event if log else None)
        absent = check_topics(bag, bus, intake)
        types = Types()  # today's, whatever the bag's are
        write = stack.enter_context(bag_writer(options.output, types)) if options.output else None
        timeline = _timeline(options.report, stack) if options.report else None
        printer = _JsonPrinter() if options.json else _DecisionPrinter()
        messages = progress(bag.messages(bus.wants), bag.count(bus.wants), "messages")
        for result in replay(messages, bus, intake):
            printer.show(result)
            if write:
                _record(result, bus, types.messages, write)
            if timeline:
                timeline(result)
            if log:
                log.on_result(result)
        printer.finish()
        if log:
            log.flush()
    sys.stdout.flush()
    for line in _report(bag, bus, intake, absent, log):
        print(printable(line), file=sys.stderr)


def _trial_log(options: Namespace, bag: Bag, bus: BagBus, stack: ExitStack) -> TrialLog:
    file = stack.enter_context(
        stack.enter_context(output_file(options.trials, ".jsonl", ".json")).open(
            "w", encoding="utf-8"
        )
    )
    log = TrialLog(file, Path(options.bag).resolve().stem)
    for topic, follows in ((options.truth, False), (options.feedback, True)):
        if topic:
            connection = bag.connections.get(bus.resolve(topic))
            if not connection or connection.msgtype not in (
                "fusion_msgs/msg/Decision",
                "std_msgs/msg/String",
            ):
                raise BadInput(
                    f"The bag has no Decision or String topic {topic}. It has:\n{listed(bag)}"
                )
            bus.subscribe(topic, connection.msgtype, partial(log.on_label, follows=follows))
    return log


def _timeline(path: str, stack: ExitStack) -> Callable[[Result], None]:
    from fusion_nodes.reports.timeline import Timeline

    draft, timeline = stack.enter_context(output_file(path, ".html", ".htm")), Timeline()

    def write(error: object, *_: object) -> None:
        if error is None:
            draft.write_text(timeline.html(), "utf-8")

    stack.push(write)
    return timeline.add


def _record(result: Result, bus: BagBus, messages: Messages, write: Write) -> None:
    if isinstance(result, Posterior):
        write(bus.resolve("intent/posterior"), messages.posterior(result), result.time)
        return
    write(bus.resolve("intent/decision"), messages.decision(result), result.time)
    if result.kind == Kind.COMMIT and result.position is not None:
        write(bus.resolve("intent/target"), messages.target(result), result.time)


def _report(
    bag: Bag, bus: BagBus, intake: Intake, absent: list[str], log: TrialLog | None
) -> list[str]:
    lines = [f"{name}: {each.health}" for name, each in intake.inputs.items() if each.place]
    if absent:
        lines.append(
            f"The bag has no {', '.join(absent)}. It has {', '.join(sorted(bag.connections))}."
        )
    lines += [f"profile of {pupil}: {each}" for pupil, each in intake.engine.profiles.of.items()]
    if log:
        lines.append(f"Wrote {log.written} trials, {log.labelled} with a target.")
    return lines + [f"bag: {problem}" for problem in (*bag.problems, *bus.problems)]


class _DecisionPrinter:
    def __init__(self) -> None:
        self._start: float | None = None

    def show(self, result: Result) -> None:
        self._start = result.time if self._start is None else self._start
        if isinstance(result, Decision):
            said = f'"{result.transcript}"' if result.transcript else ""
            words = (
                f"{result.time - self._start:8.2f} s  {result.kind.name:8}",
                result.person,
                said,
                deed_of(result) and f"{deed_of(result)}:",
                result.reason,
            )
            print(printable(" ".join(filter(None, words))))

    def finish(self) -> None:
        pass


class _JsonPrinter:
    """A line for each posterior. A decision joins the line of the posterior behind it."""

    def __init__(self) -> None:
        self._held: Posterior | None = None

    def show(self, result: Result) -> None:
        held = self._held
        if isinstance(result, Decision) and held and result.follows(held):
            self._held = None
            self._print(result, held, result)
            return
        self.finish()
        if isinstance(result, Decision):
            self._print(result, None, result)
        else:
            self._held = result

    def finish(self) -> None:
        if self._held:
            self._print(self._held, self._held, None)
        self._held = None

    def _print(self, about: Result, posterior: Posterior | None, decision: Decision | None) -> None:
        heading = {"time": about.time, "person": about.person, "request_id": about.request_id}
        more = {"slot": posterior and posterior.slot, "step": decision and decision.step}
        print(
            json.dumps(heading | outcome_fields(posterior, [decision] if decision else []) | more)
        )
