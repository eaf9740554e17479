"""CSV tables, as spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from math import isfinite

from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath, read_lines

_SEPARATORS = ",;\t|"
_TITLE_LINES = 20
# Loosely, so that a column of badly written numbers is refused and not passed over.
_NUMBER = re.compile(r"[-+\u2212]?([\d.,' ]+(e[-+]?\d+)? ?%?|nan|inf)", re.IGNORECASE)


class Table:
    """The header is the first line that `is_header` accepts; titles may stand above it."""

    def __init__(
        self, path: FilePath, is_header: Callable[[list[str]], bool], expected: str
    ) -> None:
        self.path = path
        self._lines = read_lines(path)
        for number, line in enumerate(islice(self._lines, _TITLE_LINES), 1):
            self._separator = max(_SEPARATORS, key=line.count)
            _, cells = next(self._parse([line], number - 1), (0, []))
            if is_header(cells):
                self.header_line, self.header = number, cells
                break
        else:
            raise BadInput(f"{path}: no header was found. It needs {expected}.")
        names = [name.casefold() for name in self.header if name]
        for name in names:
            if names.count(name) > 1:
                raise BadInput(f"{path}:{self.header_line}: the column '{name}' appears twice.")

    def column(self, name: str) -> int | None:
        return next((at for at, cell in enumerate(self.header) if cell.casefold() == name), None)

    @cached_property
    def rows(self) -> list[tuple[int, list[str]]]:
        """Line numbers and cells, without empty rows."""
        return list(self._rows())

    def numeric_columns(self) -> list[tuple[int, str]]:
        """Each named column but those that hold only text, such as notes or file names."""
        return [(at, name) for at, name in enumerate(self.header) if name and not self._is_text(at)]

    def _is_text(self, column: int) -> bool:
        filled = (cells[column] for _, cells in self.rows if cells[column])
        first = next(filled, "0")
        return not any(map(_NUMBER.fullmatch, chain([first], filled)))

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        width = len(self.header)
        used = max(at for at, name in enumerate(self.header) if name) + 1
        for number, cells in self._parse(self._lines, self.header_line):
            if len(cells) < used or any(cells[used:]):
                raise BadInput(
                    f"{self.path}:{number}: it has {len(cells)} cells, but the header has {used}."
                )
            yield number, cells + [""] * (width - len(cells))

    def number(self, cells: Sequence[str], column: int, line: int) -> float:
        cell = cells[column]
        try:
            value = float(cell if self._separator == "," else cell.replace(",", "."))
            if isfinite(value):
                return value
        except ValueError:
            pass
        raise BadInput(
            f"{self.path}:{line}: {self.header[column]} is '{cell}'. Write a plain number."
        )

    def _parse(
        self, lines: Iterator[str] | list[str], offset: int
    ) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells):
                    yield offset + reader.line_num, cells
        except csv.Error as error:
            raise BadInput(f"{self.path}:{offset + reader.line_num}: {error}.") from None
