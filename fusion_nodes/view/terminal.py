"""The view model in a terminal: redrawn in place, or as plain lines when piped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from fusion_nodes.view.model import Line, ViewModel

_COLOURS = {"COMMIT": "green", "CLARIFY": "yellow", "REJECT": "magenta", "STOP": "red"}
_BAR_WIDTH, _TRAIL = 16, 10
_FRAME_TIME = 0.1  # s


@contextmanager
def terminal(model: ViewModel, title: str) -> Iterator[Callable[[], None]]:
    """Gives a function to call whenever the model may have changed."""
    console = Console(highlight=False)
    if not console.is_terminal:
        print(title, flush=True)
        yield partial(_print_new_lines, model, set())
        return
    drawn = 0.0

    def redraw() -> None:
        nonlocal drawn
        if monotonic() - drawn >= _FRAME_TIME:
            drawn = monotonic()
            live.update(_screen(model, title, console.height), refresh=True)

    with Live(console=console, auto_refresh=False) as live:
        yield redraw


def _print_new_lines(model: ViewModel, told: set[str]) -> None:
    for each in model.health:
        if each.problem and each.name not in told:
            told.add(each.name)
            print(f"{each.name}: {each.problem}", flush=True)
        if each.name.startswith("profile of") and each.figures not in told:
            told.add(each.figures)
            print(f"{each.name}: {each.figures}", flush=True)
    while model.lines:
        line = model.lines.popleft()
        print(_text(line).plain, flush=True)
        if line.tag in ("COMMIT", "CLARIFY"):
            for bar in line.bars:
                if bar.probability >= 0.05:
                    print(f"{'':9}{bar.name:14} {_bar(bar.probability, '#.')}", flush=True)
            for more in filter(None, (model.destination, model.head)):
                print(f"{'':9}{more}", flush=True)


def _trail(model: ViewModel, name: str) -> str:
    """The belief's recent history, as a sparkline."""
    history = model.history
    picked = [history[len(history) * at // _TRAIL][1].get(name, 0) for at in range(_TRAIL)]
    return "".join("▁▂▃▄▅▆▇█"[min(int(each * 8), 7)] for each in picked)


def _bar(probability: float, marks: str) -> str:
    filled = round(probability * _BAR_WIDTH)
    return f"{marks[0] * filled}{marks[1] * (_BAR_WIDTH - filled)} {probability:.2f}"


def _text(line: Line) -> Text:
    verdict = f"[{line.verdict}] " if line.verdict else ""
    return Text.assemble(
        (f"{line.tag:9}", _COLOURS.get(line.tag, "dim")),
        (verdict, "green" if line.verdict == "right" else "red"),
        line.text,
        no_wrap=True,
        overflow="ellipsis",
    )


def _screen(model: ViewModel, title: str, height: int) -> Group:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("", min_width=14)
    table.add_column(Text(model.title))
    table.add_column("recently", width=_TRAIL)
    sources = model.sources
    for source in sources:
        table.add_column(Text(source), justify="right")
    bars = model.bars()
    for bar in bars:
        cues = (f"{bar.cues[source]:.2f}" if source in bar.cues else "" for source in sources)
        table.add_row(
            Text(bar.name),
            Text(_bar(bar.probability, "█·"), "cyan"),
            Text(_trail(model, bar.name), "cyan"),
            *cues,
        )
    status = [
        Text(
            f"{each.name:15} {each.figures}  {each.problem}",
            "yellow" if each.problem else "dim",
            no_wrap=True,
        )
        for each in model.health
    ]
    status = [Text(model.destination, "cyan"), *status]
    status += [Text(model.head)] if model.head else []
    room = max(height - len(bars) - len(status) - 6, 1)
    return Group(
        Text(title, "bold"), table, *status, Text(), *map(_text, list(model.lines)[-room:])
    )
