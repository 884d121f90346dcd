"""The `expected_` columns."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.expected.panel import Kinds
from var_widget.analysis.expected.quantities import quantity_of
from var_widget.analysis.expected.study import Study
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import FloatArray, IntArray
from var_widget.core.family import Family

PREFIX = "expected_"
# The test columns whose expected ones are listed. The others' are implied by their names.
LISTED = tuple(f"test_{metric}_all" for metric in ("acc", "balanced_acc", "auc", "r2", "rmse"))


def expected_name(measured: ColumnSpec) -> str:
    name = measured.info.name
    own = name.removeprefix("test_").removesuffix("_all") if measured.data == "test" else name
    return PREFIX + own


def measured_names(name: str) -> list[str]:
    """The columns that an expected column of this name might be about."""
    own = name.removeprefix(PREFIX)
    return [f"test_{own}_all", f"test_{own}", own] if own != name else []


@dataclass(frozen=True)
class Expected(ColumnSpec):
    """What a score or a gap should be on new rows."""

    measured: ColumnSpec
    train: tuple[Scorer, ...] = field(compare=False)  # the training rows that match its own, if there are any
    kinds: Kinds

    depends_on_others = True

    @cached_property
    def info(self) -> ColumnInfo:
        measured = self.measured.info
        meaning = f"What {measured.name} should be on new rows, even for a model that was picked by it"
        return replace(
            measured, name=expected_name(self.measured), group="Expected", description=meaning, rows=None
        )

    @property
    def origin(self) -> Hashable:
        return Expected, self.measured.origin

    @property
    def data(self) -> str | None:
        return self.measured.data

    @property
    def grouping(self) -> str | None:
        return self.measured.grouping

    @property
    def follows_threshold(self) -> bool:
        return self.measured.follows_threshold

    def study(self, family: Family) -> Study | None:
        """`family` is all the models held. None where too few rows leave the column without values."""

        def measure() -> Study | None:
            quantity = quantity_of(self.measured, family)
            return None if quantity is None else Study(quantity, self.train, self.kinds, family)

        return self.kinds.cache.get(self._key(family), measure)

    def is_studied(self, family: Family) -> bool:
        """Whether `study` would answer at once."""
        return self._key(family) in self.kinds.cache

    def _key(self, family: Family) -> Hashable:
        return self.measured, family.threshold if self.follows_threshold else None

    def at(self, family: Family, positions: IntArray | None) -> FloatArray:
        study = self.study(family)
        size = len(family if positions is None else positions)
        return np.full(size, np.nan) if study is None else study.expected(family, positions)

    def compute(self, family: Family) -> FloatArray:
        return self.at(family, None)

    def compute_few(self, family: Family, positions: IntArray, few: Family) -> FloatArray:
        return self.at(family, positions)
