"""Finding out whether a camera's y axis points up, though its optical frame says down."""

from collections.abc import Iterable
from statistics import correlation, fmean, linear_regression
from typing import NamedTuple

from fusion_nodes.events import Vector

_SPREAD = 20.0  # pixels between boxes, across and down, that make a slope worth fitting
_FIT = 0.9  # correlation of pixels with bearings, which is 1 for a pinhole
_SQUEEZE = 2.0  # of one axis against the other, as when 16:9 is resized to a square
_USUAL, _POSSIBLE = (0.5, 1.1), (0.3, 1.4)  # an image's height, as a share of its width
_MEMORY, _MOST = 30, 16  # frames for which a box counts, and how many do


class _Box(NamedTuple):
    column: float
    row: float
    across: float
    down: float
    frame: int


class Handedness:
    """Luxonis firmware has given left-handed positions. Rows always count downwards."""

    def __init__(self) -> None:
        self.is_mirrored, self._frame = False, 0
        self._boxes: dict[tuple[float, float], _Box] = {}  # the newest in each part of the image

    def see(self, boxes: Iterable[tuple[Vector, Vector]]) -> None:
        """One frame's boxes, each in pixels and in space."""
        self._frame += 1
        for (column, row, _), (x, y, z) in boxes:
            if z > 0:
                cell = column // _SPREAD, row // _SPREAD
                self._boxes[cell] = _Box(column, row, x / z, y / z, self._frame)
        recent = [it for it in self._boxes.items() if it[1].frame > self._frame - _MEMORY]
        self._boxes = dict(recent[-_MOST:])
        if len(recent) > 1:
            self._judge(*zip(*self._boxes.values(), strict=True))

    def corrected(self, position: Vector) -> Vector:
        x, y, z = position
        return (x, -y, z) if self.is_mirrored else position

    def _judge(self, *boxes: tuple[float, ...]) -> None:
        columns, rows, across, down, _ = boxes
        if not _is_a_line(columns, across):
            return
        focal, middle_column = linear_regression(across, columns)
        if focal <= 0 or middle_column <= 0:
            return
        if _is_a_line(rows, down):
            ratio = linear_regression(down, rows).slope / focal
            self.is_mirrored = 1 / _SQUEEZE < -ratio < _SQUEEZE
        elif max(rows) - min(rows) < _SPREAD:  # each reading puts the middle row somewhere
            straight, mirrored = (
                (fmean(rows) + sign * focal * fmean(down)) / middle_column for sign in (-1, 1)
            )
            if _POSSIBLE[0] < straight < _POSSIBLE[1]:
                self.is_mirrored &= _USUAL[0] < mirrored < _USUAL[1]
            else:
                self.is_mirrored |= _USUAL[0] < mirrored < _USUAL[1]


def _is_a_line(pixels: tuple[float, ...], bearings: tuple[float, ...]) -> bool:
    is_spread = max(pixels) - min(pixels) >= _SPREAD and max(bearings) - min(bearings) > 1e-6
    return is_spread and abs(correlation(pixels, bearings)) > _FIT
