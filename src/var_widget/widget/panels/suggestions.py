"""Lines of code that tabs suggest. Each must run for the set on show, which the lines call `w.models`."""

import pandas as pd

from var_widget.analysis.datasets import Dataset
from var_widget.data.rows import Rows
from var_widget.model_table import ModelTable

SET = "w.models"


def for_rows(series: str, rows: Rows, split: str, owner: str = SET) -> str:
    """Code that takes these rows' values from a Series over the user's table, which may have been split."""
    index = rows.table.index
    if index.equals(pd.RangeIndex(len(index))) or not index.is_unique:
        return series
    if split not in ("train", "test"):  # added rows were given as a table of their own
        return series
    return f"{series}.loc[{owner}.{split}.table.index]"


def data_argument(table: ModelTable, dataset: Dataset) -> str:
    """The end of a call about these rows. It is empty for the rows that a call is about by default."""
    return "" if dataset.name == table.split else f", data={dataset.name!r}"


def opened_with(table: ModelTable, split: str) -> str:
    """Code that opens the set's source again, with the rows that it has and with one more split."""
    given = [
        f"{name}=(X_{name}, y_{name})" for name in ("train", "test") if name == split or name in table.splits
    ]
    return f"VARWidget(source, {', '.join(given)})"
