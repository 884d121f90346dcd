"""A feature's levels for trees: the ways in which a value can pass and fail the feature's cuts.

`settings` is [level, cut of the feature]: whether the level passes the cut.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray, IntArray, distinct_columns, examples
from var_widget.core.effects.axes import (
    MISSING,
    MOST_REPORTED,
    Axis,
    in_order,
    interval_text,
    span_text,
    spread_over,
)
from var_widget.data.cuts import OPERATORS, Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import as_text
from var_widget.trees.bitsets import row_bits, unpack

UNPLACED = -1
MOST_NAMED = 2  # values in a level's label


def cut_axis(schema: Schema, rows: Rows, feature: str) -> Axis:
    position = schema.features.index(feature)
    own = np.flatnonzero(schema.feature_of_cut == position)
    cuts, bits = [schema.cuts[each] for each in own], row_bits(schema, rows)
    seen = _Seen(cuts, unpack(bits.meeting[2 * own + 1], len(rows)), bits.missing[position])
    one_column = len({cut.column for cut in cuts}) == 1
    is_raw = one_column and all(schema.column_for(cut, rows) == cut.column for cut in cuts)
    raw = rows.table[cuts[0].column] if is_raw else None
    comparisons = [each for cut in cuts for each in cut.comparisons]
    numeric = one_column and not any(isinstance(value, str) for _, value in comparisons)
    has_order = any(sign not in ("==", "!=") for sign, _ in comparisons)
    if seen.lacks.all():
        axis = _empty(feature, seen)
    elif raw is None:
        axis = _intervals(feature, seen) if numeric and has_order else _empty(feature, seen)
    elif numeric and (has_order or (raw.dtype.kind in "biuf" and raw[~seen.lacks].nunique() <= 2)):
        axis = _numbers(feature, seen, raw)
    else:
        axis = _categories(feature, seen, raw)
    return replace(_with_the_rest(axis, seen, raw), cuts=tuple(cuts), weight=rows.weight)


@dataclass(frozen=True)
class _Seen:
    """How the training rows fare in a feature's cuts."""

    cuts: list[Cut]
    passes: BoolArray  # [cut, row]
    lacks: BoolArray


def _empty(feature: str, seen: _Seen) -> Axis:
    nowhere, none = np.full(len(seen.lacks), UNPLACED), np.zeros(0, np.intp)
    return Axis(feature, (), 0, nowhere, seen.passes.T[none], pd.Index([], dtype=object), none)


def _runs(cuts: list[Cut]) -> tuple[list["pd.Interval[float]"], BoolArray]:
    """The stretches of the number line in which no cut changes, and [stretch, cut] what each passes."""
    points = np.unique([float(value) for cut in cuts for _, value in cut.comparisons])
    points = points[np.isfinite(points)]
    # Piece 2i + 1 is point i, and piece 2i is the gap below it.
    probes = np.append(np.column_stack([np.nextafter(points, -np.inf), points]), np.finfo(float).max)
    passes = np.array(
        [np.all([OPERATORS[sign](probes, value) for sign, value in cut.comparisons], axis=0) for cut in cuts]
    ).T
    first = np.flatnonzero(np.append(True, (passes[1:] != passes[:-1]).any(axis=1)))
    last, ends = np.append(first[1:], len(probes)) - 1, [-np.inf, *points.tolist(), np.inf]
    spans = []
    for a, b in zip(first, last, strict=True):
        side = _CLOSED[bool(a % 2), bool(b % 2)]
        spans.append(pd.Interval(ends[(a + 1) // 2], ends[b // 2 + 1], side))  # type: ignore[arg-type]
    return spans, passes[first]


_CLOSED = {(False, False): "neither", (True, False): "left", (False, True): "right", (True, True): "both"}


def _intervals(feature: str, seen: _Seen) -> Axis:
    """From binary columns alone, a value is known only as the interval between two cuts."""
    spans, passes = _runs(seen.cuts)
    codes, _ = distinct_columns(np.hstack([passes.T, seen.passes]))
    of_span, of_row = codes[: len(spans)], codes[len(spans) :]
    # Cuts that all point one way leave no doubt. Others leave gaps, as between `x=0` and `x=1`.
    one_way = len({tuple(sign for sign, _ in cut.comparisons) for cut in seen.cuts}) == 1
    one_way &= len(seen.cuts[0].comparisons) == 1
    kept = np.flatnonzero(
        (np.bincount(of_span)[of_span] == 1) & (one_way | np.isin(of_span, of_row[~seen.lacks]))
    )
    if len(kept) < 2:
        return _empty(feature, seen)
    level = np.full(codes.max() + 1, UNPLACED)
    level[of_span[kept]] = np.arange(len(kept))
    spans = [spans[each] for each in kept]
    lows, highs = np.array([(span.left, span.right) for span in spans]).T
    index = pd.IntervalIndex.from_arrays(lows, highs, "left" if spans[1].closed_left else "right")
    if not one_way:
        index = pd.Index(spans, dtype=object)  # type: ignore[assignment]
    return Axis(
        feature,
        tuple(interval_text(span, span) for span in spans),
        len(kept),
        np.where(seen.lacks, UNPLACED, level[of_row]),
        passes[kept],
        index,
        np.arange(len(kept)),
        edges=highs[:-1] if np.array_equal(highs[:-1], lows[1:]) else None,
    )


def _numbers(feature: str, seen: _Seen, raw: pd.Series) -> Axis:
    """A level is a run of the training rows' numbers that no cut divides."""
    present = np.flatnonzero(~seen.lacks)
    numbers: FloatArray = np.full(len(raw), np.nan)
    numbers[present] = pd.to_numeric(raw.iloc[present]).to_numpy(np.float64)
    distinct, which = np.unique(numbers[present], return_inverse=True)
    passes = seen.passes[:, present[examples(which)]]
    starts = np.append(True, (passes[:, 1:] != passes[:, :-1]).any(axis=0))
    lows, highs, level = distinct[starts], distinct[np.roll(starts, -1)], np.cumsum(starts) - 1
    level_of_row = np.full(len(raw), UNPLACED)
    level_of_row[present] = level[which]

    # A step is drawn at its cut, unless that is on one of the values or there are several.
    points = np.unique([float(value) for cut in seen.cuts for _, value in cut.comparisons])
    above, below = np.searchsorted(points, highs[:-1], "right"), np.searchsorted(points, lows[1:], "left")
    edges = np.where(below - above == 1, points.take(above, mode="clip"), (highs[:-1] + lows[1:]) / 2)
    values = np.unique(np.concatenate([spread_over(numbers[present], MOST_REPORTED), lows, highs]))
    return Axis(
        feature,
        tuple(map(span_text, lows, highs)),
        len(lows),
        level_of_row,
        passes[:, starts].T,
        pd.Index(values.astype(np.int64) if raw.dtype.kind in "biu" else values),
        level[np.searchsorted(distinct, values)],
        numbers,
        edges,
    )


def _categories(feature: str, seen: _Seen, raw: pd.Series) -> Axis:
    present = np.flatnonzero(~seen.lacks)
    which, distinct = pd.factorize(raw.iloc[present].astype(object))
    order = in_order(distinct.tolist())
    passes, values = seen.passes[:, present[examples(which)[order]]], distinct[order].tolist()
    level, example = distinct_columns(passes)
    others_last = np.argsort(np.bincount(level) > MOST_NAMED, kind="stable")
    level, example = np.argsort(others_last)[level], example[others_last]
    level_of_row = np.full(len(raw), UNPLACED)
    level_of_row[present] = level[np.argsort(order)][which]
    labels = tuple(_some([values[i] for i in np.flatnonzero(level == each)]) for each in range(len(example)))
    return Axis(feature, labels, 0, level_of_row, passes[:, example].T, pd.Index(values), level)


def _some(values: list[object]) -> str:
    """Many values that no cut names, such as people's names, stay out of a saved view."""
    return ", ".join(map(as_text, values)) if len(values) <= MOST_NAMED else f"{len(values):,} others"


def _with_the_rest(axis: Axis, seen: _Seen, raw: pd.Series | None) -> Axis:
    """Give a level to each pattern of passes among the rows that have none: one-hot rows, missing ones."""
    rest = np.flatnonzero(axis.level_of_row == UNPLACED)
    if not len(rest):
        return axis
    codes, example = distinct_columns(np.vstack([seen.lacks[rest], seen.passes[:, rest]]))
    example = rest[example]
    passes = seen.passes[:, example]
    order = np.lexsort([*~passes[::-1], seen.lacks[example]])
    labels, values = list[str](), list[object]()
    for row in example[order]:
        passed = [cut for cut, yes in zip(seen.cuts, seen.passes[:, row], strict=True) if yes]
        if not seen.lacks[row]:
            labels.append(" & ".join(map(_passed_text, passed)) or _failed_text(seen.cuts))
            values.append(labels[-1])
        elif passed != [cut for cut in seen.cuts if cut.missing_passes]:
            # A code that the trees read as a number, or a row that lacks only some columns.
            known = " & ".join(map(_passed_text, passed)) if raw is None else as_text(raw.iloc[row])
            known = known or _failed_text(seen.cuts)
            labels.append(f"{MISSING} ({known})")
            values.append(labels[-1] if raw is None else raw.iloc[row])
        else:
            labels.append(MISSING)
            values.append(np.nan)
    level_of_row: IntArray = axis.level_of_row.copy()
    level_of_row[rest] = len(axis) + np.argsort(order)[codes]
    return replace(
        axis,
        labels=(*axis.labels, *labels),
        level_of_row=level_of_row,
        settings=np.vstack([axis.settings, passes.T[order]]),
        index=pd.Index([*axis.index, *values]),
        level_of_value=np.append(axis.level_of_value, len(axis) + np.arange(len(labels))),
    )


def _passed_text(cut: Cut) -> str:
    (sign, value), *_ = cut.comparisons
    return as_text(value) if sign == "==" and cut.column == cut.feature else cut.name


def _failed_text(cuts: list[Cut]) -> str:
    return f"not {_passed_text(cuts[0])}" if len(cuts) == 1 else "other"
