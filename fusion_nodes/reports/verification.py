"""The page for `fusion identity eval`."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import ndtri

from fusion_nodes.arrays import Array, Mask
from fusion_nodes.learn.identity.verification import error_rates
from fusion_nodes.reports.page import Page

_TICKS = np.array([0.01, 0.1, 1, 5, 20, 50])  # per cent


def verification_page(
    notes: Sequence[str],
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    curves: Mapping[str, tuple[Array, Mask]],
) -> str:
    page = Page("Verification on unseen people")
    for note in notes:
        page.paragraph(note)
    page.table(header, rows, marked=0)
    page.heading("Detection error trade-off")
    with page.chart(7, 5) as figure:
        axes, limits = figure.subplots(), ndtri([5e-5, 0.6])
        for at, (name, curve) in enumerate(curves.items()):
            points = ndtri(np.clip(error_rates(*curve), 1e-6, 1 - 1e-6))
            kept = np.append(True, np.diff(points.round(2)).any(axis=0))
            axes.plot(*points[:, kept], label=f" {name}", linewidth=1.2 if at else 2.5)
        axes.plot(limits, limits, color="#999", linewidth=0.8)
        axes.set(xlabel="false accepts (%)", ylabel="false rejects (%)", xlim=limits, ylim=limits)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(ndtri(_TICKS / 100), [f"{each:g}" for each in _TICKS])
        figure.legend(loc="outside right upper")
    return page.html()
