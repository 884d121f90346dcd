"""Where a feature's levels and histogram lie across a plot, from 0 to 1.

The browser draws from these positions, so a brush finds exactly the lines that it is seen to touch.
"""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.core.effects.axes import Axis, number_text
from var_widget.core.effects.lines import TOLERANCE, Lines

Span = tuple[float, float]

MOST_BARS = 30
APART, GAP = 0.14, 0.03  # the width of a level such as "missing" beside ordered ones, and the gap before it


@dataclass(frozen=True)
class Ruler:
    """A line is flat from `starts` to `ends`. Straight pieces link the first `joined` levels."""

    starts: FloatArray
    ends: FloatArray
    joined: int
    width: float  # of the joined levels
    domain: Span | None  # the numbers at 0 and `width`, where the scale is a true one
    ticks: list[tuple[float, str]]
    bars: FloatArray  # [left or right, bar]
    bar_of_row: IntArray
    weight: FloatArray | None  # of each row

    def histogram(self, rows: IntArray | BoolArray | slice = slice(None)) -> Array:
        """The weight of these rows in each bar. Without weights, it is their number."""
        weight = None if self.weight is None else self.weight[rows]
        return np.bincount(self.bar_of_row[rows], weight, self.bars.shape[1])

    def difference(self, rows: IntArray) -> float:
        """The total variation distance between the histogram of some rows and that of all."""
        some, every = self.histogram(rows), self.histogram()
        return float(np.abs(some / some.sum() - every / every.sum()).sum() / 2) if some.any() else 0.0


def ruler(axis: Axis) -> Ruler:
    joined = axis.n_ordered or len(axis)
    n_apart = len(axis) - joined
    width = max(0.5, 1 - n_apart * APART)
    bounds = np.linspace(0, width, joined + 1)
    middles = (bounds[:-1] + bounds[1:]) / 2
    starts, ends, bar_of_row, domain = bounds[:-1], bounds[1:], axis.level_of_row, None
    ticks = list(zip(middles.tolist(), axis.labels[:joined], strict=True))
    if axis.numbers is not None:
        numbers = axis.numbers[axis.level_of_row < joined]
        bins = _bins(numbers[np.isfinite(numbers)])
        domain, ticks = (float(bins[0]), float(bins[-1])), []
        bounds = np.interp(bins, domain, (0, width))
        bar = np.clip(np.searchsorted(bins, axis.numbers, "right") - 1, 0, len(bins) - 2)
        bar_of_row = np.where(axis.level_of_row < joined, bar, axis.level_of_row - joined + len(bins) - 1)
        if axis.edges is None:
            starts = ends = np.interp(axis.index[:joined].to_numpy(np.float64), domain, (0, width))
        else:
            steps = np.interp([-np.inf, *axis.edges, np.inf], domain, (0, width))
            starts, ends = steps[:-1], steps[1:]
    elif axis.edges is not None:
        ticks = list(zip(bounds[1:-1].tolist(), map(number_text, axis.edges), strict=True))
    elif not axis.n_ordered:
        starts, ends = middles - 0.3 / joined, middles + 0.3 / joined

    slots = np.linspace(width, 1, n_apart + 1)
    apart = np.array([slots[:-1] + min(GAP, 0.1 / (n_apart or 1)), slots[1:]])
    ticks = [*zip(apart.mean(axis=0).tolist(), axis.labels[joined:], strict=True), *ticks]
    # A wider bar would seem to hold more rows.
    halves = np.minimum(apart[1] - apart[0], bounds[1] - bounds[0]) * np.array([[-0.5], [0.5]])
    bars = np.hstack([[bounds[:-1], bounds[1:]], apart.mean(axis=0) + halves])
    return Ruler(
        np.append(starts, apart[0]),
        np.append(ends, apart[1]),
        joined,
        width,
        domain,
        ticks,
        bars,
        bar_of_row,
        axis.weight,
    )


def _bins(numbers: FloatArray) -> FloatArray:
    """Bars of whole numbers each hold equally many of them, or the histogram would show a false comb."""
    low, high = (numbers.min(), numbers.max()) if len(numbers) else (0.0, 0.0)
    if low == high or (np.array_equal(numbers, numbers.round()) and high - low < 2**32):
        step = np.ceil((high - low + 1) / MOST_BARS)
        return low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    return np.linspace(low, high, MOST_BARS + 1)


def touching(lines: Lines, across: Ruler, x: Span, y: Span, centred: bool) -> BoolArray:
    """Which lines pass through a box, edges included."""
    unbroken = [np.arange(across.joined), *np.arange(across.joined, lines.n_levels)[:, None]]
    pieces = [_corners(across, levels, x) for levels in unbroken]
    low, high = (y[0] - TOLERANCE) * lines.unit, (y[1] + TOLERANCE) * lines.unit

    def test(block: Array) -> BoolArray:
        values, touched = block - block[0] if centred else block, np.zeros(block.shape[1], bool)
        # An unbroken piece takes every height between its least and its greatest.
        for whole, partway in pieces:
            heights = [values[a] * (1 - share) + values[b] * share for a, b, share in partway]
            if len(whole):
                heights += [values[whole].min(axis=0), values[whole].max(axis=0)]
            if heights:
                touched |= (np.min(heights, axis=0) <= high) & (np.max(heights, axis=0) >= low)
        return touched

    return lines.where(test)


def _corners(across: Ruler, levels: IntArray, x: Span) -> tuple[IntArray, list[tuple[int, int, float]]]:
    """The levels within x, and for an end of x between two levels: both, and how far along it is."""
    starts, ends = across.starts[levels], across.ends[levels]
    partway = [
        (int(levels[i]), int(levels[i + 1]), float((edge - ends[i]) / (starts[i + 1] - ends[i])))
        for edge in x
        for i in np.flatnonzero((ends[:-1] < edge) & (edge < starts[1:]))
    ]
    return levels[(ends >= x[0]) & (starts <= x[1])], partway
