"""Accuracy or error, and what was predicted against what happened, by period."""

from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.compare.pair import Pair
from var_widget.analysis.compare.ties import binned, grouped
from var_widget.arrays import Array, FloatArray
from var_widget.data.tables import paired
from var_widget.names import check_columns

FREQUENCIES = ("Y", "Q", "M", "W", "D", "h", "min", "s")


def read_time(time: Any, pair: Pair) -> pd.Series:
    """A time for each row compared, from a column's name or from values."""
    table, whole, mask = pair.rows.table, pair.scorer.rows, pair.scorer.mask
    if isinstance(time, str):
        check_columns([time], table.columns, "time=")
        values = table[time].mask(pair.missing.mask(table[time]))
    elif mask is not None and np.shape(time)[:1] == (len(table),):
        values = paired(time, table.index, "time=", "the subset")
    else:
        values = paired(time, whole.table.index, "time=", f"the {whole.what}")
        values = values if mask is None else values[mask]
    return _ordered(values.reset_index(drop=True))


def _ordered(values: pd.Series) -> pd.Series:
    """Dates, numbers or ordered categories. Other text has no order that can be trusted."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        if values.dtype.ordered:
            return values
        values = values.astype(object)
    values = values.infer_objects()
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.to_timestamp()
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None)
    if values.dtype.kind == "m":
        values = values.dt.total_seconds() / 86_400
    if values.dtype.kind in "biuf":
        numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
        return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan), name=values.name)
    dates = _as_dates(values)
    if (bad := dates.isna() & values.notna()).any():
        raise ValueError(
            f"The time {values[bad].iloc[0]!r} is neither a number nor a date such as 2013-02-28. "
            "Convert the times with pd.to_datetime, or make them an ordered categorical."
        )
    return dates


def _as_dates(values: pd.Series) -> pd.Series:
    dates = pd.to_datetime(values.astype("string"), format="ISO8601", errors="coerce", utc=True)
    return dates.dt.tz_localize(None)


def time_columns(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that hold dates, and the others that could be times."""
    dates, others = [], []
    for name, values in table.items():
        if values.dtype.kind in "iufm":
            others += [str(name)] * (not values.dropna().isin((0, 1)).all())
        elif isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
            others.append(str(name))
        elif isinstance(values.dtype, pd.PeriodDtype):
            dates.append(str(name))
        elif _as_dates(first := values.dropna().head(50)).notna().any():
            # Text such as "2013" may as well be a code as a year.
            (dates if "-" in str(first.iloc[0]) else others).append(str(name))
    return dates, others


def hits(pair: Pair) -> dict[str, Array]:
    """For each row, whether each model is right. For a quantity, how far off it is."""
    if pair.is_quantity:
        return {f"{key}_mae": np.abs(pair.residuals(key)) for key in pair.sides}
    return {f"{key}_acc": side.predicted == pair.y for key, side in pair.sides.items()}


def over_time(
    times: pd.Series, periods: int, values: dict[str, Array], weight: FloatArray | None
) -> pd.DataFrame:
    def on(rows: Array) -> tuple[dict[str, Array], FloatArray | None]:
        return {name: each[rows] for name, each in values.items()}, None if weight is None else weight[rows]

    known = times.notna().to_numpy()
    if times.dtype.kind == "f":
        table = binned(times.to_numpy()[known], periods, *on(known))
        table.index = pd.IntervalIndex.from_arrays(table.pop("low"), table.pop("high"), closed="both")
    else:
        codes, distinct = pd.factorize(times[known], sort=True)
        if isinstance(distinct, pd.DatetimeIndex):
            merged, distinct = pd.factorize(_periods(distinct, periods), sort=True)
            codes = merged[codes]
        table = grouped(codes, len(distinct), *on(known)).set_axis(distinct)
    if not known.all():
        undated = grouped(np.zeros((~known).sum(), np.intp), 1, *on(~known))
        index = table.index.insert(len(table), np.nan)
        table = pd.concat([table, undated]).set_axis(index)
    return table.rename_axis("time")


def _periods(dates: pd.DatetimeIndex, most: int) -> pd.PeriodIndex:
    """The longest calendar unit that tells as many dates apart as `most` periods can; at least, years."""
    best = dates.to_period(FREQUENCIES[0])
    for frequency in FREQUENCIES[1:]:
        finer = dates.to_period(frequency)
        if finer.nunique() > most:
            break
        if finer.nunique() > best.nunique():
            best = finer
    return best
