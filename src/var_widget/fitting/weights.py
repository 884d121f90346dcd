"""The weight that the search gives each training row: its own, times that of its class."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from var_widget.arrays import Array, FloatArray, on_grid
from var_widget.data.quantity import LARGEST
from var_widget.data.rows import Rows, class_codes


def search_weights(train: Rows, classes: Array, class_weight: Any) -> FloatArray | None:
    """None where every row counts once."""
    weight = np.ones(len(train)) if train.weight is None else train.weight
    if class_weight is not None:
        weight = weight * _of_classes(class_weight, classes, np.bincount(train.y, weight))[train.y]
    if train.target is not None:
        _check_varies(train.target[weight > 0])
    elif np.count_nonzero(np.bincount(train.y, weight)) < 2:
        raise ValueError(
            "Fewer than two labels have training rows that weigh more than 0. Check sample_weight= and "
            "class_weight=."
        )
    return None if (weight == 1).all() else on_grid(weight, weight.sum())


def _check_varies(target: FloatArray) -> None:
    if not len(target):
        raise ValueError("Every training row weighs 0. Check sample_weight=.")
    if target.min() == target.max():
        raise ValueError(
            f"y is constant: it is {target[0]:g} in every training row that counts, so there is nothing to "
            "predict."
        )
    if np.ptp(target) < 1 / LARGEST:
        raise ValueError(f"y varies by only {np.ptp(target):g}, too little to square. Multiply it first.")


def _of_classes(class_weight: Any, classes: Array, totals: Array) -> FloatArray:
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / len(totals) / np.where(totals > 0, totals, np.inf)
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f"class_weight= must be 'balanced' or a dict from label to weight, not {class_weight!r}."
        )
    for label, value in class_weight.items():
        if not (isinstance(value, Real) and 0 <= float(value) < 1e100):
            raise ValueError(f"class_weight= gives {label!r} the weight {value!r}. Use a number, at least 0.")
    weights = np.ones(len(classes))
    weights[class_codes(list(class_weight), classes, "class_weight=")] = list(class_weight.values())
    return weights
