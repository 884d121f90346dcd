"""How a table's models fare on each pattern of missing features, and which is best on some rows."""

import numpy as np
import pandas as pd

from var_widget import estimates
from var_widget.analysis import missing, what_if
from var_widget.analysis.catalog import Score
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import IntArray
from var_widget.core.subset import ModelSubset
from var_widget.model_table import ModelTable


def performance_column(scorer: Scorer) -> Score:
    """The column of `what_if.performance`."""
    return Score("acc" if scorer.rows.target is None else "rmse", scorer)


def best_on(table: ModelTable, scorer: Scorer, positions: IntArray | None) -> int | None:
    """The index of the best of some models on some rows. A handful of rows names none.

    It goes by expected values, except on the training rows, which have none.
    """
    if scorer.effective_rows < estimates.HANDFUL:
        return None
    if estimates.find(table, column := performance_column(scorer)) is not None:
        return estimates.best(table, column, positions)
    some = ModelSubset.of(table.require_family("A best model"), positions)
    found = what_if.performance(some, scorer)
    if np.isnan(found).all():
        return None
    place = found.argmax() if scorer.rows.target is None else np.nanargmin(found)
    return int(table.indices(np.array([place]) if positions is None else positions[[place]])[0])


def missing_patterns(
    table: ModelTable, data: str | None, positions: IntArray | None, at_least: bool
) -> pd.DataFrame:
    family, whole = table.require_family("missing_patterns"), table.dataset(data).whole
    found = missing.pattern_table(family, whole, positions, at_least)
    kind = missing.AT_LEAST if at_least else missing.EXACTLY
    best = [
        best_on(table, missing.scorer_for(family, whole, kind, features), positions)
        if rows >= estimates.HANDFUL
        else None
        for features, rows in zip(found["features"], found["rows"], strict=True)
    ]
    return found.assign(best_model=pd.array(best, "Int64"))
