"""Many lines over one axis, read a chunk at a time, and exact summaries of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.effects.axes import Axis

BLOCK = 1 << 17  # values whose temporaries stay in the processor's cache
TOLERANCE = 1e-12  # below the effect of one row, above the rounding of a sum of scores
LEAST_WEIGHT = 1e-30  # as a share of all: too little to move a mean, yet lines of no weight still have one


@dataclass(frozen=True)
class Lines:
    """One line for each model, or for each row. `at(lines)` is [level, line], in units of 1 / `unit`.

    Whole numbers stay whole, and narrow, until the end: that is faster, and keeps ties exact.
    """

    count: int
    n_levels: int
    unit: float
    at: Callable[[slice | IntArray], Array]
    nbytes: int = 0  # of the arrays that `at` reads, for the cache
    weight: FloatArray | None = None  # of each line, where they are those of weighted rows

    @classmethod
    def of(cls, values: Array, unit: float) -> "Lines":
        return cls(values.shape[1], len(values), unit, lambda which: values[:, which], values.nbytes)

    def some(self, members: IntArray) -> "Lines":
        weight = None if self.weight is None else self.weight[members]
        return replace(self, count=len(members), at=lambda which: self.at(members[which]), weight=weight)

    def weighted(self, weight: FloatArray | None) -> "Lines":
        if weight is None:
            return self
        return replace(self, weight=np.maximum(weight / weight.sum(), LEAST_WEIGHT))

    @property
    def total(self) -> float:
        """The weight of all the lines. Without weights, it is their number."""
        return self.count if self.weight is None else float(self.weight.sum())

    def weigh(self, values: Array, part: slice) -> Array:
        """[..., line] values of some lines, each times its line's weight."""
        return values if self.weight is None else values * self.weight[part]

    def values(self, which: slice | IntArray = slice(None)) -> FloatArray:
        return self.at(which) / self.unit

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        return ((part, self.at(part)) for part in chunks(self.count, max(256, BLOCK // self.n_levels)))

    def where(self, test: Callable[[Array], BoolArray]) -> BoolArray:
        """Which lines pass a test of a block."""
        passed = np.empty(self.count, bool)
        for part, block in self.blocks():
            passed[part] = test(block)
        return passed


def sample(count: int, most: int) -> IntArray:
    """Some of `count` lines, the same ones in every plot."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


@dataclass(frozen=True)
class Band:
    mean: FloatArray
    low: FloatArray
    high: FloatArray


class _Running:
    """A band, as blocks of lines are added to it."""

    def __init__(self, n_levels: int) -> None:
        self.sum, self.low, self.high = (np.full(n_levels, start) for start in (0.0, np.inf, -np.inf))

    def add(self, block: Array, total: Array) -> None:
        self.sum += total
        np.minimum(self.low, block.min(axis=1), out=self.low)
        np.maximum(self.high, block.max(axis=1), out=self.high)

    def band(self, lines: Lines) -> Band:
        low, high = self.low / lines.unit, self.high / lines.unit
        return Band(np.clip(self.sum / (lines.total * lines.unit), low, high), low, high)


def band(lines: Lines) -> Band:
    if lines.count == 1:
        return Band(*[lines.values()[:, 0]] * 3)
    running = _Running(lines.n_levels)
    for part, block in lines.blocks():
        running.add(block, lines.weigh(block, part).sum(axis=1, dtype=np.float64))
    return running.band(lines)


@dataclass(frozen=True)
class Summary:
    """Spreads are standard deviations over the rows' values, of lines that have lost their own height."""

    standard: Band
    centred: Band  # of the lines, each moved to start at zero
    importance: float  # of a line about its own mean: the root of the lines' mean variance
    disagreement: float  # of a line about the mean line


def summarise(lines: Lines, axis: Axis) -> Summary:
    standard, centred, squares = _Running(len(axis)), _Running(len(axis)), 0.0
    for part, block in lines.blocks():
        moved = block - block[0]
        exact = moved.astype(np.float64)
        weighed, heights = lines.weigh(exact, part), axis.shares @ exact
        total = weighed @ np.ones(exact.shape[1])
        standard.add(block, total + lines.weigh(block[0], part).sum(dtype=np.float64))
        centred.add(moved, total)
        squares += axis.shares @ np.vecdot(weighed, exact) - lines.weigh(heights, part) @ heights
    variance, moved_band = squares / (lines.total * lines.unit**2), centred.band(lines)
    alike = np.array_equal(moved_band.low, moved_band.high)
    between = 0.0 if alike else variance - deviation(moved_band.mean, axis) ** 2
    return Summary(standard.band(lines), moved_band, max(variance, 0.0) ** 0.5, max(between, 0.0) ** 0.5)


def deviation(line: FloatArray, axis: Axis) -> float:
    """A line's standard deviation over the rows' values."""
    return float(np.linalg.norm(axis.shape @ (line - line[0])))


def similarity(some: Summary, every: Summary, axis: Axis) -> float:
    """How far some lines' mean is from the mean of all, less how far they are from their own."""
    return deviation(some.centred.mean - every.centred.mean, axis) - some.disagreement


ONE_WAY = 0.9  # the share of a line's movement that must be upward for it to count as increasing


def trend(mean: FloatArray, axis: Axis) -> str | None:
    """The shape of a line over an ordered feature."""
    if not axis.n_ordered:
        return None
    steps = np.diff(mean[: axis.n_ordered])
    movement = np.abs(steps).sum()
    if movement <= TOLERANCE:
        return "flat"
    upward = steps[steps > 0].sum() / movement
    return "increasing" if upward >= ONE_WAY else "decreasing" if 1 - upward >= ONE_WAY else "mixed"
