"""How many decisions each model changes between two versions of the same rows, however many the models."""

from collections.abc import Callable

import numpy as np

from var_widget.arrays import Array, chunks
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.row_kinds import row_kinds

WORD = 64  # rows whose decisions fit in one number


def flips_by_sums(
    sum_over: Callable[[Rows, Array], Array],
    is_label: Array,
    schema: Schema | None,
    before: Rows,
    after: Rows,
) -> Array:
    """`Family.flips` from `Family.sum_over`. `is_label` is True at the class that rows move into.

    Give each of 64 rows its own bit as its value, and a model's sum spells out its decisions on them.
    """
    examples, weights = _distinct(schema, before)
    moved = None
    for part in chunks(len(examples), WORD):
        mask = np.zeros(len(before), bool)
        mask[examples[part]] = True
        bits = np.outer(is_label, np.uint64(1) << np.arange(mask.sum(), dtype=np.uint64))
        gained = sum_over(after.only(mask), bits) & ~sum_over(before.only(mask), bits)
        if moved is None:
            moved = np.zeros(len(gained), before.tally_type(len(before)))
        _add_weights(moved, gained, weights[part])
    assert moved is not None
    return moved


def _distinct(schema: Schema | None, rows: Rows) -> tuple[Array, Array]:
    """The ascending positions of rows that stand for all the others, and the weight that each stands for."""
    if schema is None:
        return np.arange(len(rows)), rows.weights()
    kinds = row_kinds(schema, rows)
    order = np.argsort(kinds.example)
    return kinds.example[order], np.bincount(kinds.of_row, rows.weights())[order]


def _add_weights(sums: Array, words: Array, weights: Array) -> None:
    """Add the weight of each word's set bits, looking them up 16 at a time."""
    quarters = words.astype("<u8", copy=False).view("<u2").reshape(-1, 4)
    for quarter, part in enumerate(chunks(len(weights), 16)):
        table = np.zeros(1, sums.dtype)
        for weight in weights[part].astype(sums.dtype):
            table = np.concatenate([table, table + weight])
        sums += table[quarters[:, quarter]]
