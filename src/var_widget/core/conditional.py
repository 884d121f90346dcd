"""Switching features only within strata of rows, in terms of what every family can already answer."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from var_widget.arrays import (
    Array,
    FloatArray,
    IntArray,
    chunks,
    examples,
    offsets,
    on_grid,
    ranges,
)
from var_widget.data.rows import Rows

MOST_WRITTEN = 4_000  # switched rows of one stratum; a larger one is quicker to put to `switch_rise`
WRITTEN_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Conditional:
    """Each row takes the features from the other rows of its stratum, by their weight.

    The rows of all small strata are written out with each value that they can take, and scored together.
    """

    rows: Rows
    features: Collection[str]
    columns: Sequence[str]  # those that hold the features; none if they also hold others
    stratum: IntArray  # for each row
    kind: IntArray  # for each row: rows of one kind have values of the features that no model tells apart

    def rise(
        self,
        switch_rise: Callable[[Rows, Collection[str]], Array],
        errors: Callable[[Rows], Array],
        used: ArrayLike,
    ) -> FloatArray:
        """The rise in loss on the scale of `Family.switch_rise`, for models or for leaves.

        The two functions answer for each of those, and `used` marks those that read the features.
        """
        rows, weight = self.rows, self.rows.weights()
        live = np.flatnonzero(weight)
        # A cell is one kind within one stratum. The cells of a stratum follow each other.
        keys, cell = np.unique(
            self.stratum[live] * (self.kind.max() + 1) + self.kind[live], return_inverse=True
        )
        stratum = np.unique(keys // (self.kind.max() + 1), return_inverse=True)[1][cell]
        n_kinds, sizes = np.bincount(stratum[examples(cell)]), np.bincount(stratum)
        is_large = (n_kinds - 1) * sizes > MOST_WRITTEN * bool(self.columns)

        rise = np.zeros(np.size(used))
        for each in np.flatnonzero(is_large):
            rise += switch_rise(rows.only(live[stratum == each]), self.features) / (sizes[each] - 1)
        taken = np.zeros(len(rows))
        for takers, donors, share in self._pairs(live, cell, stratum, n_kinds * ~is_large):
            rise += errors(replace(rows.switched(takers, donors, self.columns), weight=share))
            taken += np.bincount(takers, share, len(rows))
        if taken.any():
            rise -= errors(replace(rows, weight=taken))
        return rows.without_noise(np.where(used, rise, 0.0) * (len(rows) - 1))

    def _pairs(
        self, live: IntArray, cell: IntArray, stratum: IntArray, n_kinds: IntArray
    ) -> Iterator[tuple[IntArray, IntArray, FloatArray]]:
        """Batches of: a row, a donor of another kind, and the weight with which it takes that kind."""
        weight, donor = self.rows.weights()[live], examples(cell)
        of_cell, of_stratum = np.bincount(cell, weight), np.bincount(stratum, weight)
        first, asked = offsets(np.bincount(stratum[donor])), np.flatnonzero(n_kinds[stratum] > 1)
        for part in chunks(len(asked), max(1, WRITTEN_AT_ONCE // max(1, int(n_kinds.max())))):
            counts = n_kinds[stratum[asked[part]]]
            taker, given = np.repeat(asked[part], counts), ranges(first[stratum[asked[part]]], counts)
            taker, given = taker[given != cell[taker]], given[given != cell[taker]]
            share = weight[taker] * of_cell[given] / (of_stratum[stratum[taker]] - weight[taker])
            yield live[taker], live[donor[given]], on_grid(share, 2 * self.rows.total)
