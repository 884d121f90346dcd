"""How a score varies over models."""

from dataclasses import dataclass, replace

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray, count_codes


@dataclass(frozen=True)
class Spread:
    """The quartiles are values that some model has."""

    min: float
    q1: float
    median: float
    q3: float
    max: float
    mean: float
    best: int  # the position of the first model with the greatest value


def spread(counts: Array, out_of: float) -> Spread:
    """The spread of counts / out_of. Whole numbers need no sorting."""
    if counts.dtype.kind == "f":
        return spread_of(counts / out_of)
    best = int(counts.argmax())
    size = int(counts[best]) + 1
    return replace(spread_of_counted(np.arange(size) / out_of, count_codes(counts, size)), best=best)


def spread_of_counted(values: FloatArray, models: IntArray) -> Spread:
    """From some values, and how many models have each. `best` is then a place among the values."""
    order = np.argsort(values)
    ends = np.searchsorted(np.cumsum(models[order]), _quartile_ranks(int(models.sum())))
    low, q1, median, q3, high = values[order[ends]].tolist()
    return Spread(low, q1, median, q3, high, float(np.average(values, weights=models)), int(order[ends[-1]]))


def spread_of(values: FloatArray) -> Spread:
    """The spread of values that are not counts. None may be NaN. To save a copy, they are sorted in place."""
    best = int(values.argmax())
    values.sort()
    low, q1, median, q3, high = values[_quartile_ranks(len(values)) - 1].tolist()
    return Spread(low, q1, median, q3, high, float(values.mean()), best)


def spread_of_defined(values: FloatArray) -> Spread | None:
    """Of the values that are not NaN, if there are any."""
    defined = np.flatnonzero(~np.isnan(values))
    if not len(defined):
        return None
    found = spread_of(values[defined])
    return replace(found, best=int(defined[found.best]))


def _quartile_ranks(size: int) -> IntArray:
    return np.maximum(np.ceil(np.linspace(0, 1, 5) * size), 1).astype(np.int64)
