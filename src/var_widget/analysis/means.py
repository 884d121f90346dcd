"""The mean of a number for each row, and how far chance may have moved it."""

import math
from typing import NamedTuple

from var_widget.arrays import FloatArray


class Mean(NamedTuple):
    value: float
    reach: float  # half the width of its interval
    p_value: float  # two-sided, against a true mean of 0


def mean_with_interval(values: FloatArray, weight: FloatArray, confidence: float) -> Mean:
    """By Student's t. Weighted rows have the degrees of freedom of as many equal rows as are as precise."""
    from scipy.special import stdtr, stdtrit

    values, share = values[weight > 0], weight[weight > 0] / weight.sum()
    mean, rows = math.fsum(share * values), 1 / math.fsum(share**2)
    if rows <= 1:
        return Mean(mean, math.inf, 1.0)
    error = math.sqrt(math.fsum((share * (values - mean)) ** 2) * rows / (rows - 1))
    p_value = 2 * stdtr(rows - 1, -abs(mean) / error) if error else mean == 0
    return Mean(mean, float(error * stdtrit(rows - 1, (1 + confidence) / 2)), float(p_value))
