"""Which models are shown, and the histogram of each filtered column."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, BoolArray, by_chunks, chunks, count_codes, finite_range
from var_widget.model_table import ModelTable
from var_widget.names import listing
from var_widget.widget.brush import within
from var_widget.widget.settings import OPEN, Limit, View

BINS = 30


@dataclass(frozen=True, eq=False)
class Histogram:
    lows: Array  # of each bin; equal to `highs` where a bin is one whole number
    highs: Array
    bin: Array  # of each model, or len(lows) for one with no finite value
    counts: Array


def shown_models(table: ModelTable, view: View) -> tuple[BoolArray | None, dict[str, int]]:
    """The models within `max_models` and every filter (None for all), and how many are left after each."""
    shown, left = None, {}
    if view.max_models is not None and view.max_models < len(table):
        shown = _best(table, view.max_models)
    for name, limit in view.filters.items():
        if limit != OPEN:
            passes = _passing(table, name, limit)
            shown = passes if shown is None else shown & passes
            left[name] = int(np.count_nonzero(shown))
    return shown, left


def _passing(table: ModelTable, name: str, limit: Limit) -> BoolArray:
    known = table.info(name).categories
    if isinstance(limit, tuple) and known is None:
        return within(table.numbers(name), *limit)
    if isinstance(limit, tuple) or known is None:
        # The column was replaced by one of the other kind, so no model has such a value.
        return np.zeros(len(table), bool)
    wanted = set(limit)
    kept = np.array([each in wanted for each in (*known, None)])
    return kept[_value_codes(table.numbers(name), len(known))]


def _value_codes(numbers: Array, size: int) -> Array:
    """Each model's place among a text column's `size` values, or `size` where it has none."""
    return by_chunks(len(numbers), np.min_scalar_type(size), lambda c: np.nan_to_num(numbers[c], nan=size))


def describe_filter(name: str, limit: Limit) -> str:
    """Such as "n_leaves ≤ 5" or "family = forest or tree". It is empty for a filter that limits nothing."""
    if isinstance(limit, list):
        words = ["(missing)" if each is None else each for each in limit]
        kept = " or ".join(words) if len(words) < 3 else listing(words, 3, str)
        return f"{name} = {kept}" if words else f"no {name}"
    low, high = limit
    if low is None:
        return "" if high is None else f"{name} ≤ {high:g}"
    if high is None:
        return f"{name} ≥ {low:g}"
    return f"{name} = {low:g}" if low == high else f"{low:g} ≤ {name} ≤ {high:g}"


def _best(table: ModelTable, count: int) -> BoolArray:
    """The best by objective. Ties, and a table with no objective of known direction, go by order."""
    if (ranking := None if table.family is None else table.family.ranking()) is not None:
        best = ranking <= np.partition(ranking, count - 1)[count - 1]
    elif "objective" in table.columns and (better := table.info("objective").better):
        objective = -table.numbers("objective") if better == "higher" else table.numbers("objective")
        last = np.partition(objective, count - 1)[count - 1]
        best = ~np.isnan(objective) if np.isnan(last) else objective < last
        tied = np.flatnonzero(~best if np.isnan(last) else objective == last)
        best[tied[: count - np.count_nonzero(best)]] = True
    else:
        best = np.zeros(len(table), bool)
        best[:count] = True
    return best


def histogram(table: ModelTable, name: str) -> Histogram:
    values, known = table.numbers(name), table.info(name).categories
    if known is not None:
        # A bin for each value, and a last one for the models that have none.
        codes, places = _value_codes(values, len(known)), np.arange(len(known) + 1)
        return Histogram(places, places, codes, count_codes(codes, len(places)))
    low, high = finite_range(values) or (0.0, 0.0)
    whole = high - low < 2 * BINS and not any(
        (values[c] > np.floor(values[c])).any() for c in chunks(len(values))
    )
    if whole or low == high:
        lows = highs = low + np.arange(high - low + 1)
        width = 1.0
    else:
        edges = np.linspace(low, high, BINS + 1)
        lows, highs, width = edges[:-1], edges[1:], (high - low) / BINS

    def bin_of(chunk: slice) -> Array:
        part = values[chunk]
        return np.where(np.isfinite(part), np.minimum((part - low) / width, len(lows) - 1), len(lows))

    bins = by_chunks(len(values), np.uint8, bin_of)
    return Histogram(lows, highs, bins, count_codes(bins, len(lows) + 1)[:-1])
