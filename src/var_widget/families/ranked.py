"""The families that one fit finds. Each comes best first, but their losses cannot be compared."""

from collections.abc import Sequence

import numpy as np

from var_widget.arrays import IntArray
from var_widget.core.family import Family
from var_widget.families.mixed import MixedFamily, Run


class RankedFamilies(MixedFamily):
    """The best k models are taken from each family in turn, so that no family crowds out another."""

    @classmethod
    def of(cls, members: Sequence[Family]) -> "RankedFamilies":
        return cls(members, [Run(number, 0, len(member)) for number, member in enumerate(members)])

    def _turns(self, indices: IntArray) -> IntArray:
        member = np.searchsorted(self._starts, indices, "right") - 1
        return (indices - self._starts[member]) * len(self.members) + member

    def ranking(self) -> IntArray:
        return self._turns(self.indices_at(None))

    def best(self, k: int) -> IntArray:
        starts = self._starts[:-1]
        leading = np.concatenate(
            [at + np.arange(min(k, run.length)) for at, run in zip(starts, self.runs, strict=True)]
        )
        return np.sort(leading[np.argsort(self._turns(leading))[:k]])
