"""Which side of a test its missing values take."""

from collections.abc import Sequence

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema


def with_sides(cuts: Sequence[Cut], schema: Schema, train: Rows, missing: str) -> list[Cut]:
    """The cuts, each with a side for missing values by the rule `missing=`."""
    if missing != "learn":
        return [cut.sending_missing(missing == "pass") for cut in cuts]
    plain = Schema(tuple(cut.sending_missing(False) for cut in cuts), schema.missing, schema.inputs)
    n_classes, learnt = int(train.y.max()) + 1, []
    shares = None if train.target is None else as_two_classes(train.standard_outcome()).T * train.weights()
    for cut, (passes, lacks) in zip(cuts, plain.outcomes(train), strict=True):
        side = passes + 2 * lacks
        sums: Array
        if shares is None:
            sums = np.bincount(side * n_classes + train.y, train.weight, 3 * n_classes)
        else:
            sums = np.column_stack([np.bincount(side, each, 3) for each in shares])
        no, yes, absent = sums.reshape(3, -1).astype(np.float64)
        learnt.append(cut.sending_missing(bool(fits_better_at_yes(yes, no, absent))))
    return learnt


def as_two_classes(standard: FloatArray) -> FloatArray:
    """[row, class]: a quantity as each row's shares of two classes, which need not lie from 0 to 1.

    Any split lowers their squared error by twice as much as the quantity's, so what chooses tests for labels
    chooses them for a quantity too.
    """
    return np.column_stack([1 - standard, standard])


def fits_better_at_yes(yes: Array, no: Array, absent: Array) -> BoolArray:
    """From [..., class] the weight of the rows that pass, that fail, and that have no value.

    The better side leaves the lower squared error. With no missing row to learn from, it is the heavier side.
    """
    at_yes, at_no = purity(yes + absent) + purity(no), purity(yes) + purity(no + absent)
    return np.where(absent.any(axis=-1), at_yes > at_no * (1 + 1e-12), yes.sum(axis=-1) > no.sum(axis=-1))


def purity(sums: Array) -> FloatArray:
    """A leaf's weight less its squared error, from [..., class] the weight of its rows."""
    return (sums**2).sum(axis=-1) / np.maximum(sums.sum(axis=-1), 1e-300)
