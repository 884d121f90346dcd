"""The units in which effects are worked out."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.data.rows import Rows

Height = TypeVar("Height", float, FloatArray)


@dataclass(frozen=True)
class Units:
    """A line at height h stands for `origin + size * h`, and a difference d for `size * d`.

    Lines of a quantity are thus about as large as shares and scores. They suit the same tolerances, and a
    large offset costs their sums no digits.
    """

    origin: float = 0.0
    size: float = 1.0

    @classmethod
    def of(cls, rows: Rows) -> "Units":
        if rows.target is None:
            return cls()
        origin = float(np.median(rows.target))
        # Scaling by a power of two rounds nothing.
        return cls(origin, float(2 ** np.ceil(np.log2(rows.variance() ** 0.5 or abs(origin) or 1))))

    def height(self, value: Height) -> Height:
        return (value - self.origin) / self.size

    def value(self, height: Height) -> Height:
        return self.origin + self.size * height


SHARES = Units()  # for labels, whose lines are shares and scores as they stand
