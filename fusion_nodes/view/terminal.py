"""The view model in a terminal: redrawn in place, or as plain lines when piped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from fusion_nodes.view.model import Line, ViewModel

_COLOURS = {"COMMIT": "green", "CLARIFY": "yellow", "REJECT": "magenta", "STOP": "red"}
_BAR_WIDTH = 24
_FRAME_TIME = 0.1  # s


@contextmanager
def terminal(model: ViewModel, title: str, sources: Sequence[str]) -> Iterator[Callable[[], None]]:
    """Gives a function to call whenever the model may have changed."""
    console = Console(highlight=False)
    if not console.is_terminal:
        print(title, flush=True)
        yield lambda: _print_new_lines(model)
        return
    drawn = 0.0

    def redraw() -> None:
        nonlocal drawn
        if monotonic() - drawn >= _FRAME_TIME:
            drawn = monotonic()
            live.update(_screen(model, title, sources, console.height), refresh=True)

    with Live(console=console, auto_refresh=False) as live:
        yield redraw


def _print_new_lines(model: ViewModel) -> None:
    while model.lines:
        line = model.lines.popleft()
        print(_text(line).plain, flush=True)
        if line.tag in ("COMMIT", "CLARIFY"):
            for bar in model.bars():
                if bar.probability >= 0.05:
                    print(f"{'':9}{bar.name:14} {_bar(bar.probability, '#.')}", flush=True)


def _bar(probability: float, marks: str) -> str:
    filled = round(probability * _BAR_WIDTH)
    return f"{marks[0] * filled}{marks[1] * (_BAR_WIDTH - filled)} {probability:.2f}"


def _text(line: Line) -> Text:
    verdict = f"  [{line.verdict}]" if line.verdict else ""
    return Text.assemble(
        (f"{line.tag:9}", _COLOURS.get(line.tag, "dim")),
        line.text,
        (verdict, "green" if line.verdict == "right" else "red"),
        no_wrap=True,
        overflow="ellipsis",
    )


def _screen(model: ViewModel, title: str, sources: Sequence[str], height: int) -> Group:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("", min_width=14)
    table.add_column(f"belief ({model.posterior.rule})" if model.posterior else "starting")
    for source in sources:
        table.add_column(Text(source), justify="right")
    bars = model.bars()
    for bar in bars:
        cues = (f"{bar.cues[source]:.2f}" if source in bar.cues else "" for source in sources)
        table.add_row(Text(bar.name), Text(_bar(bar.probability, "█·"), "cyan"), *cues)
    room = max(height - len(bars) - 7, 1)
    return Group(Text(title, "bold"), Text(), table, Text(), *map(_text, list(model.lines)[-room:]))
