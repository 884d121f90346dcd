"""The dots: one for each spot, or for each small cell where there are too many spots."""

import math
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, Positions, by_chunks, chunks, count_codes, finite_range, look_up
from var_widget.widget.layout import Layout, Tally, merge
from var_widget.widget.messages import ReferenceData
from var_widget.widget.reference_marks import taking_in

Extent = tuple[float, float, float, float]

MOST_MARKS = 20_000
FINEST = 512  # cells along each axis, about one for each pixel and a half
COARSER = (512, 384, 256, 192, 141, 112, 88, 68, 52)


@dataclass(frozen=True, eq=False)
class Marks:
    x: Array
    y: Array
    tally: Tally
    of_spot: Array  # each spot's mark, or len(x) for a spot that has none
    exact: bool

    def count(self, layout: Layout, models: Positions) -> Array:
        """How many of these models each mark has."""
        size = len(self.x) + 1
        if len(models) < len(self.of_spot):
            return count_codes(self.of_spot, size, layout.spot.take(models))[:-1]
        on_spot = count_codes(layout.spot, len(self.of_spot), models)
        return np.bincount(self.of_spot, on_spot, size)[:-1].astype(np.int64)


def frame(layout: Layout, tally: Tally, references: list[ReferenceData]) -> Extent:
    """The box around the drawn models and the references near them, with a margin."""
    drawn = slice(None) if tally.count.all() else tally.count > 0
    spans = [finite_range(values[drawn]) or (0.0, 1.0) for values in (layout.x, layout.y)]
    x, y = taking_in(spans, references)
    return (*_padded(*x), *_padded(*y))


def _padded(low: float, high: float) -> tuple[float, float]:
    size = max(abs(low), abs(high))
    margin = max(0.06 * (high - low), 1e-12 * size) if high > low else 0.05 * size or 0.5
    return low - margin, high + margin


def find_marks(layout: Layout, tally: Tally, extent: Extent, most: int = MOST_MARKS) -> Marks:
    x0, x1, y0, y1 = extent
    inside = (tally.count > 0) & (layout.x >= x0) & (layout.x <= x1) & (layout.y >= y0) & (layout.y <= y1)
    spots = slice(None) if inside.all() else np.flatnonzero(inside)
    x, y, held = layout.x[spots], layout.y[spots], tally.take(spots)
    exact = len(x) <= most
    if exact:
        group = np.arange(len(x))
    else:
        group, size = _cells(x, y, extent, most)
        weights, held = held.count, merge(held, group, size)
        x, y = (_sums(values, weights, group, size) / held.count for values in (x, y))
    of_spot = np.full(len(layout.x), len(x), np.uint16)
    of_spot[spots] = group
    return Marks(x, y, held, of_spot, exact)


def _sums(values: Array, weights: Array, group: Array, size: int) -> Array:
    sums = np.zeros(size)
    for chunk in chunks(len(group)):
        np.add.at(sums, group[chunk].astype(np.intp), values[chunk] * weights[chunk])
    return sums


def _cells(x: Array, y: Array, extent: Extent, most: int) -> tuple[Array, int]:
    """Each spot's cell, on the finest grid that gives few enough, and the number of cells in use."""
    x0, x1, y0, y1 = extent

    def step(values: Array, low: float, high: float) -> Array:
        return np.minimum(((values - low) / (high - low) * FINEST).astype(np.intp), FINEST - 1)

    fine = by_chunks(len(x), np.int32, lambda chunk: step(x[chunk], x0, x1) * FINEST + step(y[chunk], y0, y1))
    used = np.flatnonzero(count_codes(fine, FINEST * FINEST))
    column, row = np.divmod(used, FINEST)
    for side in (*COARSER, math.isqrt(most)):  # the last always fits
        coarse = column * side // FINEST * side + row * side // FINEST
        occupied = np.bincount(coarse) > 0
        if (cells := int(np.count_nonzero(occupied))) <= most:
            break
    table = np.zeros(FINEST * FINEST, np.uint16)
    table[used] = (np.cumsum(occupied) - 1)[coarse]
    return look_up(table, fine), cells
