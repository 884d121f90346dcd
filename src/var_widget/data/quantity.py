"""A target that is a quantity, such as a price, and not a label.

Models of a quantity pass for classifiers of one class, whose score is the value that they predict. So all
that concerns their structure, their coverage or their scores is the same code as for labels. Only the loss
differs: it is the squared error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from var_widget.arrays import Array, FloatArray
from var_widget.data.tables import as_numbers, plain

# The classes of a model of a quantity. No label can be NaN.
QUANTITY: Array = np.array([np.nan])
MOST_LABELS = 20  # different whole numbers that are still taken for labels
LARGEST = 1e100  # so that sums of squares stay finite

# A residual is the actual value less the predicted one.
Residual = Literal["signed", "absolute", "squared"]
RESIDUALS: dict[Residual, Callable[[FloatArray], FloatArray]] = {
    "signed": np.positive,
    "absolute": np.abs,
    "squared": np.square,
}


def is_quantity(classes: Array) -> bool:
    return len(classes) == 1 and bool(pd.isna(classes[0]))


def looks_like_quantity(values: pd.Series) -> bool:
    """Over `MOST_LABELS` different numbers, or over two that are not all whole."""
    numbers = values.infer_objects()
    if numbers.dtype.kind not in "iuf":
        return False
    distinct = numbers.dropna().drop_duplicates()
    return len(distinct) > MOST_LABELS or (len(distinct) > 2 and bool((distinct % 1 != 0).any()))


def read_target(values: pd.Series, what: str) -> FloatArray:
    """The y of some rows, which has no gaps, as finite numbers."""
    if values.dtype.kind in "mM":
        raise ValueError(
            f"y of the {what} holds dates or durations, and a quantity must be numbers. "
            "Convert it first, for example to a number of days."
        )
    target = np.array(as_numbers(values))
    if (bad := ~(np.abs(target) <= LARGEST)).any():
        raise ValueError(
            f"y of the {what} must be finite numbers, since it is a quantity, but {bad.sum():,} of its "
            f"values are not, such as {plain(values[bad].iloc[0])!r}. Correct or drop those rows."
        )
    return target


def weighted_mean(values: FloatArray, weight: FloatArray) -> float:
    """Measured from one of the values, so that a large offset costs no digits."""
    return float(values[0] + weight @ (values - values[0]) / weight.sum())


@dataclass(frozen=True)
class Unit:
    """A quantity's mean and standard deviation. Learning in these terms works alike at any scale."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, values: FloatArray, weight: FloatArray) -> "Unit":
        values, weight = values[weight > 0], weight[weight > 0]
        mean = weighted_mean(values, weight)
        return cls(mean, float(np.sqrt(np.average((values - mean) ** 2, weights=weight))) or 1.0)

    def standard(self, values: FloatArray) -> FloatArray:
        return (values - self.mean) / self.deviation

    def raw(self, standard: FloatArray) -> FloatArray:
        return self.mean + self.deviation * standard


def sklearn_tags(of_quantity: bool) -> Any:
    """What scikit-learn's tools ask of a fitted model that reads any table."""
    from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

    inputs = InputTags(allow_nan=True, string=True, categorical=True, sparse=True)
    if of_quantity:
        return Tags("regressor", TargetTags(True), regressor_tags=RegressorTags(), input_tags=inputs)
    return Tags("classifier", TargetTags(True), classifier_tags=ClassifierTags(), input_tags=inputs)
