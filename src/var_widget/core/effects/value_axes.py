"""A feature's levels for models that we cannot see into: some of the values that training rows have.

`settings` is a row for each level, whose values the other rows are given.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray, IntArray, examples
from var_widget.core.effects.axes import MISSING, Axis, in_order, number_text, spread_over
from var_widget.data.tables import MissingCodes, as_text

MOST_LEVELS = 30


def value_axis(table: pd.DataFrame, feature: str, columns: Sequence[str], missing: MissingCodes) -> Axis:
    values = table[columns[0]]
    if len(columns) == 1 and values.dtype.kind in "biuf" and not (lacks := missing.mask(values)).all():
        return _ordered(feature, values, np.flatnonzero(~lacks), np.flatnonzero(lacks))
    return _nominal(feature, table[list(columns)])


def _ordered(feature: str, values: pd.Series, present: IntArray, absent: IntArray) -> Axis:
    numbers: FloatArray = values.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    distinct, first = np.unique(numbers[present], return_index=True)
    grid = spread_over(numbers[present], MOST_LEVELS)
    level_of_row = np.searchsorted((grid[:-1] + grid[1:]) / 2, numbers)
    # A model reads each code for "missing" as a number of its own.
    which, codes = pd.factorize(numbers[absent], use_na_sentinel=False)
    level_of_row[absent], numbers[absent] = len(grid) + which, np.nan
    spelt = [
        MISSING if len(codes) == 1 or np.isnan(code) else f"{MISSING} ({as_text(code)})" for code in codes
    ]
    donors = np.append(present[first[np.searchsorted(distinct, grid)]], absent[examples(which)])
    return Axis(
        feature,
        (*map(number_text, grid), *spelt),
        len(grid),
        level_of_row,
        donors,
        pd.Index(values.iloc[donors]),
        np.arange(len(donors)),
        numbers,
        note=f"Measured at {len(grid)} of {len(distinct):,} values." * (len(grid) < len(distinct)),
    )


def _nominal(feature: str, own: pd.DataFrame) -> Axis:
    codes = np.zeros(len(own), np.int64)
    for _, values in own.items():
        codes = pd.factorize(codes * len(own) + pd.factorize(values, use_na_sentinel=False)[0])[0]
    common = np.argsort(-np.bincount(codes), kind="stable")
    donors = examples(codes)[common[:MOST_LEVELS]]
    single = own.shape[1] == 1
    found = (
        own.iloc[donors, 0].tolist() if single else [_joint(row) for _, row in own.iloc[donors].iterrows()]
    )
    labels = [MISSING if pd.isna(value) else as_text(value) for value in found]
    order = in_order(found)
    order = order[np.argsort(pd.isna(pd.Series(found, dtype=object)).to_numpy()[order], kind="stable")]
    level = np.full(len(common), np.argsort(order)[-1])
    level[common[:MOST_LEVELS]] = np.argsort(order)
    note = ""
    if len(common) > MOST_LEVELS:
        note = f"The {MOST_LEVELS} commonest of {len(common):,} values. "
        note += f"The bar of {as_text(found[-1])} also holds the rest."
    index = pd.Index([found[each] for each in order])
    shown = tuple(labels[each] for each in order)
    return Axis(feature, shown, 0, level[codes], donors[order], index, np.arange(len(order)), note=note)


def _joint(row: pd.Series) -> str:
    """The values of several columns. Zeros are left out, which names a one-hot row by its column."""
    texts = {name: as_text(value) for name, value in row.items()}
    parts = [
        str(name) if text in ("1", "True") else f"{name}={text}"
        for name, text in texts.items()
        if text not in ("0", "False")
    ]
    return " & ".join(parts) or "other"
