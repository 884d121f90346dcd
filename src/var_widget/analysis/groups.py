"""Scores on parts of the rows, and the gaps between groups, as fairlearn defines them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import metrics
from var_widget.analysis.catalog import ON_SUBSETS, scores
from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Confusion, Formula, Scorer
from var_widget.analysis.spread import Spread, spread, spread_of
from var_widget.arrays import BoolArray, FloatArray, IntArray, chunks
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows, classes_of
from var_widget.data.tables import MissingCodes, as_text, is_polars, paired
from var_widget.names import check_columns

MAX_GROUPS = 100
COUNTS_AT_ONCE = 200_000_000  # models times groups; each takes a few bytes
MISSING_GROUP = "(missing)"
WORST_ACCURACY = "worst_acc"

GAPS: dict[str, tuple[str, tuple[Formula, ...]]] = {
    "parity_gap": ("share predicted positive (demographic parity)", (metrics.positive_rate,)),
    "odds_gap": ("true or false positive rate (equalised odds)", (metrics.recall, metrics.fpr)),
    "tpr_gap": ("true positive rate", (metrics.recall,)),
    "fpr_gap": ("false positive rate", (metrics.fpr,)),
}


def read_mask(name: str, mask: Any, rows: Rows) -> BoolArray:
    values = paired(mask, rows.table.index, f"The mask of {name!r}", f"the {rows.what}")
    if values.isna().any() or not values.isin([True, False, 0, 1]).all():
        raise ValueError(f"The mask of {name!r} must be True or False for each row.")
    chosen = values.to_numpy(dtype=bool, copy=True)
    if not rows.weight_of(chosen):
        why = "all of them have a weight of 0" if chosen.any() else "its mask is False everywhere"
        raise ValueError(f"The subset {name!r} has no rows: {why}.")
    return chosen


def read_groups(name: str, values: Any, rows: Rows, codes: MissingCodes) -> dict[str, BoolArray]:
    """A mask for each group, under its subset's name. `values` may name a column of the rows."""
    if isinstance(values, str):
        check_columns([values], rows.table.columns, f"the {rows.what}")
        values = rows.table[values]
    vector = paired(values, rows.table.index, f"The grouping {name!r}", f"the {rows.what}")
    missing = codes.mask(vector)
    ordered = isinstance(vector.dtype, pd.CategoricalDtype) and vector.dtype.ordered
    levels = vector[~missing].drop_duplicates().sort_values() if ordered else classes_of(vector[~missing])
    if len(levels) > MAX_GROUPS:
        raise ValueError(
            f"{name!r} has {len(levels):,} distinct values, and at most {MAX_GROUPS} groups are compared. "
            "Bin it first, for example with pandas.qcut."
        )
    masks: dict[str, BoolArray] = {}
    members = [(as_text(level), vector.isin([level]).to_numpy(dtype=bool)) for level in pd.Series(levels)]
    for text, mask in [*members, (MISSING_GROUP, missing)]:
        if rows.weight_of(mask):
            masks[f"{name}={text}"] = masks.get(f"{name}={text}", False) | mask
    return masks


def named_groupings(groups: Any, rows: Rows) -> Mapping[str, Any]:
    """`groups=` in any of its forms, as the arguments of `add_groups`."""
    if isinstance(groups, str):
        return {groups: groups}
    if is_polars(groups) and hasattr(groups, "get_columns"):
        return {column.name: column for column in groups.get_columns()}
    if isinstance(groups, Mapping | pd.DataFrame):
        return {str(name): values for name, values in groups.items()}
    if (
        isinstance(groups, list | tuple | pd.Index)
        and len(groups) != len(rows)
        and len(set(groups)) == len(groups)
    ):
        return {str(name): str(name) for name in groups}
    return {str(getattr(groups, "name", None) or "group"): groups}


def gap_columns(groups: tuple[Scorer, ...], main_data: str) -> list[ColumnSpec]:
    """On any data but `main_data`, their names start with that data's."""
    return [Gap(gap, groups, prefixed=groups[0].data != main_data) for gap in (*GAPS, WORST_ACCURACY)]


def group_columns(groups: tuple[Scorer, ...], main_data: str) -> Iterator[ColumnSpec]:
    yield from gap_columns(groups, main_data)
    for group in groups:
        yield from scores(
            group, [*ON_SUBSETS, "recall", "fpr"] + ["positive_rate"] * (group.positive is not None)
        )


@dataclass(frozen=True)
class Gap(ColumnSpec):
    """One of `GAPS`, or the accuracy on the worst group."""

    gap: str
    groups: tuple[Scorer, ...]
    prefixed: bool

    @property
    def info(self) -> ColumnInfo:
        first = self.groups[0]
        grouping, rows = self.grouping, f"the {first.rows.what}"
        name, heading = f"{first.data}_" * self.prefixed + f"{grouping}_{self.gap}", f"Groups by {grouping}"
        if self.gap == WORST_ACCURACY:
            return ColumnInfo(name, heading, f"Accuracy on the worst group of {grouping} in {rows}", "higher")
        which = "class where it is largest" if first.positive is None else f"label {first.label!r}"
        meaning = (
            f"Largest gap between the groups of {grouping} in {GAPS[self.gap][0]} on {rows}, for the {which}"
        )
        return ColumnInfo(name, heading, meaning, "lower")

    @property
    def origin(self) -> Hashable:
        return Gap, self.data, self.grouping

    @property
    def data(self) -> str:
        return self.groups[0].data

    @property
    def grouping(self) -> str | None:
        return self.groups[0].grouping

    def compute(self, family: Family) -> FloatArray:
        if self.gap == WORST_ACCURACY:
            return worst_accuracy(self.groups, family)
        return _gaps(self.groups, [self.gap], ModelSubset(family, None))[0]


def _gaps(groups: Sequence[Scorer], names: Sequence[str], some: ModelSubset) -> FloatArray:
    """[gap, model]: the most that two groups differ in any of that gap's rates."""
    family, positive = some.family, groups[0].positive
    if len(some) * len(groups) > COUNTS_AT_ONCE:
        every = np.arange(len(family)) if some.positions is None else some.positions
        parts = chunks(len(some), COUNTS_AT_ONCE // len(groups))
        return np.hstack(
            [_gaps(groups, names, ModelSubset(family.take(every[part]), None)) for part in parts]
        )
    largest, wanted = np.zeros((len(names), len(some))), [GAPS[name][1] for name in names]
    for label in range(len(family.classes)) if positive is None else [positive]:
        counts = [_confusion(group, some, label) for group in groups]
        for part in chunks(len(some)):
            few = [
                replace(each, tp=each.tp[part].astype(float), fp=each.fp[part].astype(float))
                for each in counts
            ]
            rates = {formula: [formula(each) for each in few] for formula in set().union(*wanted)}
            widths = {
                formula: metrics.tidy(reduce(np.maximum, each) - reduce(np.minimum, each))
                for formula, each in rates.items()
            }
            for row, formulas in zip(largest[:, part], wanted, strict=True):
                for formula in formulas:
                    np.maximum(row, widths[formula], out=row)
    return largest


def _confusion(group: Scorer, some: ModelSubset, label: int) -> Confusion:
    every = group.confusion(some.family, label)
    return replace(every, tp=some.pick(every.tp), fp=some.pick(every.fp))


def worst_accuracy(groups: Sequence[Scorer], family: Family, positions: IntArray | None = None) -> FloatArray:
    some = ModelSubset(family, positions)
    worst = np.ones(len(some))
    for group in groups:
        right = some.pick(group.right(family))
        for part in chunks(len(some)):
            np.minimum(worst[part], right[part] / group.total, out=worst[part])
    return worst


@dataclass(frozen=True)
class Survey:
    """Spreads over some models, by the scores' names in columns. `best` is a place among them."""

    rates: list[dict[str, Spread]]  # for each group; a rate that has no rows to count is left out
    gaps: dict[str, Spread]  # with "worst_acc"; here `best` is the fairest model


def survey(groups: Sequence[Scorer], some: ModelSubset) -> Survey:
    gaps = dict(zip(GAPS, map(_gap_spread, _gaps(groups, list(GAPS), some)), strict=True))
    worst = spread_of(worst_accuracy(groups, some.family, some.positions))
    return Survey([_rates(group, some) for group in groups], gaps | {WORST_ACCURACY: worst})


def _rates(group: Scorer, some: ModelSubset) -> dict[str, Spread]:
    rates = {"acc": spread(some.pick(group.right(some.family)), group.total)}
    if group.positive is None:
        macro = {"recall": metrics.recall, "fpr": metrics.fpr}
        return rates | {
            name: spread_of(some.pick(group.rate(some.family, how))) for name, how in macro.items()
        }
    counts = _confusion(group, some, group.positive)
    fractions = {
        "positive_rate": (np.add(counts.tp, counts.fp, dtype=group.rows.tally_type(len(group))), group.total),
        "recall": (counts.tp, counts.positives),
        "fpr": (counts.fp, counts.negatives),
    }
    return rates | {name: spread(top, bottom) for name, (top, bottom) in fractions.items() if bottom}


def _gap_spread(gaps: FloatArray) -> Spread:
    fairest = int(gaps.argmin())
    return replace(spread_of(gaps), best=fairest)
