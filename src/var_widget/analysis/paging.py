"""One page of a sorted column, without sorting the column.

A sample gives two values that enclose the page. One pass counts, chunk by chunk, what comes before each
and what ties with it. Ties are never gathered: the counts say which chunks hold the page's share of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, IntArray, chunks, offsets

SAMPLE = 1 << 15
PASS_CHUNK = 1 << 16
MARGIN = 4.0  # standard deviations of a rank in the sample; a miss only costs another pass


def sorted_page(
    column: Array, start: int, stop: int, *, descending: bool = False, among: IntArray | None = None
) -> IntArray:
    """The positions at ranks `start:stop` by value, of all or of the ascending positions `among`.

    Ties keep their order and NaN comes last, in both directions.
    """
    if among is None or len(among) == len(column):
        return _page(column.__getitem__, len(column), start, stop, descending)
    return among[_page(lambda places: column.take(among[places]), len(among), start, stop, descending)]


def rank_of(column: Array, position: int, *, descending: bool = False, among: IntArray | None = None) -> int:
    """Where a position comes in the order of `sorted_page`. It must be one of `among`."""
    values, place = (column, position) if among is None else (column[among], np.searchsorted(among, position))
    before, tied_or_before = _sides(values, column[position], descending)
    return int(np.count_nonzero(tied_or_before[:place]) + np.count_nonzero(before[place:]))


def _order(values: Array, descending: bool) -> IntArray:
    return np.argsort(-values.astype(np.float64) if descending else values, kind="stable")


def _page(read: Callable[[Any], Array], size: int, start: int, stop: int, descending: bool) -> IntArray:
    stop = min(stop, size)
    if start >= stop:
        return np.empty(0, np.intp)
    if size <= SAMPLE or (stop - start) * 8 > size:
        return _order(read(slice(None)), descending)[start:stop]
    sample = read(np.random.default_rng(size).integers(size, size=SAMPLE))
    sample = -np.sort(-sample) if descending else np.sort(sample)
    margin = MARGIN
    while True:
        first, last = _pivot(sample, start / size, -margin), _pivot(sample, stop / size, margin)
        found = _enclosed(read, size, start, stop, descending, first, last)
        if found is not None:
            return found
        margin = 4 * margin + 1


def _pivot(sample: Array, share: float, margin: float) -> Any:
    """The sample's value some way to one side of this share of it, or None beyond its ends."""
    place = int(len(sample) * share + margin * (np.sqrt(len(sample) * share * (1 - share)) + 1))
    return sample[place] if 0 <= place < len(sample) else None


def _sides(values: Array, pivot: Any, descending: bool) -> tuple[BoolArray, BoolArray]:
    """Which values come before the pivot, and which come before it or tie with it."""
    if np.isnan(pivot):
        return values == values, np.ones(len(values), bool)
    return (values > pivot, values >= pivot) if descending else (values < pivot, values <= pivot)


def _enclosed(
    read: Callable[[Any], Array], size: int, start: int, stop: int, descending: bool, first: Any, last: Any
) -> IntArray | None:
    """The page, or None if it does not lie from the value `first` to the value `last`."""
    same = first is not None and last is not None and np.array_equal(first, last, equal_nan=True)
    nothing, everything = np.zeros(PASS_CHUNK, bool), np.ones(PASS_CHUNK, bool)

    def runs(part: slice) -> tuple[BoolArray, ...]:
        """Nested masks, whose differences are: tied with first, between the two, tied with last."""
        values = read(part)
        low = (nothing[: len(values)],) * 2 if first is None else _sides(values, first, descending)
        if same:
            return (*low, low[1], low[1])
        return (
            *low,
            *((everything[: len(values)],) * 2 if last is None else _sides(values, last, descending)),
        )

    parts, inner = list(chunks(size, PASS_CHUNK)), [np.empty(0, np.intp)]
    counts = np.empty((len(parts), 4), np.int64)
    for row, part in zip(counts, parts, strict=True):
        masks = runs(part)
        row[:] = [np.count_nonzero(mask) for mask in masks]
        if row[2] > row[1]:
            inner.append(np.flatnonzero(masks[2] ^ masks[1]) + part.start)
    ends = counts.sum(axis=0).tolist()
    if start < ends[0] or stop > ends[3]:
        return None

    def tied(run: int) -> list[IntArray]:
        firsts, found = ends[run] + offsets(counts[:, run + 1] - counts[:, run]), []
        for chunk in np.flatnonzero((firsts[:-1] < stop) & (firsts[1:] > np.maximum(firsts[:-1], start))):
            masks = runs(parts[chunk])
            places = np.flatnonzero(masks[run + 1] ^ masks[run]) + parts[chunk].start
            found.append(places[max(start - firsts[chunk], 0) : stop - firsts[chunk]])
        return found

    between = np.concatenate(inner)
    values, ranks = read(between), slice(max(start - ends[1], 0), max(stop - ends[1], 0))
    if len(between) * 2 > size:  # the sample did not help, so another would not
        middle = _order(values, descending)[ranks]
    else:
        middle = sorted_page(values, ranks.start, ranks.stop, descending=descending)
    return np.concatenate([*tied(0), between[middle], *tied(2)])
