"""The renderer that every report shares: one HTML file, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from io import StringIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from fusion_nodes.view.text import printable

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222 }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { margin-bottom: 1em; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { white-space: nowrap; font-size: 14px }
th, td { padding: .2rem .9rem .2rem 0; text-align: left; border-bottom: 1px solid #e3e3e3 }
tr.marked { font-weight: 600 }
svg { max-width: 100%; height: auto }
"""
_CHARTS: Any = {
    "text.parse_math": False,  # a name with $ in it stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "fusion",
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#ececec",
    "legend.frameon": False,
}


class Page:
    """All text is escaped here, so callers pass it as it is."""

    def __init__(self, title: str) -> None:
        self._title = _text(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{_text(text)}</h2>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{_text(text)}</p>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Any]], marked: int = -1) -> None:
        lines = ["<tr>" + "".join(f"<th>{_text(each)}</th>" for each in header) + "</tr>"]
        for at, row in enumerate(rows):
            cells = "".join(f"<td>{_text(each)}</td>" for each in row)
            lines.append(
                f'<tr class="marked">{cells}</tr>' if at == marked else f"<tr>{cells}</tr>"
            )
        self._parts.append("<table>" + "\n".join(lines) + "</table>")

    @contextmanager
    def chart(self, width: float, height: float) -> Iterator[Figure]:
        """Gives a figure of that size in inches, and adds it once drawn."""
        with rc_context(_CHARTS):
            figure, drawing = Figure((width, height), layout="constrained"), StringIO()
            yield figure
            figure.savefig(
                drawing, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
            )
        self._parts.append("<div><svg" + drawing.getvalue().partition("<svg")[2] + "</div>")

    def html(self) -> str:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        return f'<!doctype html>\n<html lang="en">{head}\n' + "\n".join(self._parts) + "\n</html>\n"


def _text(value: Any) -> str:
    return escape(printable(str(value)))
