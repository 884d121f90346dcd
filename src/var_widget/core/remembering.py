"""A few models, for scoring them again and again on parts of the same rows."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.scores import Cells, counting_refusals_wrong
from var_widget.trees.bitsets import pack, popcount, unpack

MOST_BYTES = 1 << 27  # of one table of predictions
CELLS_AT_ONCE = 1 << 15  # so that a batch stays in the processor's cache


def remembering(family: Family) -> Family:
    """The same models, answering from a table of their predictions wherever that is small."""
    return cast(Family, _Remembering(family))


class _Remembering:
    def __init__(self, family: Family) -> None:
        self._family, self._cache, self._is_one = family, Cache(), len(family) == 1
        # One model is quickest asked by itself, since its family would go through all the leaves of a forest.
        self._asked = Family if self._is_one else type(family)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Remembering, (self._family,)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._family, name)

    def __len__(self) -> int:
        return len(self._family)

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        suits = rows.weight is None and len(self) * hits.size <= 8 * MOST_BYTES
        if covered or not (self._is_one or suits):
            return self._family.tally(rows, hits, covered=covered)
        says = self._cache.get(
            ("says", rows), lambda: self._asked.says(self._family, rows).swapaxes(0, 1).copy()
        )
        first, *others = np.flatnonzero(hits.any(axis=1)).tolist() or [0]
        met = says[first] & pack(hits[first])
        for label in others:
            met |= says[label] & pack(hits[label])
        weight = popcount(met) if rows.weight is None else unpack(met, len(rows)) @ rows.weight
        return weight.astype(rows.tally_type(len(rows)))

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        """Models that would be sorted one by one are sorted once. Each row is then a cell, perhaps empty."""
        too_large = not self._is_one and 16 * len(self) * len(rows) > MOST_BYTES
        if self._asked.cells is not Family.cells or too_large:
            yield from self._family.cells(rows, label, mask)
            return
        weight, has_label = rows.weights() * mask, rows.y == label
        positives, negatives = weight * has_label, weight * ~has_label
        for positions, order, score in self._cache.get(
            ("ranks", rows, label), lambda: self._ranks(rows, label)
        ):
            yield Cells(positions, score, positives[order], negatives[order])

    def _ranks(self, rows: Rows, label: int) -> list[tuple[IntArray, IntArray, FloatArray]]:
        """Batches of the models with scores: their positions, and [cell, model] the rows and their scores."""
        scored = {
            position: -counting_refusals_wrong(scores, rows.y)[:, label]
            for position, scores in enumerate(self._family.scores(rows))
            if scores is not None
        }
        positions, batches = np.array(list(scored), np.intp), list[tuple[IntArray, IntArray, FloatArray]]()
        for part in chunks(len(positions), max(1, CELLS_AT_ONCE // len(rows))):
            score = np.column_stack([scored[position] for position in positions[part]])
            order = np.argsort(score, axis=0)
            batches.append((positions[part], order, np.take_along_axis(score, order, axis=0)))
        return batches
