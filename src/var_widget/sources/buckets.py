"""Check an enumerator's trees against the objectives that it stored for them."""

import numpy as np

from var_widget.arrays import Array, FloatArray
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.families.trees import TreeFamily
from var_widget.trees.forest import Forest


def score_buckets(
    forest: Forest, schema: Schema, classes: Array, rows: Rows
) -> tuple[FloatArray, FloatArray]:
    """For the first tree of each root: [true class, root] its errors on these rows, and its leaves."""
    firsts = TreeFamily(forest, schema, classes, rows, forest.layers[0].state_start[:-1])
    is_class = rows.is_class(len(classes))
    errors = np.array([firsts.tally(rows, ~is_class & of_class) for of_class in is_class], np.float64)
    return errors, firsts.trait("n_leaves").astype(np.float64)
