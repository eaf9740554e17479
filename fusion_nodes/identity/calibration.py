"""Matchers' scores as one log-likelihood ratio, for any subset of them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from fusion_nodes.arrays import Array
from fusion_nodes.errors import BadInput
from fusion_nodes.files.text import FilePath, read_lines

FORMAT, VERSION = "fusion_nodes score calibration", 1


@dataclass(frozen=True)
class Calibration:
    ranges: Mapping[str, Sequence[float]]  # each matcher's least and greatest score in training
    # For each subset, by its bits: a weight for each of its matchers, then the bias.
    subsets: Sequence[Sequence[float]]
    simulated: bool = False
    failures: Mapping[str, float] = field(default_factory=dict)  # codes that look like matches
    # If it was made from embeddings: each modality's size and extractor.
    embeddings: Mapping[str, tuple[int, str]] = field(default_factory=dict)

    def check(self, matcher: str, size: int | None, extractor: str) -> None:
        """`size` is None for a matcher's own scores."""
        if matcher not in self.ranges:
            raise BadInput(f"The calibration has no '{matcher}'. It has {', '.join(self.ranges)}.")
        if wanted := self.embeddings.get(matcher):
            if (size, extractor) != wanted:
                raise BadInput(
                    f"The calibration fits only {wanted[0]} values of {matcher} from "
                    f"'{wanted[1]}'. Calibrate on what you publish."
                )
        elif size and (self._is_distance(matcher) or max(map(abs, self.ranges[matcher])) > 1.1):
            raise BadInput(
                f"The calibration's {matcher} scores are not cosines, so it cannot judge "
                "embeddings. Calibrate on embeddings, or publish the matcher's scores."
            )

    def _is_distance(self, matcher: str) -> bool:
        return bool(self.line([matcher])[0][0] < 0)

    def usable(self, matcher: str, scores: Array) -> Array:
        """Scores in the calibrated range. One far outside it is a failure code, and becomes NaN."""
        low, high = self.ranges[matcher]
        least = 0.0 if low >= 0 and self._is_distance(matcher) else 2 * low - high
        is_score = (scores >= least) & (scores <= 2 * high - low)
        is_score &= scores != self.failures.get(matcher, np.nan)
        return np.where(is_score, scores.clip(low, high), np.nan)

    def line(self, matchers: Sequence[str]) -> tuple[Array, float]:
        """The weights, in the order given, and the bias."""
        order = [name for name in self.ranges if name in matchers]
        *weights, bias = self.subsets[
            sum(1 << at for at, name in enumerate(self.ranges) if name in matchers)
        ]
        return np.array([weights[order.index(name)] for name in matchers]), bias

    def llr(self, scores: Array) -> Array:
        """For rows of every matcher's score, NaN where there is none. No score gives 0."""
        clean = np.stack(
            [self.usable(name, scores[:, at]) for at, name in enumerate(self.ranges)], axis=1
        )
        present = ~np.isnan(clean)
        codes, found = present @ (1 << np.arange(len(self.ranges))), np.zeros(len(scores))
        for code in np.unique(codes):
            rows = codes == code
            *weights, bias = self.subsets[code]
            found[rows] = clean[rows][:, present[rows][0]] @ np.array(weights) + bias
        return found

    def llr_of(self, columns: Mapping[str, Array]) -> Array:
        """For some of the matchers, in any order."""
        absent = np.full(len(next(iter(columns.values()))), np.nan)
        return self.llr(np.stack([columns.get(name, absent) for name in self.ranges], axis=1))

    def text(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}) + "\n"


def read_calibration(path: FilePath) -> Calibration:
    text = "".join(read_lines(path))
    try:
        document: Any = json.loads(text)
        version = document["version"]
        if document["format"] != FORMAT:
            raise ValueError
        if version == VERSION:
            ranges = {
                name: (float(low), float(high)) for name, (low, high) in document["ranges"].items()
            }
            subsets = [[float(each) for each in row] for row in document["subsets"]]
            sizes = [code.bit_count() + 1 for code in range(len(subsets))]
            numbers = np.concatenate([*subsets, *ranges.values()])
            if (
                len(subsets) != 2 ** len(ranges)
                or list(map(len, subsets)) != sizes
                or not np.isfinite(numbers).all()
            ):
                raise ValueError
            failures = {name: float(code) for name, code in document["failures"].items()}
            embeddings = {
                name: (int(size), str(extractor))
                for name, (size, extractor) in document["embeddings"].items()
            }
            return Calibration(ranges, subsets, bool(document["simulated"]), failures, embeddings)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise BadInput(
            f"{path}: this is not a whole calibration. Run 'fusion identity calibrate'."
        ) from None
    raise BadInput(f"{path}: this release reads version {VERSION}, not {version!r}. Upgrade.")
