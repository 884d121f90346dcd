"""The rows of a fit: checked, split into training and test rows, and the user's groups split with them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.groups import named_groupings
from var_widget.arrays import Array, BoolArray, IntArray
from var_widget.data.categories import MOST_LISTED, resembles
from var_widget.data.rows import Rows, labelled_rows, read_rows, read_split, read_weight
from var_widget.data.tables import paired
from var_widget.fitting.identifiers import find_identifiers, is_hashable
from var_widget.fitting.leaks import originals
from var_widget.fitting.task import read_classes
from var_widget.names import check_columns, counted

COPIES_TOGETHER = "Copies stay on one side of the test split."


@dataclass(frozen=True)
class Split:
    classes: Array
    train: Rows
    test: Rows | None
    groups: Mapping[str, Any]  # for the test rows, else the training rows: a column's name, or values
    identifiers: Mapping[str, str] = field(default_factory=dict)  # columns, and what shows them to be that
    notes: tuple[str, ...] = ()


def split_rows(
    X: Any, y: Any, weight: Any, test: Any, test_size: float, groups: Any, seed: int, task: str = "auto"
) -> Split:
    table, labels = read_split((X, y), "data")
    classes = read_classes(labels, task)
    weight = read_weight((X, y, weight), table, "data")
    every = replace(labelled_rows(table, labels, "data", classes, weight), what="training data")
    identifiers = find_identifiers(table)
    if test is not None:
        given = read_rows(test, "test data", classes, [list(table.columns)])
        grouped = _groups(groups, given, slice(None), "the test data")
        return Split(classes, every, given, grouped, identifiers, _overlap(every, given, identifiers))
    original = originals(table.drop(columns=list(identifiers)), every.outcome)
    firsts, held = np.unique(original), held_with_copies(original, every.y, test_size, seed)
    held &= ~np.isin(original, original[_only_examples(table, held)])
    if not held.any():
        return Split(classes, every, None, _groups(groups, every, slice(None), "X"), identifiers)
    held_out = replace(every.only(held), what="test data")
    if not held_out.total:
        raise ValueError("Every row that test_size= holds out weighs 0. Drop such rows, or pass test=.")
    copies = counted(len(table) - len(firsts), "row repeats another", "rows repeat others")
    notes = (f"{copies}. {COPIES_TOGETHER}",) * (len(firsts) < len(table))
    return Split(classes, every.only(~held), held_out, _groups(groups, every, held, "X"), identifiers, notes)


def held_with_copies(original: IntArray, y: IntArray, share: float, seed: int) -> BoolArray:
    """That share of the rows, each on the side of the `original` that it repeats."""
    firsts, which = np.unique(original, return_inverse=True)
    return _held_out(y[firsts], share, seed)[which]


def _overlap(train: Rows, test: Rows, identifiers: Collection[str]) -> tuple[str, ...]:
    """A note, if the user's own test rows include copies of training rows."""
    shared = [name for name in train.table if name in test.table and name not in identifiers]
    both = pd.concat([train.table[shared], test.table[shared]], ignore_index=True)
    copies = int((originals(both, np.append(train.outcome, test.outcome))[len(train) :] < len(train)).sum())
    note = f"Test scores flatter the models: {copies:,} of the {len(test):,} test rows repeat training rows."
    return (note,) * (copies > len(test) / 100)


def _only_examples(table: pd.DataFrame, held: BoolArray) -> BoolArray:
    """Held-out rows with a spelling that training must also see, or it would be refused as a misspelling."""
    needed = np.zeros(len(table), bool)
    for _, column in table.items():
        if column.dtype.kind in "OU" and is_hashable(column):
            counts = column[~held].value_counts()
            common = [str(each) for each in counts.index[counts > 1][:MOST_LISTED]]
            new = column[held & ~column.isin(counts.index[counts > 0]).to_numpy(bool)].dropna().unique()
            alike = [each for each in new if any(resembles(str(each), known) for known in common)]
            needed |= column.isin(alike).to_numpy(bool) & ~column.duplicated().to_numpy()
    return needed


def _held_out(y: IntArray, share: float, seed: int) -> BoolArray:
    """That share of the rows, and as nearly as can be of each class. Every class keeps a training row."""
    counts = np.bincount(y)
    quota = np.diff(np.rint(np.cumsum(counts) * share), prepend=0).astype(np.int64)
    shuffled, held = np.random.default_rng(seed).permutation(len(y)), np.zeros(len(y), bool)
    for label, count in enumerate(np.minimum(quota, counts - 1)):
        held[shuffled[y[shuffled] == label][:count]] = True
    return held


def _groups(groups: Any, rows: Rows, part: Any, what: str) -> dict[str, Any]:
    named = {} if groups is None else dict(named_groupings(groups, rows))
    check_columns([each for each in named.values() if isinstance(each, str)], rows.table.columns, "groups=")
    for name, values in named.items():
        if not isinstance(values, str):
            named[name] = paired(values, rows.table.index, f"groups= ({name!r})", what).array[part]
    return named
