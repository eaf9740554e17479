"""Finding out whether a camera's y axis points up, though its optical frame says down."""

from collections import deque
from statistics import correlation, linear_regression

from fusion_nodes.events import Vector

_SPREAD = 20.0  # pixels between boxes, across and down, that make a slope worth fitting
_FIT = 0.9  # correlation of pixels with bearings, which is 1 for a pinhole
_SQUEEZE = 2.0  # of one axis against the other, as when 16:9 is resized to a square


class Handedness:
    """Luxonis firmware has given left-handed positions. Rows always count downwards."""

    def __init__(self) -> None:
        self.is_mirrored = False
        self._samples: deque[tuple[float, float, float, float]] = deque(maxlen=16)

    def see(self, pixels: Vector, position: Vector) -> None:
        (column, row, _), (x, y, z) = pixels, position
        if not z > 0 or any(abs(row - each[1]) < _SPREAD for each in self._samples):
            return
        self._samples.append((column, row, x / z, y / z))
        columns, rows, across, down = zip(*self._samples, strict=True)
        if max(columns) - min(columns) < _SPREAD or min(len(set(across)), len(set(down))) < 2:
            return
        if correlation(columns, across) > _FIT and abs(correlation(rows, down)) > _FIT:
            ratio = linear_regression(rows, down).slope / linear_regression(columns, across).slope
            self.is_mirrored = 1 / _SQUEEZE < -ratio < _SQUEEZE

    def corrected(self, position: Vector) -> Vector:
        x, y, z = position
        return (x, -y, z) if self.is_mirrored else position
