"""A few models, for scoring them again and again on parts of the same rows."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.data.quantity import RESIDUALS, Residual
from var_widget.data.rows import Rows
from var_widget.data.scores import Cells
from var_widget.trees.bitsets import pack, popcount, unpack

MOST_BYTES = 1 << 27  # of one table of predictions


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
        says = self._cache.get(("says", rows), lambda: self._asked.says(self._family, rows))
        met = np.zeros_like(says[:, 0])
        for label in np.flatnonzero(hits.any(axis=1)):
            met |= says[:, label] & pack(hits[label])
        weight = popcount(met) if rows.weight is None else unpack(met, len(rows)) @ rows.weight
        return weight.astype(rows.tally_type(len(rows)))

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        if not self._is_one and 8 * len(self) * len(rows) > MOST_BYTES:
            return self._family.residual_sum(rows, of, mask)

        def by_row() -> FloatArray:
            return np.ascontiguousarray((rows.outcome - self._asked.value_table(self._family, rows)).T)

        return rows.weights()[mask] @ RESIDUALS[of](self._cache.get(("residuals", rows), by_row)[mask])

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        return self._asked.cells(cast(Family, self) if self._is_one else self._family, rows, label, mask)

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        if not self._is_one:
            return self._family.scores(rows)
        return iter(self._cache.get(("scores", rows), lambda: list(self._family.scores(rows))))
