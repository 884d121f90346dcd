"""Whether a fit predicts labels or a quantity."""

import pandas as pd

from var_widget.arrays import Array
from var_widget.data.quantity import MOST_LABELS, QUANTITY, looks_like_quantity
from var_widget.data.rows import classes_of
from var_widget.names import listing

TASKS = ("auto", "classification", "regression")
MOST_CLASSES = 100
_TIMES = ("datetime64", "datetime", "date", "timedelta64", "timedelta", "time", "period")


def read_classes(y: pd.Series, task: str) -> Array:
    """The labels of a y that has no gaps, or `QUANTITY`."""
    if pd.api.types.infer_dtype(y) in _TIMES:
        raise ValueError(
            "y holds dates or durations, which are neither labels nor numbers. Convert it first, for "
            "example to a number of days."
        )
    if task == "regression" or (task == "auto" and looks_like_quantity(y)):
        return QUANTITY
    classes = classes_of(y)
    if len(classes) == 1:
        raise ValueError(
            f"y has the label {listing(classes.tolist())} in every row. A fit needs two or more."
        )
    fractional = classes.dtype.kind == "f" and (classes % 1).any()
    if len(classes) > (MOST_LABELS if fractional else min(MOST_CLASSES, max(MOST_LABELS, len(y) / 2))):
        raise ValueError(
            f"y has {len(classes):,} different labels in {len(y):,} rows, too many to classify. Merge the "
            "rare ones or, if y is a quantity, give it as numbers and pass task='regression'."
        )
    return classes
