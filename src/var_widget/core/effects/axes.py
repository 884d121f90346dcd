"""The values to which a feature is set. Values that no model can tell apart share one level."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.cuts import Cut
from var_widget.data.tables import as_text

MISSING = "missing"
MOST_REPORTED = 100  # numbers in an index, beside those next to a cut


@dataclass(frozen=True, eq=False)
class Axis:
    """The first `n_ordered` levels ascend. The others, such as categories and "missing", have no order."""

    feature: str
    labels: tuple[str, ...]
    n_ordered: int
    level_of_row: IntArray
    settings: Array  # [level, cut] whether the level passes each of `cuts`; without those, a row that has it
    index: pd.Index  # the values that `partial_dependence` reports
    level_of_value: IntArray
    numbers: FloatArray | None = None  # each row's own number, where the rows are raw and ordered
    edges: FloatArray | None = None  # where ordered levels meet, if models are constant in between
    note: str = ""
    cuts: tuple[Cut, ...] = ()
    weight: FloatArray | None = None  # of each row, where the rows have weights

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def shares(self) -> FloatArray:
        """The share of the rows at each level, by weight."""
        totals = np.bincount(self.level_of_row, self.weight, len(self))
        return totals / totals.sum()

    @cached_property
    def shape(self) -> FloatArray:
        """A matrix that takes away a line's height, and weighs each level by its rows.

        The length of `shape @ line` is the standard deviation of the line over the rows.
        """
        return np.sqrt(self.shares)[:, None] * (np.eye(len(self)) - self.shares)


def number_text(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def span_text(low: float, high: float) -> str:
    return number_text(low) if low == high else f"{number_text(low)} to {number_text(high)}"


def interval_text(first: "pd.Interval[float]", last: "pd.Interval[float]") -> str:
    """From the start of one interval to the end of another."""
    if first.left == -np.inf and last.right == np.inf:
        return "present"
    if first.left == -np.inf:
        return f"{'≤' if last.closed_right else '<'} {number_text(last.right)}"
    if last.right == np.inf:
        return f"{'≥' if first.closed_left else '>'} {number_text(first.left)}"
    return span_text(first.left, last.right)


def spread_over(numbers: Array, most: int) -> Array:
    """The distinct numbers if there are few, or else some of them at even quantiles."""
    distinct = np.unique(numbers)
    if len(distinct) <= most:
        return distinct
    return np.unique(np.quantile(numbers, np.linspace(0, 1, most), method="nearest"))


def in_order(values: list[Any]) -> IntArray:
    """The positions that sort values, which may mix numbers and text."""
    keys = [(1, 0, as_text(each)) if not pd.api.types.is_number(each) else (0, each, "") for each in values]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)
