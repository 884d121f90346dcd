"""Where a set's references lie on a plot, and how far its view goes to take them in."""

import numpy as np

from var_widget.model_table import ModelTable
from var_widget.references import References
from var_widget.widget.messages import ReferenceData
from var_widget.widget.settings import View

LEAST_SHARE = 1 / 3  # of each axis, which the set keeps however far its references are
LEAST_SHARES = {"constant": 3 / 4}  # good models are far from a constant, and that distance says little

Span = tuple[float, float]


def reference_marks(table: ModelTable, view: View) -> list[ReferenceData]:
    """Those that have a value on both axes."""
    references = References(table)
    return [
        ReferenceData(name=name, x=float(x), y=float(y))
        for name, x, y in zip(
            references.names, references.values(view.x), references.values(view.y), strict=True
        )
        if np.isfinite([x, y]).all()
    ]


def taking_in(spans: list[Span], marks: list[ReferenceData]) -> list[Span]:
    """The set's span on each axis, widened for the nearest references while that does not squash it."""

    def widened(wide: list[Span], mark: ReferenceData) -> list[Span]:
        return [
            (min(low, at), max(high, at))
            for (low, high), at in zip(wide, (mark["x"], mark["y"]), strict=True)
        ]

    def share(wide: list[Span]) -> float:
        # On an axis where all the models are level, there is nothing to squash.
        pairs = zip(spans, wide, strict=True)
        return min(
            ((high - low) / (end - start) for (low, high), (start, end) in pairs if high > low), default=1
        )

    taken = spans
    for mark in sorted(marks, key=lambda mark: -share(widened(spans, mark))):
        if share(wider := widened(taken, mark)) >= LEAST_SHARES.get(mark["name"], LEAST_SHARE):
            taken = wider
    return taken
