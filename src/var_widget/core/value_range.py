"""For a quantity: how the values that some models predict for each row are spread."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import FloatArray, ratio


@dataclass(frozen=True)
class ValueRange:
    """One number for each row. Where no model answers a row, `models` is 0 and the others are NaN."""

    models: FloatArray
    low: FloatArray
    mean: FloatArray
    high: FloatArray

    @classmethod
    def of(cls, values: FloatArray) -> "ValueRange":
        """Of one model's values, with NaN for a row that it refuses."""
        return cls(1.0 * ~np.isnan(values), values, values, values)

    @classmethod
    def joined(cls, parts: Iterable["ValueRange"]) -> "ValueRange":
        """Of the models of one or more parts together."""
        rest = iter(parts)
        found = next(rest)
        for part in rest:
            models, start = found.models + part.models, np.where(found.models > 0, found.mean, part.mean)
            # A running mean, so that a large offset costs no digits.
            mean = start + np.nan_to_num((part.mean - start) * ratio(part.models, models))
            found = cls(models, np.fmin(found.low, part.low), mean, np.fmax(found.high, part.high))
        return found
