"""A family of one model, for scoring it again and again on parts of the same rows."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.data.rows import Rows


def remembering(family: Family) -> Family:
    """The same one model, answering from its predictions. A forest would go through all its leaves."""
    return cast(Family, _Remembering(family))


class _Remembering:
    cells, residual_sum = Family.cells, Family.residual_sum

    def __init__(self, family: Family) -> None:
        self._family, self._cache = family, Cache()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Remembering, (self._family,)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._family, name)

    def __len__(self) -> int:
        return 1

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        if covered:
            return self._family.tally(rows, hits, covered=True)
        met = hits & self._cache.get(("says", rows), lambda: self._family.votes(rows) > 0)
        weight = np.count_nonzero(met) if rows.weight is None else (met @ rows.weight).sum()
        return np.array([weight], rows.tally_type(len(rows)))

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        return iter(self._cache.get(("scores", rows), lambda: list(self._family.scores(rows))))
