"""Some of a family's models, such as those that the user has selected."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, IntArray
from var_widget.core.family import Family


@dataclass(frozen=True, eq=False)
class ModelSubset:
    """Ask `family` a question, then `pick` these models' answers. If they are few, it holds only them."""

    family: Family
    positions: IntArray | None  # None for all of `family`

    @classmethod
    def of(cls, family: Family, positions: IntArray | None) -> "ModelSubset":
        if positions is not None and family.are_few(len(positions)):
            return cls(family.take(positions), None)
        return cls(family, None if positions is None or len(positions) == len(family) else positions)

    def __len__(self) -> int:
        return len(self.family if self.positions is None else self.positions)

    def pick(self, answers: Array) -> Array:
        return answers if self.positions is None else answers.take(self.positions, mode="wrap")

    def index_at(self, position: int) -> int:
        """The index of the model whose answer was picked into this position."""
        held = position if self.positions is None else self.positions[position]
        return int(self.family.indices_at(np.array([held]))[0])
