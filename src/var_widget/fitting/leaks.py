"""What in a table makes test scores flatter the models, and the notes that say so."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import as_numbers
from var_widget.fitting.identifiers import is_hashable, row_hashes
from var_widget.fitting.thresholds import passes_of
from var_widget.names import listing

MOST_BY_CHANCE = 0.02  # equal rows are copies if chance would give a row fewer equals than this
GIVES_AWAY = 0.98  # the mean recall of the classes, from one column alone
GIVES_QUANTITY_AWAY = 0.995  # the share of its variance, or its rank correlation with a column
ROWS_AN_ANSWER = 10  # with fewer rows for each combination of its tests, any column could reach that


def originals(table: pd.DataFrame, y: Array) -> IntArray:
    """For each row, the position of the first row that it is a copy of, or else its own.

    Two people can have the same age, sex and record by chance, and are then as independent as any others.
    Copies, as a join or oversampling leaves them, agree on too much for that, and on their label as well.
    """
    own = np.arange(len(table))
    _, first, kind, sizes = np.unique(
        row_hashes(table), return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) == len(table):
        return own
    by_chance = np.full(len(first), float(len(first)))
    for _, column in table.iloc[first].items():
        if is_hashable(column):
            codes = pd.factorize(column, use_na_sentinel=False)[0]
            by_chance *= np.bincount(codes)[codes] / len(first)
    suspect = (sizes > 1) & (by_chance < MOST_BY_CHANCE)
    one_label = np.bincount(kind, y != y[first][kind]) == 0
    # Columns that depend on each other also make equal rows likely. Their labels then often differ.
    if not suspect.any() or one_label[suspect].mean() < 0.9:
        return own
    return np.where((suspect & one_label)[kind], first[kind], own)


def identifier_notes(identifiers: Mapping[str, str]) -> Iterator[str]:
    for name, sign in identifiers.items():
        yield f"Column {name!r} is left out as an identifier: {sign}. To test it, give it thresholds=."


def giveaway_notes(schema: Schema, train: Rows) -> Iterator[str]:
    """A note on the columns whose tests alone all but settle the target."""
    passes, found = passes_of(schema.cuts, schema, train), []
    settles, what = (_settles_label, "label") if train.target is None else (_settles_quantity, "target")
    for name in dict.fromkeys(cut.column for cut in schema.cuts):
        answer = pd.factorize(row_hashes(pd.DataFrame(passes[:, [c.column == name for c in schema.cuts]])))[0]
        if (len(train) >= ROWS_AN_ANSWER * (answer.max() + 1) and settles(answer, train)) or _moves_in_step(
            train.table[name], train
        ):
            found.append(name)
    if found:
        subject = f"Column {found[0]!r}" if len(found) == 1 else f"Each of the columns {listing(found)}"
        yield (
            f"{subject} gives the {what} away: alone, it predicts nearly every training row. If it is known "
            f"only after the outcome, the scores will not hold on new rows; fit again with exclude={found!r}."
        )


def _settles_label(answer: IntArray, train: Rows) -> bool:
    sizes = np.bincount(train.y)
    shares = pd.Series(1 / sizes[train.y]).groupby([answer, train.y]).sum()
    return bool(shares.groupby(level=0).max().sum() / np.count_nonzero(sizes) >= GIVES_AWAY)


def _settles_quantity(answer: IntArray, train: Rows) -> bool:
    target = pd.Series(train.standard_outcome())
    return bool(target.groupby(answer).transform("mean").var() >= GIVES_QUANTITY_AWAY * target.var())


def _moves_in_step(column: pd.Series, train: Rows) -> bool:
    """Whether a column is a quantity over again, as its tax is. A few tests would not show that."""
    if train.target is None or column.dtype.kind not in "iuf":
        return False
    ranks = pd.DataFrame({"column": as_numbers(column), "target": train.target}).dropna().rank()
    enough = len(ranks) >= max(2 * ROWS_AN_ANSWER, len(train) / 2)
    return enough and bool(abs(ranks.corr().to_numpy()[0, 1]) >= GIVES_QUANTITY_AWAY)
