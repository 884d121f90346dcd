"""What is asked of a batch of users' models. `core.batches.for_each` runs these."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray
from var_widget.core.batches import copier
from var_widget.data.rows import Rows
from var_widget.data.scores import NO_CLASS
from var_widget.data.tables import MissingCodes
from var_widget.estimators.anatomy import inputs_read, is_tree
from var_widget.estimators.model import Estimator, Fed
from var_widget.estimators.trees import meets_gap
from var_widget.trees.bitsets import Bits, pack


def _fed(models: Sequence[Estimator], table: pd.DataFrame) -> Iterator[tuple[Estimator, Fed]]:
    prepared = copier(table)
    return ((model, prepared(model.intake)) for model in models)


def outcomes(models: Sequence[Estimator], table: pd.DataFrame, gaps: BoolArray) -> Iterator[Bits]:
    """[class, word] the rows given each class, and then the rows covered. `gaps` is [row, table's column]."""
    gapped = np.flatnonzero(gaps.any(axis=1))
    gapped_rows, gaps = table.iloc[gapped], gaps[gapped]
    for model, fed in _fed(models, table):
        codes = model.classify(fed)
        covered = codes != NO_CLASS
        if len(gapped):
            own = gaps[:, table.columns.get_indexer(pd.Index(model.feed.columns))]
            if is_tree(model.estimator):
                covered[gapped] &= ~meets_gap(model, gapped_rows, own)
            else:
                covered[gapped] &= ~own[:, inputs_read(model.estimator, own.shape[1])].any(axis=1)
        yield pack(np.vstack([codes == np.arange(len(model.classes_))[:, None], covered]))


def errors(models: Sequence[Estimator], rows: Rows) -> Iterator[float]:
    """The weight of the rows that each model gets wrong; for a quantity, its sum of squared errors."""
    if rows.target is None:
        return (rows.weight_of(model.classify(fed) != rows.y) for model, fed in _fed(models, rows.table))
    return (float(rows.weights() @ (rows.target - each[:, 0]) ** 2) for each in scores(models, rows.table))


def scores(models: Sequence[Estimator], table: pd.DataFrame) -> Iterator[FloatArray]:
    return (model.scores(fed) for model, fed in _fed(models, table))


def gaps_of(table: pd.DataFrame, missing: MissingCodes) -> BoolArray:
    """[row, column]: whether the value is missing."""
    return np.column_stack([missing.mask(values) for _, values in table.items()])
