"""Which leaves are the same rule: the same class for the same rows, whatever tests lead there."""

import math

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.data.cuts import Cut
from var_widget.data.schema import Schema
from var_widget.trees.forest import ALWAYS, Leaves

Span = tuple[float, float, bool]  # the least and greatest value, and whether it means the values outside them


def rule_of_leaves(leaves: Leaves, schema: Schema) -> IntArray:
    """A number for each leaf, in order of first appearance. `age ≤ 30, age ≤ 20` is the rule `age ≤ 20`."""
    codes: dict[str, float] = {}
    spans = np.array([span for cut in schema.cuts for span in _spans(cut, codes)])
    column_of, columns = pd.factorize(np.array([cut.column for cut in schema.cuts], object))
    leaf, step = np.nonzero(leaves.literals != ALWAYS)
    literal = leaves.literals[leaf, step]
    low, high, hole = spans[literal, 0], spans[literal, 1], spans[literal, 2] > 0
    column = column_of[literal // 2]

    # A leaf's conditions on one column leave a range with holes, and let missing values in if all do.
    group, groups = pd.factorize(leaf * len(columns) + column)
    least, greatest = np.full(len(groups), -np.inf), np.full(len(groups), np.inf)
    np.maximum.at(least, group[~hole], low[~hole])
    np.minimum.at(greatest, group[~hole], high[~hole])
    missing_side = np.array([cut.missing_passes for cut in schema.cuts], bool)[literal // 2]
    present = np.bincount(group, literal % 2 != missing_side, len(groups)) > 0
    empty = least > greatest
    least[empty] = greatest[empty] = np.inf  # as for the values that fail a test of presence
    hole &= (low <= greatest[group]) & (high >= least[group])

    key = _hashed(leaves.label)
    np.add.at(key, groups // len(columns), _hashed(groups % len(columns), least, greatest, present))
    np.add.at(key, leaf[hole], _hashed(column[hole], low[hole], high[hole]))
    return pd.factorize(key)[0]


def _spans(cut: Cut, codes: dict[str, float]) -> tuple[Span, Span]:
    """The values that fail a cut, and those that pass it. Categories are given numbers in `codes`."""
    low, high = -math.inf, math.inf
    for sign, given in cut.comparisons:
        value = codes.setdefault(given, len(codes)) if isinstance(given, str) else given
        if sign[0] != "<":
            low = max(low, math.nextafter(value, math.inf) if sign == ">" else value)
        if sign[0] != ">":
            high = min(high, math.nextafter(value, -math.inf) if sign == "<" else value)
    inside, outside = (low, high, False), (low, high, True)
    if low == -math.inf:
        outside = (math.nextafter(high, math.inf), math.inf, False)
    elif high == math.inf:
        outside = (-math.inf, math.nextafter(low, -math.inf), False)
    return (inside, outside) if cut.comparisons[0][0] == "!=" else (outside, inside)


def _hashed(*columns: Array) -> Array:
    table = pd.DataFrame(dict(enumerate(columns)), copy=False)
    # Hashed twice, because pandas joins columns by steps that a sum of its hashes could undo.
    return pd.util.hash_array(pd.util.hash_pandas_object(table, index=False).to_numpy() + np.uint64(1))
