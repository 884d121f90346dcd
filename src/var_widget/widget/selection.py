"""The models that the user chose, and those of them that count as selected while filters hide others."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, Positions
from var_widget.model_table import ModelTable


def frozen(values: Positions) -> Positions:
    values.flags.writeable = False
    return values


NONE = frozen(np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class Chosen:
    """Some of a set's models, in at most a bit for each model of the set, so that many can be kept."""

    stored: Array = field(default_factory=lambda: NONE)  # positions, or else packed bits
    count: int = 0

    @staticmethod
    def of(mask: BoolArray) -> "Chosen":
        count = int(np.count_nonzero(mask))
        return Chosen(np.flatnonzero(mask) if 64 * count <= len(mask) else np.packbits(mask), count)

    def mask(self, size: int) -> BoolArray:
        if self.stored.dtype == np.uint8:
            return np.unpackbits(self.stored, count=size).view(bool)
        mask = np.zeros(size, bool)
        mask[self.stored] = True
        return mask

    def equals(self, other: "Chosen") -> bool:
        return self.count == other.count and np.array_equal(self.stored, other.stored)


@dataclass(frozen=True, eq=False)
class Selection:
    table: ModelTable | None = None
    positions: Positions = field(default_factory=lambda: NONE)
    chosen: Chosen = Chosen()  # those at `positions`, and those that come back when a filter is loosened

    @cached_property
    def indices(self) -> Positions:
        return NONE if self.table is None else frozen(self.table.indices(self.positions))

    def becoming(self, selected: BoolArray, chosen: Chosen) -> "Selection":
        """Whatever stays equal stays the same object, which is how the tabs know that it is unchanged."""
        positions = frozen(np.flatnonzero(selected))
        positions = self.positions if np.array_equal(positions, self.positions) else positions
        chosen = self.chosen if chosen.equals(self.chosen) else chosen
        if positions is self.positions and chosen is self.chosen:
            return self
        return Selection(self.table, positions, chosen)
