"""Models of a quantity, for scoring them again and again on parts of the same rows."""

from typing import Any, cast

from var_widget.arrays import BoolArray, FloatArray
from var_widget.core.family import Family
from var_widget.data.quantity import RESIDUALS, Residual
from var_widget.data.rows import Rows

MOST_VALUES = 1 << 24  # models times rows


def tabulated(family: Family, rows: Rows) -> Family:
    """The same models, answering about these rows from a table of their predictions, where that is small."""
    if not family.is_quantity or len(family) * len(rows) > MOST_VALUES:
        return family
    return cast(Family, _Tabulated(family, rows))


class _Tabulated:
    def __init__(self, family: Family, rows: Rows) -> None:
        self._family, self._residuals = family, (rows.outcome - family.value_table(rows)).T.copy()
        self._losses: dict[Residual, FloatArray] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._family, name)

    def __len__(self) -> int:
        return len(self._family)

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        if of not in self._losses:
            self._losses[of] = RESIDUALS[of](self._residuals)
        return rows.weights()[mask] @ self._losses[of][mask]
