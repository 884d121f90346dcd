"""Subsets and groupings of the rows, as users give them, and their columns."""

import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from var_widget.analysis import gaps
from var_widget.analysis.catalog import ON_SUBSETS, scores
from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.gaps import (
    BETTER_HIGHER,
    IMPACT_RATIO,
    WORST,
    WORST_ACCURACY,
    WORST_ERROR,
    Contrast,
    Group,
    group_of,
)
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import BoolArray, FloatArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows, classes_of
from var_widget.data.tables import MissingCodes, as_text, is_polars, paired
from var_widget.names import check_columns, counted, unknown, whole_number

MAX_GROUPS = 100
MISSING_GROUP = "(missing)"

MEANINGS = {
    "parity_gap": "Largest gap in the share predicted positive (demographic parity)",
    "odds_gap": "Largest gap in the true or false positive rate (equalised odds)",
    "tpr_gap": "Largest gap in the true positive rate",
    "fpr_gap": "Largest gap in the false positive rate",
    IMPACT_RATIO: "Lowest ratio of the shares predicted positive",
    WORST_ACCURACY: "Accuracy",
    "residual_gap": "Largest gap in the mean of the actual less the predicted value",
    "mae_gap": "Largest gap in the mean absolute error",
    WORST_ERROR: "Mean absolute error",
}


@dataclass(frozen=True)
class Terms:
    """How a grouping's groups are compared."""

    min_size: int = gaps.MIN_GROUP_SIZE
    reference: str | None = None  # the value of the group that the others are compared with

    @classmethod
    def read(cls, min_size: Any, reference: Any = None) -> "Terms":
        size = whole_number("min_group_size=", min_size, 0)
        return cls(size, None if reference is None else as_text(reference))

    def check(self, grouping: str, groups: Sequence[Scorer]) -> None:
        values = [group_of(group).value for group in groups]
        if self.reference is not None and self.reference not in values:
            raise ValueError(f"In the grouping {grouping!r}: {unknown('group', self.reference, values)}")

    def group(self, grouping: str, name: str) -> Group:
        return Group("group", name, grouping, self.min_size, self.reference)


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


def warn_if_alone(grouping: str, groups: Sequence[Scorer]) -> None:
    if len(groups) == 1:
        value = group_of(groups[0]).value
        warnings.warn(
            f"{grouping!r} is {'missing' if value == MISSING_GROUP else repr(value)} in every row of the "
            f"{groups[0].rows.what}, so there are no groups to compare. Check that column.",
            stacklevel=4,
        )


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
    return [Gap(gap, groups, prefixed=groups[0].data != main_data) for gap in gaps.measures_for(groups[0])]


def group_columns(groups: tuple[Scorer, ...], main_data: str) -> Iterator[ColumnSpec]:
    yield from gap_columns(groups, main_data)
    for group in groups:
        yield from scores(
            group, [*ON_SUBSETS, "recall", "fpr"] + ["positive_rate"] * (group.positive is not None)
        )


@dataclass(frozen=True)
class Gap(ColumnSpec):
    """One of `MEASURES`: a gap, the impact ratio, or the score on the worst group."""

    gap: str
    groups: tuple[Scorer, ...]
    prefixed: bool

    @cached_property
    def info(self) -> ColumnInfo:
        first, grouping = self.groups[0], self.grouping
        terms, rows = group_of(first), f"the {first.rows.what}"
        name, heading = f"{first.data}_" * self.prefixed + f"{grouping}_{self.gap}", f"Groups by {grouping}"
        if self.gap in WORST:
            meaning = f"{MEANINGS[self.gap]} on the worst group of {grouping} in {rows}"
        else:
            between = "the" if terms.reference is None else f"{terms.reference} and the other"
            which = "least fair class" if first.positive is None else f"label {first.label!r}"
            meaning = f"{MEANINGS[self.gap]} between {between} groups of {grouping} on {rows}"
            meaning += f", for the {which}" * (first.rows.target is None)
        if terms.min_size > 1:
            noun = "rate" if first.rows.target is None else "mean"
            meaning += (
                f". A group counts only where its {noun} rests on {counted(terms.min_size, 'row')} or more"
            )
        return ColumnInfo(name, heading, meaning, "higher" if self.gap in BETTER_HIGHER else "lower")

    @property
    def origin(self) -> Hashable:
        return Gap, self.data, self.grouping

    @property
    def data(self) -> str:
        return self.groups[0].data

    @property
    def grouping(self) -> str | None:
        return self.groups[0].grouping

    def contrasts(self, family: Family) -> list[Contrast]:
        return gaps.contrasts(self.gap, self.groups, len(family.classes))

    def compute(self, family: Family) -> FloatArray:
        return gaps.measure(self.gap, self.contrasts(family), family)
