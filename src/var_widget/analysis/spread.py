"""How a score varies over models."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray, count_codes
from var_widget.core.family import Family


@dataclass(frozen=True)
class Spread:
    """The quartiles are values that some model has."""

    min: float
    q1: float
    median: float
    q3: float
    max: float
    mean: float
    best: int  # the position of the first model with the greatest value


def spread(counts: Array, out_of: float) -> Spread:
    """The spread of counts / out_of. Whole numbers need no sorting."""
    if counts.dtype.kind == "f":
        return spread_of(counts / out_of)
    best = int(counts.argmax())
    size = int(counts[best]) + 1
    models = count_codes(counts, size)
    ends = np.searchsorted(np.cumsum(models), _quartile_ranks(len(counts)))
    low, q1, median, q3, high = (ends / out_of).tolist()
    mean = float(np.dot(models, np.arange(size)) / len(counts) / out_of)
    return Spread(low, q1, median, q3, high, mean, best)


def spread_of(values: FloatArray) -> Spread:
    """The spread of values that are not counts. None may be NaN. To save a copy, they are sorted in place."""
    best = int(values.argmax())
    values.sort()
    low, q1, median, q3, high = values[_quartile_ranks(len(values)) - 1].tolist()
    return Spread(low, q1, median, q3, high, float(values.mean()), best)


def _quartile_ranks(size: int) -> IntArray:
    return np.maximum(np.ceil(np.linspace(0, 1, 5) * size), 1).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Some:
    """Some of a family's models. Ask `family` a question, then `pick` their answers."""

    family: Family
    positions: IntArray | None  # None for all of `family`

    @classmethod
    def of(cls, family: Family, positions: IntArray | None) -> "Some":
        if positions is not None and family.are_few(len(positions)):
            return cls(family.take(positions), None)
        return cls(family, None if positions is None or len(positions) == len(family) else positions)

    def __len__(self) -> int:
        return len(self.family if self.positions is None else self.positions)

    def pick(self, answers: Array) -> Array:
        return answers if self.positions is None else answers.take(self.positions, mode="wrap")

    def rank(self, place: int) -> int:
        """The rank in the source of the model whose answer was picked into this place."""
        position = place if self.positions is None else self.positions[place]
        return int(self.family.ranks_at(np.array([position]))[0])
