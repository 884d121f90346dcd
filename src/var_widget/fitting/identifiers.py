"""Columns that only name the rows. In a sorted file they predict the label, and on new rows nothing."""

import math
import re

import numpy as np
import pandas as pd

from var_widget.arrays import Array
from var_widget.data.tables import as_numbers

FEWEST_NUMBERS, FEWEST_TEXTS = 21, 31  # distinct values, below which there is too little to judge by
_THINGS = "row|record|case|serial|cust|customer|client|user|member|account|patient|employee|order|loan"
_NAME = re.compile(
    rf"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|unnamed: \d+|({_THINGS})[\W_]?(id|no|nr|num|number)\.?)|.*[a-z]I[Dd]"
)
_WEAK_NAME = re.compile(r"(?i)(.*[\W_])?(index|key)")  # as in "price_index", it may be a measure


def row_hashes(table: pd.DataFrame) -> Array:
    """A number for each row, which equal rows share. Columns of lists and the like are passed over."""
    hashes = np.zeros(len(table), np.uint64)
    for _, column in table.items():
        if is_hashable(column):
            is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
            values = column.to_numpy() if is_plain else pd.factorize(column)[0]
            hashes = pd.util.hash_array(hashes + pd.util.hash_array(values))
    return hashes


def is_hashable(column: pd.Series) -> bool:
    mixed = column.dtype == object and pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer")
    return not mixed or bool(column.map(pd.api.types.is_hashable).all())


def find_identifiers(table: pd.DataFrame) -> dict[str, str]:
    """Each identifier's column, and what shows it to be one. A repeated row counts once."""
    names = [name for name, column in table.items() if _could_name_rows(column)]
    if not names:
        return {}
    distinct = table.loc[~pd.Series(row_hashes(table)).duplicated().to_numpy(), names]
    signs = {name: _sign(str(name), distinct[name].dropna(), alone=table.shape[1] == 1) for name in distinct}
    return {str(name): sign for name, sign in signs.items() if sign}


def _could_name_rows(column: pd.Series) -> bool:
    if column.dtype.kind == "f":
        values = column.head(100).to_numpy(float, na_value=np.nan)
        return not (values > np.floor(values)).any()
    return column.dtype.kind in "iuOU" and is_hashable(column)


def _sign(name: str, values: pd.Series, alone: bool) -> str:
    counts = values.value_counts()
    counts, size = counts[counts > 0], len(values)
    if len(counts) < max(FEWEST_NUMBERS, size / 2):
        return ""
    numbers = as_numbers(counts.index.to_series())
    if np.isnan(numbers).mean() > 0.5:
        is_text = pd.api.types.infer_dtype(counts.index.astype(object)) in ("string", "mixed-integer")
        seldom = counts.iloc[0] <= max(2, size / 100) or len(counts) > 0.9 * size
        return f"its {len(counts):,} values hardly repeat" * (
            is_text and seldom and len(counts) >= FEWEST_TEXTS
        )
    if not np.isfinite(numbers).all() or (numbers % 1).any():
        return ""
    if _NAME.fullmatch(name) or (_WEAK_NAME.fullmatch(name) and len(counts) > 0.95 * size):
        return "its name says so, and its values hardly repeat"
    # Measurements over this range would coincide at least this often by chance. Serial numbers do not.
    span = float(np.ptp(numbers)) + 1
    by_chance = size + span * math.expm1(-size / span)
    are_years = numbers.min() >= 1800 and numbers.max() <= 2100
    if by_chance >= 7 and size - len(counts) <= by_chance / 10 and not (are_years or alone):
        return "it numbers the rows"
    return ""
