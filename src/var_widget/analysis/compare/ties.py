"""Sorting and binning that keep tied rows together, so that no result depends on the order of rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.ranking import Curve, Ranking
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.names import whole_number

MOST_BINS = 100


@dataclass(frozen=True)
class Steps:
    """Each distinct score, descending after an infinite one, and the weight of the rows that reach it."""

    threshold: FloatArray
    tp: Array
    fp: Array

    @classmethod
    def of(cls, score: FloatArray, actual: BoolArray, weight: FloatArray | None) -> "Steps":
        distinct = np.unique(score)[::-1]
        tp, fp = (
            np.append(0, _reaching(distinct, score[own], None if weight is None else weight[own]))
            for own in (actual, ~actual)
        )
        return cls(np.append(np.inf, distinct), tp, fp)

    @property
    def positives(self) -> Any:
        return self.tp[-1].item()

    @property
    def negatives(self) -> Any:
        return self.fp[-1].item()

    def measure(self, formula: Ranking) -> float:
        tp, fp = (each.astype(np.float64)[:, None] for each in (self.tp, self.fp))
        return float(formula(Curve(tp[1:], fp[1:], tp[:-1], fp[:-1]))[0])

    def at(self, thresholds: FloatArray) -> IntArray:
        """The step that each threshold falls on."""
        return np.searchsorted(-self.threshold, -thresholds, side="right") - 1


def _reaching(levels: FloatArray, score: FloatArray, weight: FloatArray | None) -> Array:
    """The weight of the rows that score at least each level."""
    if weight is None:  # sorting values is several times quicker than sorting positions
        return len(score) - np.searchsorted(np.sort(score), levels)
    order = np.argsort(score)
    return np.append(np.cumsum(weight[order][::-1])[::-1], 0.0)[np.searchsorted(score[order], levels)]


def check_bins(bins: Any, what: str = "bins") -> int:
    return whole_number(f"{what}=", bins, 1, MOST_BINS)


def binned(key: Array, bins: int, values: dict[str, Array], weight: FloatArray | None) -> pd.DataFrame:
    """For at most `bins` bins of ascending key: its range, the rows, and the mean of each of the values.

    Rows of equal key go to the bin of their middle rank. With few distinct keys, each has its own bin.
    """
    distinct, counts = np.unique(key, return_counts=True)
    if weight is not None:
        counts = np.bincount(np.searchsorted(distinct, key), weight, len(distinct))
    ranks = (2 * np.cumsum(counts) - counts) * bins // (2 * counts.sum() or 1)
    starts = np.arange(len(distinct)) if len(distinct) <= bins else np.unique(ranks, return_index=True)[1]
    low, high = distinct[starts], distinct[np.roll(starts, -1) - 1]
    table = grouped(np.searchsorted(high, key), len(starts), values, weight)
    table.insert(0, "low", low)
    table.insert(1, "high", high)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="bin"))


def grouped(
    group: IntArray, n_groups: int, values: dict[str, Array], weight: FloatArray | None
) -> pd.DataFrame:
    """The weight of the rows in each group, and the mean of each of the values."""
    table = {"rows": np.bincount(group, weight, n_groups)}
    if weight is None:
        return pd.DataFrame(
            table | {name: _means(group, each, None, table["rows"]) for name, each in values.items()}
        )
    heaviest = np.zeros(n_groups)
    np.maximum.at(heaviest, group, weight)
    scaled = weight / heaviest[group]
    total = _sums(group, n_groups, scaled)
    return pd.DataFrame(table | {name: _means(group, each, scaled, total) for name, each in values.items()})


def _means(group: IntArray, values: Array, weight: FloatArray | None, total: Array) -> FloatArray:
    """Each group's values are brought to between 0 and 1, so that no scale or offset costs digits."""
    low, unit = np.zeros(len(total)), np.ones(len(total))
    if values.dtype != bool:
        low, high = np.full(len(total), np.inf), np.full(len(total), -np.inf)
        values = values.astype(np.float64, copy=False)
        np.minimum.at(low, group, values)
        np.maximum.at(high, group, values)
        unit = np.ldexp(1.0, np.frexp(high - low)[1])
        values = (values - low[group]) / unit[group]
    return low + unit * _sums(group, len(total), values if weight is None else values * weight) / total


def _sums(group: IntArray, n_groups: int, values: Array) -> FloatArray:
    """Of values from 0 to 1. They round alike in any order, since each half of the digits adds up exactly."""
    if values.dtype == bool:
        return np.bincount(group, values, n_groups).astype(np.float64)
    scaled = values * 2.0**24
    coarse = np.floor(scaled)
    fine = np.rint((scaled - coarse) * 2.0**26)
    return np.bincount(group, coarse, n_groups) / 2.0**24 + np.bincount(group, fine, n_groups) / 2.0**50
